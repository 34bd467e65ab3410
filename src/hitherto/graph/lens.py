"""What a read looks through."""

from typing import Literal, NamedTuple

from hitherto.timeline.bounds import Period

Direction = Literal["out", "in", "both"]


class Lens(NamedTuple):
    """The commit believed, the period asked about, and the predicates that count for both ends."""

    known: int
    period: Period
    symmetric: frozenset[int] = frozenset()
