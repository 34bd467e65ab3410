import pytest

from tests.support.cli import without_settings
from tests.support.spaces import open_db
from tests.support.team import FACTS


@pytest.fixture(scope="module", autouse=True)
def _no_model_of_the_developers():
    with without_settings():
        yield


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with open_db(tmp_path_factory.mktemp("team")) as db:
        db.space().add_facts(FACTS)
        yield db.space()


@pytest.fixture
def db(tmp_path):
    with open_db(tmp_path) as db:
        yield db
