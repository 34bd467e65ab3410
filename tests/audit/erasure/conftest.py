import pytest

from tests.support.erasing import assert_sound, everything, open_told, traces


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def db(data):
    with open_told(data) as opened:
        yield opened


@pytest.fixture
def space(db):
    return db.space("acme", actor="operator")


@pytest.fixture
def erase(space, data):
    """Erases, and checks that `words` were in the files and are now nowhere."""

    def erase_checked(*words, **target):
        space.search("anything")
        assert all(traces(data, word) for word in words)
        report = space.erase(**target)
        assert traces(data, *words) == []
        answers = everything(space).casefold()
        assert [word for word in (*words, "(erased)") if word.casefold() in answers] == []
        assert_sound(space)
        return report

    return erase_checked
