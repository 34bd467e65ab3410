"""`Space.audit` and `Space.audit_diff`."""

from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from hitherto.errors import LimitExceeded
from hitherto.index.versions import Version, load_versions
from hitherto.space.base import SpaceBase, operation
from hitherto.space.reading import Reading, When, begin_reading, check_choice, format_period
from hitherto.timeline.reports import Report, ReportFormat

if TYPE_CHECKING:
    from hitherto.audit.report.comparing import Side


class Auditing(SpaceBase):
    @operation("reader")
    def audit(
        self,
        *,
        as_of: When = None,
        known_at: When = None,
        entity: str | None = None,
        format: ReportFormat = "markdown",
    ) -> Report:
        """A report of what was believed at a time, on whose word, and what was corrected since."""
        from hitherto.audit.report.reports import Reporter

        check_choice("format", format, *get_args(ReportFormat))
        with self._read(as_of, known_at) as then:
            now = replace(then, view=then.head.at(then.head.known, then.clock))
            return Reporter(self.id, now.view, entity, format).audit(*_sides(entity, then, now))

    @operation("reader")
    def audit_diff(
        self,
        *,
        as_of: When = None,
        known_at: When = None,
        to_as_of: When = None,
        to_known_at: When = None,
        entity: str | None = None,
        format: ReportFormat = "markdown",
    ) -> Report:
        """A report of how the facts differ between two times, on either axis or both.

        An axis with no `to_` stays put. With neither, `known_at` moves to now, or else `as_of`.
        """
        from hitherto.audit.report.reports import Reporter

        check_choice("format", format, *get_args(ReportFormat))
        second: tuple[When, When]
        if to_as_of is None and to_known_at is None:
            second = None if known_at is None else as_of, None
        else:
            second = _given(to_as_of, as_of), _given(to_known_at, known_at)
        with self._read(as_of, known_at) as one:
            other = begin_reading(one.store, one.head, one.clock, *second, None)
            head = one.head.at(one.head.known, one.clock)
            return Reporter(self.id, head, entity, format).diff(*_sides(entity, one, other))


def _given(first: When, second: When) -> When:
    return second if first is None else first


def _sides(entity: str | None, *readings: Reading) -> "list[Side]":
    from hitherto.audit.report.comparing import Side

    named = [None if entity is None else reading.entity(entity) for reading in readings]
    sides = []
    for reading, number in zip(readings, named, strict=True):
        # A name that was given later, or given up, still means the same entity.
        if (number := number or next(filter(None, named), None)) is not None:
            number = reading.view.root(number)
        versions = [] if entity is not None and not number else _believed(reading, number)
        sides.append(
            Side(reading.view, reading.asked, format_period(reading.asked), versions, number)
        )
    return sides


def _believed(reading: Reading, entity: int | None) -> list[Version]:
    graph, lens = reading.graph, reading.lens
    found = graph.history(lens, entity) if entity else graph.facts(lens)
    if len(found) > (most := reading.store.settings.max_traversal_facts):
        raise LimitExceeded(
            f"The report would hold {len(found):,} facts; the limit is {most:,} "
            "(max_traversal_facts). Name an entity, or use `export`."
        )
    versions = (v for v in load_versions(reading.view, found) if v.until > reading.view.known)
    return sorted(versions, key=lambda v: (v.subject, v.predicate, v.time_order()))
