"""Private databases for one verification. They spill to an unnamed file, so none is left behind."""

import sqlite3

from hitherto.index.database import start_afresh


def scratch_database() -> sqlite3.Connection:
    db = sqlite3.connect("", isolation_level=None)
    db.execute("PRAGMA cache_size = -65536")
    db.execute("PRAGMA journal_mode = OFF")
    return db


def scratch_index() -> sqlite3.Connection:
    db = scratch_database()
    db.execute("BEGIN")
    start_afresh(db)
    return db
