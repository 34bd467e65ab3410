import pytest

from tests.support.spaces import Clock, open_db


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def db(tmp_path, clock):
    with open_db(tmp_path / "memory", clock=clock) as opened:
        yield opened


@pytest.fixture
def space(db):
    return db.space("acme")
