from uuid import uuid4

import pytest

from tests.support.server import shared_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    return shared_server(tmp_path_factory)


@pytest.fixture
def name():
    """The id of a space that no other test uses."""
    return f"s{uuid4().hex[:12]}"


@pytest.fixture
def url(name):
    return f"/v1/spaces/{name}"
