"""A node's copy of a ledger's segment files, so that a source's path and line can be opened."""

import json
from pathlib import Path
from typing import NamedTuple

from hitherto.errors import Conflict
from hitherto.record import disk
from hitherto.record.commits import Position
from hitherto.record.copying import by_segment
from hitherto.record.postgres_ledger import PostgresLedger
from hitherto.record.reading import damage
from hitherto.record.segments import REPLICA_MARK, TORN, Segments
from hitherto.record.store import START


class Mark(NamedTuple):
    space: str
    first_hash: str
    redactions: dict[int, int]


def read_mark(folder: Path) -> Mark | None:
    try:
        mark = json.loads((folder / REPLICA_MARK).read_bytes())
        return Mark(mark["space"], mark["first_hash"], dict(mark["redactions"]))
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


class SegmentReplica:
    """The caller holds the folder's lock on this machine.

    A mark in the folder names the ledger that it copies and the erasures applied. A folder
    without that mark may be the only copy of a ledger, and is never overwritten.
    """

    def __init__(self, space_id: str, source: PostgresLedger, folder: Path) -> None:
        self._space_id = space_id
        self._source = source
        self._folder = folder
        self._segments = Segments(folder)
        self._mark = folder / REPLICA_MARK

    def update(self) -> bool:
        """True if the folder was removed first, because its space had been deleted."""
        first = self._source.position(1)
        _, marked, applied = read_mark(self._folder) or (None, None, {})
        is_stale = marked is not None and (first is None or first.hash != marked)
        if is_stale:
            disk.remove_whole(self._folder)
            marked, applied = None, {}
        if marked is None:
            self._check_is_a_copy()
        if first is None:
            return is_stale
        if marked is None:
            self._write_mark(first, applied)
        # Asked before any row is read, so that an erasure in between is applied next time.
        redactions = self._source.redactions()
        head = self._add_commits()
        if redactions != applied:
            for segment, count in redactions.items():
                if applied.get(segment) != count and segment <= head.segment:
                    data = self._source.segment(segment, head.commit)
                    disk.replace_file(self._segments.path(segment), data)
            disk.remove_tree(self._folder / TORN)
            self._write_mark(first, redactions)
        return is_stale

    def forget(self) -> None:
        """Have the next update copy every segment again."""
        if read_mark(self._folder):
            self._remove_segments()

    def _remove_segments(self) -> None:
        for segment in range(self._segments.last(), 0, -1):
            self._segments.path(segment).unlink(missing_ok=True)

    def _add_commits(self) -> Position:
        head = self._shared_head()
        if head is None and (closing := self._segments.last_closing()):
            problem = f"the database lacks commit {closing[0]} as {self._folder} has seen it"
            raise damage(self._segments.last(), 1, problem)
        if head is None:
            # Empty, or cut short by a crash: either way, copy it all.
            head = START
            self._remove_segments()
        for commits in by_segment(self._source.stored_from(head)):
            head = commits[-1].commit.end
            data = b"".join(stored.data for stored in commits)
            disk.append_file(self._segments.path(head.segment), data)
        return head

    def _shared_head(self) -> Position | None:
        """Where the files end, if the source has that commit too."""
        closing = self._segments.last_closing()
        found = self._source.position(closing[0]) if closing else None
        return found if closing and found and found.hash == closing[1] else None

    def _check_is_a_copy(self) -> None:
        if self._segments.last() and self._shared_head() is None:
            raise Conflict(
                f"{self._folder} holds commits that are not in PostgreSQL. "
                "Run `hitherto migrate`, or give this node an empty data folder."
            )

    def _write_mark(self, first: Position, redactions: dict[int, int]) -> None:
        applied = sorted(redactions.items())
        mark = {"space": self._space_id, "first_hash": first.hash, "redactions": applied}
        disk.replace_file(self._mark, json.dumps(mark).encode())
