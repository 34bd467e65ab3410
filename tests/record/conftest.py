import pytest

from hitherto.record.archives import open_archive
from hitherto.settings import Settings
from tests.support.postgres import database_url, postgres  # noqa: F401


@pytest.fixture
def opener(tmp_path):
    """Opens archives with small segments, and closes them afterwards."""
    opened = []

    def open_one(folder="data", **given):
        defaults = {"data": tmp_path / folder, "segment_bytes": 1500, "database_url": None}
        opened.append(open_archive(Settings(**defaults | given)))
        return opened[-1]

    yield open_one
    for archive in opened:
        archive.close()
