"""Rule 2: a coarse start is the same start as the value's earliest one inside it."""

from bisect import bisect_left
from dataclasses import dataclass

from hitherto.timeline.bounds import Bound
from hitherto.timeline.reconcile.assertions import Assertion, Value
from hitherto.timeline.reconcile.windows import common_part, may_coincide, rank


@dataclass(slots=True, eq=False)
class Start:
    """One start of one value, and the claims that share it."""

    value: Value
    bound: Bound
    period: Bound
    claims: list[Assertion]
    # No claim gave a date for it.
    undated: bool
    # The finer start that this one turned out to be.
    same_as: "Start | None" = None


def gather_starts(claims: list[Assertion]) -> list[Start]:
    """The distinct starts of one value's `holds` claims, in time order."""
    starts = _by_period(claims)
    if len(starts) == 1:
        return starts
    starts.sort(key=lambda start: (rank(start.bound), start.period))
    latest = [start.bound.latest for start in starts]
    coarse = [start for start in starts if start.period.earliest < start.period.latest]
    for start in sorted(coarse, key=lambda start: start.period.latest - start.period.earliest):
        if inner := _earliest_inside(start, starts, latest):
            _absorb(inner, start)
    distinct: dict[tuple[int, int], Start] = {}
    for start in starts:
        if start.same_as is None:
            first = distinct.setdefault(rank(start.bound), start)
            if first is not start:
                first.claims += start.claims
                first.undated = first.undated and start.undated
    return [distinct[key] for key in sorted(distinct)]


def _by_period(claims: list[Assertion]) -> list[Start]:
    """Claims that name one period share a start, as narrow as all of them make it."""
    starts: list[Start] = []
    last: Start | None = None
    for claim in sorted(claims, key=lambda claim: (claim.period, claim.start)):
        assert claim.start is not None and claim.period is not None
        if last and last.period == claim.period and may_coincide(last.bound, claim.start):
            last.bound = common_part(last.bound, claim.start)
            last.claims.append(claim)
            last.undated = last.undated and claim.undated
        else:
            last = Start(claim.value, claim.start, claim.period, [claim], claim.undated)
            starts.append(last)
    return starts


def _earliest_inside(outer: Start, starts: list[Start], latest: list[int]) -> Start | None:
    _, first, last = outer.period
    for position in range(bisect_left(latest, outer.bound.earliest), len(starts)):
        if latest[position] > last:
            break
        inner = starts[position]
        _, inner_first, inner_last = inner.period
        if first <= inner_first <= inner_last <= last and inner_last - inner_first < last - first:
            while inner.same_as:
                inner = inner.same_as
            if may_coincide(inner.bound, outer.bound):
                return inner
    return None


def _absorb(inner: Start, outer: Start) -> None:
    """A date refines the coarse start; an undated claim only caps it."""
    if inner.undated:
        inner.bound = outer.bound._replace(latest=inner.bound.latest)
        inner.undated = False
    else:
        inner.bound = common_part(inner.bound, outer.bound)
    inner.claims += outer.claims
    outer.same_as = inner
