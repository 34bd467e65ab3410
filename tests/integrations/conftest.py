from uuid import uuid4

import pytest

from hitherto import Hitherto
from tests.support.server import shared_server


@pytest.fixture
def db(tmp_path):
    with Hitherto(tmp_path / "data", extractor="builtin") as db:
        yield db


@pytest.fixture
def local(db):
    return db.space("s")


@pytest.fixture(params=["local", "remote"])
def space(request, tmp_path_factory):
    if request.param == "local":
        return request.getfixturevalue("local")
    return shared_server(tmp_path_factory).client().space(f"frameworks:{uuid4().hex}")
