"""The queue of several nodes. An owner shows itself alive by an advisory lock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from psycopg import Connection

from hitherto.record.postgres_database import Database
from hitherto.record.postgres_schema import advisory_key
from hitherto.space.jobs.queue import Queue, Rows
from hitherto.space.jobs.schema import schema_steps

_STEPS = schema_steps("bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY")


class PostgresQueue(Queue):
    _skip_locked = " FOR UPDATE SKIP LOCKED"

    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database
        self._presence: Connection[Any] | None = None
        self._arriving = threading.Lock()
        database.add_schema("jobs", _STEPS)

    def close(self) -> None:
        with self._arriving:
            if self._presence:
                self._presence.close()
                self._presence = None

    def _read(self, query: str, *parameters: Any) -> Rows:
        with self._database.connection() as connection:
            return self._run(connection, query, *parameters)

    @contextmanager
    def _transaction(self, *, durable: bool = False) -> Iterator[Connection[Any]]:
        with self._database.connection() as connection, connection.transaction():
            yield connection

    def _run(self, db: Connection[Any], query: str, *parameters: Any) -> Rows:
        cursor = db.execute(query.replace("?", "%s").encode(), parameters)
        return cursor.fetchall() if cursor.description else []

    def _be_present(self) -> None:
        with self._arriving:
            self._presence = self._database.keep_lock(_key(self._owner), self._presence)

    def _is_present(self, owner: str) -> bool:
        return self._read("SELECT pg_try_advisory_xact_lock_shared(?)", _key(owner)) == [(False,)]


def _key(owner: str) -> int:
    return advisory_key(f"job owner {owner}")
