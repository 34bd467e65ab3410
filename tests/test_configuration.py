import re
from pathlib import Path

import pytest

from hitherto import Hitherto, HithertoError
from hitherto.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_setting_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES).lower()
    undocumented = [
        n for n in Settings.model_fields if not re.search(rf"`(hitherto_)?{n}\b", manual)
    ]
    assert undocumented == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_a_keyword_wins_over_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("HITHERTO_MAX_HOPS", "2")
    monkeypatch.setenv("HITHERTO_OPEN_SPACES", "3")
    with Hitherto(tmp_path, max_hops=5) as db:
        assert (db.settings.max_hops, db.settings.open_spaces) == (5, 3)


@pytest.mark.parametrize("wrong", [{"max_hops": "many"}, {"max_hop": 2}, {"extractor": "gpt"}])
def test_a_wrong_setting_is_named(tmp_path, wrong):
    with pytest.raises(HithertoError, match=next(iter(wrong))):
        Hitherto(tmp_path, **wrong)
