"""The core of the acceptance suite again, with the ledger in PostgreSQL."""

import pytest

from tests.acceptance import test_application_data, test_field_faults, test_main_job
from tests.support.postgres import shared_server
from tests.support.spaces import Clock, open_db

# This one edits the segment files, which on a node are only a copy.
FOR_FOLDERS = {"test_a_changed_ledger_refuses_writes"}

for module in (test_main_job, test_application_data, test_field_faults):
    for name, test in vars(module).items():
        arguments = test.__code__.co_varnames[:1] if name.startswith("test_") else ()
        if {"db", "space"} & set(arguments) and name not in FOR_FOLDERS:
            globals()[name] = test


@pytest.fixture(scope="module")
def one_database():
    shared_server().start()
    return shared_server().new_database()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def db(tmp_path, clock, one_database):
    with open_db(tmp_path / "memory", clock=clock, database_url=one_database) as opened:
        yield opened
    database = opened._deployment.database
    with database.connection() as connection:
        connection.execute("DELETE FROM hitherto_commits; DELETE FROM hitherto_documents")
    database.close()


@pytest.fixture
def space(db):
    return db.space("acme")
