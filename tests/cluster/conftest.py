from contextlib import ExitStack

import pytest

from tests.support.erasing import open_told
from tests.support.postgres import database_url, postgres  # noqa: F401


@pytest.fixture
def node(tmp_path, request):
    """Opens a node in this process, with a folder of its own. Its rounds are made by hand."""
    usual = {"database_url": request.getfixturevalue("database_url"), "replica_check_seconds": 3600}
    with ExitStack() as opened:
        yield lambda name, **more: opened.enter_context(open_told(tmp_path / name, **usual | more))
