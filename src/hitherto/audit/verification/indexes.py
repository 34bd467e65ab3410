"""Whether SQLite and Kuzu hold what a replay of the ledger gives."""

import sqlite3
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from hitherto.audit.verification.scratch import scratch_database
from hitherto.graph.edges import COLUMNS
from hitherto.graph.graph import Graph
from hitherto.index.database import Index, State, read_state
from hitherto.index.view import View
from hitherto.timeline.bounds import FOREVER

_BATCH = 5000
_GRAPH_BATCH = 100_000
PAGE_TABLES = ("page_entities", "page_messages", "page_bounds")
# Progress and caches, which a replay does not give.
_NOT_REPLAYED = ("state", "summaries", *PAGE_TABLES)


def copy_index(index: Index) -> tuple[sqlite3.Connection, State] | None:
    """A copy, so that no long read holds up an erasure. Raises IndexUnusable if it is corrupt."""
    copy = scratch_database()
    try:
        with index.transaction() as db:
            if state := read_state(db):
                db.backup(copy)
                return copy, state
    except BaseException:
        copy.close()
        raise
    copy.close()
    return None


def index_differences(copy: sqlite3.Connection, replayed: sqlite3.Connection) -> Iterator[str]:
    """The first difference in each table."""
    schema = "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY name"
    try:
        if (verdict := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            yield f"it is corrupt ({' '.join(verdict.split())})"
        elif copy.execute(schema).fetchall() != replayed.execute(schema).fetchall():
            yield "its tables are not this release's"
        else:
            yield from _table_differences(copy, replayed)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (
            sqlite3.SQLITE_FULL,
            sqlite3.SQLITE_IOERR,
        ):
            raise
        yield f"it is corrupt ({str(error)[:80]})"


def _table_differences(copy: sqlite3.Connection, replayed: sqlite3.Connection) -> Iterator[str]:
    for (table,) in replayed.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in _NOT_REPLAYED:
            key = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
            columns = [name for (name,) in replayed.execute(key, (table,))]
            sql = f"SELECT * FROM {table} ORDER BY {', '.join(columns)}"
            if row := _first_difference(copy.execute(sql), replayed.execute(sql)):
                yield f"row {row[0]} of the table {table} differs from the ledger"


def _first_difference(one: sqlite3.Cursor, other: sqlite3.Cursor) -> Any:
    while (ours := one.fetchmany(_BATCH)) == (theirs := other.fetchmany(_BATCH)):
        if not ours:
            return None
    return _first_unequal(ours, theirs)


def _first_unequal(ours: list[Any], theirs: list[Any]) -> Any:
    pair = next(pair for pair in zip_longest(ours, theirs) if pair[0] != pair[1])
    return min(filter(None, pair), key=lambda row: row[0])


def graph_difference(graph: Graph, view: View) -> str | None:
    """The graph must hold at least the view's commit."""
    columns = ", ".join(COLUMNS).replace("until", f"iif(until > ?1, {FOREVER}, until)")
    sql = f"SELECT {columns} FROM versions WHERE since <= ?1 ORDER BY entry"
    rows = view.db.execute(sql, (view.known,))
    after = 0
    while True:
        expected = rows.fetchmany(_GRAPH_BATCH)
        last = expected[-1][0] if len(expected) == _GRAPH_BATCH else None
        if (held := graph.rows(view.known, after, last)) != expected:
            return (
                f"the version in entry {_first_unequal(held, expected)[0]} differs from the ledger"
            )
        if last is None:
            return None
        after = last
