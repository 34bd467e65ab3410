"""Choosing the queue."""

from hitherto.record.service_database import ServiceDatabase
from hitherto.record.store import Archive
from hitherto.space.jobs.queue import Queue


def open_queue(archive: Archive, service: ServiceDatabase) -> Queue:
    """In PostgreSQL if the ledgers are, else in the data folder. Touches neither yet."""
    if database := getattr(archive, "database", None):
        from hitherto.space.jobs.postgres_queue import PostgresQueue

        return PostgresQueue(database)
    from hitherto.space.jobs.sqlite_queue import SqliteQueue

    return SqliteQueue(service)
