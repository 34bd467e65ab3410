"""What erasures leave for a replay to do. Part of the past is hidden; none is derived again."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace

from hitherto.record.commits import Entry, Fields, LedgerCommit
from hitherto.record.store import Ledger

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


def hide_unsourced_versions(db: sqlite3.Connection) -> None:
    """A version is known only while a surviving claim was one of its sources."""
    for statement in _HIDING:
        db.execute(statement)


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
