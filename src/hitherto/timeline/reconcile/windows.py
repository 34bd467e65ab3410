"""Ordering and narrowing bounds."""

from hitherto.timeline.bounds import Bound


def rank(bound: Bound) -> tuple[int, int]:
    """Bounds are ordered by the latest moment that they may be, then the earliest."""
    return bound.latest, bound.earliest


def no_later_than(bound: Bound, moment: int) -> Bound:
    """Narrow a bound that may fall on either side of `moment`; leave any other alone."""
    if bound.earliest <= moment < bound.latest:
        return Bound(bound.said, bound.earliest, moment)
    return bound


def no_earlier_than(bound: Bound, moment: int) -> Bound:
    if bound.earliest < moment <= bound.latest:
        return Bound(bound.said, moment, bound.latest)
    return bound


def may_coincide(one: Bound, other: Bound) -> bool:
    return one.earliest <= other.latest and other.earliest <= one.latest


def common_part(bound: Bound, other: Bound) -> Bound:
    """The moments that both may be, under the name of the first."""
    return Bound(bound.said, max(bound.earliest, other.earliest), min(bound.latest, other.latest))


def is_before(start: Bound, end: Bound) -> bool:
    """Whether a start falls within a window with this end. At the same bound it does not."""
    return rank(start) < rank(end) and (start.said != end.said or start.is_instant)


def lasting(start: Bound, end: Bound) -> Bound:
    """An end that leaves the window at least a moment long."""
    if end.latest > start.earliest:
        return end
    return Bound(end.said, start.earliest + 1, start.earliest + 1)


def certainly_overlap(
    start: Bound, end: Bound | None, other_start: Bound, other_end: Bound | None
) -> bool:
    return _outlasts(start, end, other_start) and _outlasts(other_start, other_end, start)


def _outlasts(start: Bound, end: Bound | None, other_start: Bound) -> bool:
    return end is None or (other_start.latest < end.earliest and start.earliest < end.latest)
