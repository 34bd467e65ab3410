"""A job as the queue keeps it: numbers that point into the ledger, and no text."""

import time
from collections.abc import Iterable
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from hitherto.index.view import View
from hitherto.timeline.jobs import JobStatus

# The lane of a call that may touch any conversation. It waits for none, and none waits for it.
ANY_LANE = -1


class Ticket(NamedTuple):
    id: str
    space: str
    # Jobs of one space and lane run one at a time, oldest first.
    lane: int
    ranges: str
    # The commit that stored the last of its messages. A ticket is written just before that
    # commit, so it is void if the ledger has no commit of this number and time.
    stored_in: int
    stored_at: int
    created: int
    needs_model: int = 0
    status: JobStatus = "pending"
    attempts: int = 0
    due: int = 0
    error: str | None = None
    position: int = 0

    @property
    def entries(self) -> list[int]:
        spans = (span.split("-") for span in self.ranges.split())
        return [entry for first, last in spans for entry in range(int(first), int(last) + 1)]

    def is_in(self, view: View) -> bool:
        sql = "SELECT time FROM commits WHERE number = ?"
        return (view.scalar(sql, self.stored_in) or 0) == self.stored_at


def now() -> int:
    """The system's time in microseconds. A space's clock may be a test's, and stand still."""
    return time.time_ns() // 1000


def lane_of(conversation: str) -> int:
    """Too few bits to give the name away. Two that share a lane merely take turns."""
    return crc32(conversation.encode()) & 0xFFFF


def new_ticket(view: View, space: str, conversation: str, entries: Iterable[int]) -> Ticket:
    """The same messages give the same id. `view` may be a draft's, with its time as `now`."""
    ordered = sorted(set(entries))
    sql = (
        "SELECT since, coalesce(time, ?) FROM messages "
        "LEFT JOIN commits ON number = since WHERE entry = ?"
    )
    stored_in, stored_at = view.rows(sql, view.now, ordered[-1])[0] if ordered else (0, 0)
    ranges = _ranges(ordered)
    digest = sha256(f"{space} {stored_at} {ranges}".encode()).hexdigest()
    lane = lane_of(conversation)
    return Ticket(f"j{digest[:20]}", space, lane, ranges, stored_in, stored_at, now())


def _ranges(ordered: list[int]) -> str:
    """
    >>> _ranges([3, 4, 5, 9])
    '3-5 9-9'
    """
    runs = (list(run) for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]))
    return " ".join(f"{run[0][1]}-{run[-1][1]}" for run in runs)
