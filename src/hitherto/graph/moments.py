"""Sets of moments, as sorted spans that do not touch. A span includes its start, not its end."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

Span = tuple[int, int]
Moments = tuple[Span, ...]


def union(spans: Iterable[Span]) -> Moments:
    """
    >>> union([(5, 7), (1, 3), (3, 4)])
    ((1, 4), (5, 7))
    """
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


def intersection(these: Moments, those: Moments) -> Moments:
    """
    >>> intersection(((1, 4), (5, 7)), ((3, 6),))
    ((3, 4), (5, 6))
    """
    if these is those:
        return these
    shared = []
    for start, end in those:
        index = bisect_right(these, start, key=itemgetter(1))
        while index < len(these) and these[index][0] < end:
            shared.append((max(start, these[index][0]), min(end, these[index][1])))
            index += 1
    return tuple(span for span in shared if span[0] < span[1])


def difference(these: Moments, those: Moments) -> Moments:
    """
    >>> difference(((1, 9),), ((3, 4), (8, 12)))
    ((1, 3), (4, 8))
    """
    if not these or these is those:
        return ()
    starts = [these[0][0], *(end for _, end in those)]
    ends = [*(start for start, _ in those), these[-1][1]]
    return intersection(these, tuple(zip(starts, ends, strict=True)))
