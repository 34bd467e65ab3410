from datetime import UTC, datetime

import pytest

from hitherto import Hitherto


@pytest.fixture
def opened(tmp_path):
    """Opens the test's data folder. Its clock stands at the start of June 2026."""
    every = []

    def open_folder(**settings):
        settings = {"extractor": "none", "embedder": "none"} | settings
        every.append(Hitherto(tmp_path, clock=lambda: datetime(2026, 6, 1, tzinfo=UTC), **settings))
        return every[-1]

    yield open_folder
    for db in every:
        db.close()


@pytest.fixture
def space(opened):
    return opened().space("s")
