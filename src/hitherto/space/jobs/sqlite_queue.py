"""The queue of one machine, in `service.sqlite`. An owner shows itself alive by a file lock."""

import sqlite3
import threading
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from hitherto.record.disk import disk_errors
from hitherto.record.service_database import ServiceDatabase
from hitherto.space.jobs.queue import Queue, Rows
from hitherto.space.jobs.schema import schema_steps

_STEPS = schema_steps("INTEGER PRIMARY KEY AUTOINCREMENT")


class SqliteQueue(Queue):
    def __init__(self, database: ServiceDatabase) -> None:
        super().__init__()
        self._database = database
        self._presence: BaseFileLock | None = None
        self._arriving = threading.Lock()
        database.add_schema("jobs", _STEPS)

    def close(self) -> None:
        with self._arriving:
            if self._presence:
                self._remove(self._presence)
                self._presence = None

    def _read(self, query: str, *parameters: Any) -> Rows:
        return self._database.rows(query, parameters) if self._database.exists() else []

    def _transaction(self, *, durable: bool = False) -> AbstractContextManager[Any]:
        return self._database.transaction(durable=durable)

    def _run(self, db: sqlite3.Connection, query: str, *parameters: Any) -> Rows:
        return db.execute(query, parameters).fetchall()

    def _be_present(self) -> None:
        with self._arriving:
            if self._presence is None:
                lock = self._lock_of(self._owner)
                with disk_errors("lock", Path(lock.lock_file)):
                    lock.acquire()
                self._presence = lock

    def _is_present(self, owner: str) -> bool:
        lock = self._lock_of(owner)
        with disk_errors("lock", Path(lock.lock_file)):
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return True
        self._remove(lock)
        return False

    def _lock_of(self, owner: str) -> BaseFileLock:
        path = self._database.file.parent / "locks" / f"{owner}.owner"
        return FileLock(path, thread_local=False)

    @staticmethod
    def _remove(lock: BaseFileLock) -> None:
        lock.release()
        # Another process may be looking at it, and will then remove it.
        with suppress(FileNotFoundError, PermissionError):
            Path(lock.lock_file).unlink()
