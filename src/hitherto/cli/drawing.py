"""The timeline that `history` draws."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hitherto.cli.fact_views import remark, when, window
from hitherto.cli.output import say
from hitherto.cli.tables import print_table, terminal_width
from hitherto.timeline.bounds import DAY, FOREVER, Bound, format_moment, parse_bound
from hitherto.timeline.wording import triple

if TYPE_CHECKING:
    from hitherto.timeline.results import Fact

_MEANINGS = ("held", "may have held", "no longer believed", "goes on")


@dataclass
class Axis:
    first: int
    last: int
    columns: int
    marks: str

    def column(self, moment: int) -> int:
        share = (moment - self.first) * self.columns // (self.last - self.first + 1)
        return max(0, min(share, self.columns - 1))

    def bar(self, start: Bound | None, end: Bound | None, is_believed: bool) -> str:
        """
        >>> Axis(0, 99, 10, "=-.>").bar(Bound("", 20, 45), None, is_believed=True)
        '  --=====>'
        """
        held, maybe, dropped, onward = list(self.marks)
        begins = [self.column(m) for m in (start[1:] if start else (self.first, self.first))]
        ends = [self.column(m) for m in (end[1:] if end else (FOREVER, FOREVER))]
        sure = range(begins[1], ends[0] + 1) if start else range(0)
        bar = " " * begins[0] + "".join(
            dropped if not is_believed else held if column in sure else maybe
            for column in range(begins[0], ends[1] + 1)
        )
        return bar if end or not is_believed else bar[:-1] + onward


def print_timeline(facts: Sequence["Fact"], entity_ids: set[str], zone: str, now: int) -> None:
    """A row for each version. The subject is left out where it is the entity asked about."""
    bounds = [(_bound(f.valid_from, zone), _bound(f.valid_to, zone)) for f in facts]
    axis = _axis(bounds, now)
    left, right = (when(format_moment(end), zone)[:7] for end in (axis.first, axis.last))
    scale = left + ("now" if axis.last == now else right).rjust(axis.columns - len(left))
    bars = [axis.bar(*b, f.superseded_at is None) for f, b in zip(facts, bounds, strict=True)]
    print_table(
        ["id", "fact", "from", "to", scale],
        (
            [fact.id, _about(fact, entity_ids), *window(fact, zone), bar]
            for fact, bar in zip(facts, bars, strict=True)
        ),
        whole=("id", "from", "to", scale),
        remarks=[_version_remark(fact, zone) for fact in facts],
    )
    drawn = set("".join(bars))
    key = zip(axis.marks, _MEANINGS, strict=True)
    say("\n" + "   ".join(f"{mark} {meaning}" for mark, meaning in key if mark in drawn))


def _bound(said: str | None, zone: str) -> Bound | None:
    return parse_bound(said, zone) if said else None


def _axis(bounds: Sequence[tuple[Bound | None, Bound | None]], now: int) -> Axis:
    stated = [bound for pair in bounds for bound in pair if bound]
    is_open = any(end is None for _, end in bounds)
    # A start of "this year" must not stretch the axis past now.
    ends = [min(bound.latest, max(now, bound.earliest)) for bound in stated]
    last = max([*ends, now] if is_open else ends)
    first = min((bound.earliest for bound in stated), default=last - DAY)
    calendar = parse_bound("0001..9999")
    first, last = (max(calendar.earliest, min(end, calendar.latest)) for end in (first, last))
    columns = max(16, min(40, (terminal_width() or 96) - 62))
    is_unicode = "utf" in (sys.stdout.encoding or "utf-8").lower()
    return Axis(first, last, columns, "━╌·▶" if is_unicode else "=-.>")


def _about(fact: "Fact", entity_ids: set[str]) -> str:
    return f"{fact.predicate} {fact.object}" if fact.subject_id in entity_ids else triple(fact)


def _version_remark(fact: "Fact", zone: str) -> str:
    remarks = [
        f"believed until {when(fact.superseded_at, zone)}" if fact.superseded_at else "",
        f"replaced by {fact.replaced_by}" if fact.replaced_by else "",
        remark(fact),
    ]
    return "; ".join(filter(None, remarks))
