"""How a version is laid out in the engine.

A fact between entities is two edges, one from each end, in a table that is read only forwards.
All that touches an entity is then one list, which takes half as long to read as two. An edge names
its `other` end, so that no read has to join the node table. A value is no node: its one edge loops
on the subject, and its `other` is negative.
"""

from collections import Counter
from collections.abc import Iterable

Row = tuple[int, ...]

_TIMES = ("start_earliest", "start_latest", "end_earliest", "end_latest")
# A version's columns in SQLite.
COLUMNS = ("entry", "subject", "object", "is_value", "since", "until", "predicate", *_TIMES)
PROPERTIES = ("other", "is_out", "entry", "since", "until", "predicate", *_TIMES)
FIELDS = ("source", "target", *PROPERTIES)


def value_end(term: int) -> int:
    """A value as an edge's `other`, and back again."""
    return -1 - term


def edges_of(version: Row) -> list[Row]:
    """From `COLUMNS` to `FIELDS`.

    >>> edges_of((9, 1, 2, False)), edges_of((9, 1, 2, True))
    ([(1, 2, 2, 1, 9), (2, 1, 1, 0, 9)], [(1, 1, -3, 1, 9)])
    """
    entry, subject, object_, is_value, *rest = version
    if is_value:
        return [(subject, subject, value_end(object_), 1, entry, *rest)]
    return [
        (subject, object_, object_, 1, entry, *rest),
        (object_, subject, subject, 0, entry, *rest),
    ]


def versions_of(edges: Iterable[Row]) -> list[Row]:
    """From an edge's source and `PROPERTIES` to `COLUMNS`, in entry order.

    An edge whose twin is missing or different adds a row, so that a comparison fails.

    >>> versions_of([(2, 1, 0, 9), (1, 2, 1, 9)])
    [(9, 1, 2, 0)]
    >>> versions_of([(1, 2, 1, 9)])
    [(9, 1, 2, 0), (9, 1, 2, 0)]
    """
    values, outward, inward = [], Counter[Row](), Counter[Row]()
    for source, other, is_out, entry, *rest in edges:
        if other < 0:
            values.append((entry, source, value_end(other), 1, *rest))
        elif is_out:
            outward[entry, source, other, 0, *rest] += 1
        else:
            inward[entry, other, source, 0, *rest] += 1
    unpaired = {row for row, _ in outward.items() ^ inward.items()}
    return sorted([*values, *(outward | inward).elements(), *unpaired])
