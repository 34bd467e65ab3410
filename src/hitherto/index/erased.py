"""What erasures leave for a replay to do. Part of the past is hidden; none is derived again."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace

from hitherto.record.commits import Entry, Fields, LedgerCommit
from hitherto.record.store import Ledger
from hitherto.timeline.bounds import FOREVER

_OVERLAPPING = (
    "FROM sources s WHERE s.fact = versions.fact "
    "AND s.since < versions.until AND s.until > versions.since"
)
_FACTS = "(SELECT entry FROM facts)"
_KEPT_CONFLICTS = f"FROM json_each(conflicts) WHERE value IN {_FACTS}"
_HIDING = (
    f"DELETE FROM versions WHERE NOT EXISTS (SELECT 1 {_OVERLAPPING})",
    f"UPDATE versions SET since = max(since, (SELECT min(s.since) {_OVERLAPPING})), "
    f"until = min(until, (SELECT max(s.until) {_OVERLAPPING}))",
    "DELETE FROM facts WHERE entry NOT IN (SELECT fact FROM versions)",
    "UPDATE facts SET since = (SELECT min(since) FROM versions WHERE fact = facts.entry)",
    "DELETE FROM touched WHERE NOT EXISTS "
    "(SELECT 1 FROM facts WHERE entry = touched.fact AND since <= touched.since)",
    f"UPDATE facts SET absorbed_by = NULL WHERE absorbed_by NOT IN {_FACTS}",
    f"UPDATE versions SET replaced_by = NULL WHERE replaced_by NOT IN {_FACTS}",
    f"UPDATE versions SET conflicts = (SELECT nullif(json_group_array(value), '[]') "
    f"{_KEPT_CONFLICTS}) WHERE conflicts IS NOT NULL",
)
# Inside a version, the commits from its losing its last source to its gaining one. Latest first.
_GAPS = f"""
    SELECT v.entry, stopped, resumed FROM (
        SELECT fact, since AS resumed, max(until) OVER (
            PARTITION BY fact ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS stopped
        FROM sources WHERE fact IN (SELECT fact FROM sources WHERE until < {FOREVER})
    ) JOIN versions v USING (fact)
    WHERE v.since < stopped AND stopped < resumed AND resumed < v.until ORDER BY resumed DESC, fact
"""


def hide_unsourced_versions(db: sqlite3.Connection) -> None:
    """A version is known only while a surviving claim was one of its sources."""
    for statement in _HIDING:
        db.execute(statement)
    for version, stopped, resumed in db.execute(_GAPS).fetchall():
        _split(db, version, stopped, resumed)


def _split(db: sqlite3.Connection, version: int, stopped: int, resumed: int) -> None:
    """The later part borrows the number of one of the last entries of the commit that resumed it.

    That commit's `sources` entry for the fact ensures that a number is free.
    """
    (free,) = db.execute("SELECT last_entry FROM commits WHERE number = ?", (resumed,)).fetchone()
    while db.execute("SELECT 1 FROM versions WHERE entry = ?", (free,)).fetchone():
        free -= 1
    _, _, *rest = db.execute("SELECT * FROM versions WHERE entry = ?", (version,)).fetchone()
    db.execute(f"INSERT INTO versions VALUES (?, ?{', ?' * len(rest)})", (free, resumed, *rest))
    db.execute("UPDATE versions SET until = ? WHERE entry = ?", (stopped, version))


class Remainders:
    """Gives a stub the fields that an erasure kept of it. They lie ahead in the ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept: dict[int, Fields] | None = None

    @property
    def met_a_stub(self) -> bool:
        return self._kept is not None

    def entries_of(self, commit: LedgerCommit) -> list[Entry]:
        if all(entry.fields is not None for entry in commit.entries):
            return commit.entries
        if self._kept is None:
            self._kept = dict(_remainders([commit]))
            self._kept.update(_remainders(self._ledger.read_from(commit.end)))
        return [
            replace(entry, fields=self._kept.get(entry.number)) if entry.fields is None else entry
            for entry in commit.entries
        ]


def _remainders(commits: Iterable[LedgerCommit]) -> Iterator[tuple[int, Fields]]:
    for commit in commits:
        for entry in commit.entries:
            if entry.kind == "remainder" and entry.fields:
                yield entry.fields["of"], entry.fields["fields"]
