import pytest

for extra in ("anthropic", "langgraph"):
    pytest.importorskip(extra, reason=f"the surface includes the {extra} extra")


def test_the_public_surface_only_grows_and_is_all_pinned():
    from tests.release.surface import pinned, surface

    now, promised = surface(), pinned()
    assert sorted(promised - now) == [], "programs written against a release rely on these"
    assert sorted(now - promised) == [], "pin these with: python -m tests.release.surface"
