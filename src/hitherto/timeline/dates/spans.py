"""Runs of whole days, and the calendar arithmetic on them. Weeks start on Monday."""

import calendar
from datetime import date, timedelta
from typing import NamedTuple

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
ONE_DAY = timedelta(days=1)


class Span(NamedTuple):
    """Some time from `first` to `last`, both included."""

    first: date
    last: date
    unit: str = ""  # The calendar unit that it fills exactly, if any.
    repeats: str = ""  # "March" comes round each year, and "Friday" each week.
    clock: str = ""  # The bound itself, where it is finer than a day.

    @property
    def bound(self) -> str:
        """The text for `parse_bound`, in the coarsest unit that is exact."""
        if self.clock:
            return self.clock
        first, last = self.first, self.last
        width = 10
        if first.day == 1 and last.day == calendar.monthrange(last.year, last.month)[1]:
            width = 4 if (first.month, last.month) == (1, 12) else 7
        start, end = first.isoformat()[:width], last.isoformat()[:width]
        return start if start == end else f"{start}..{end}"


def day(when: date) -> Span:
    return Span(when, when, "day")


def days(first: date, count: int) -> Span:
    return Span(first, first + timedelta(count - 1), "day" if count == 1 else "")


def months(year: int, month: int, count: int = 1, unit: str = "") -> Span:
    """`count` months from `month`, which may lie outside 1 to 12."""
    first = shift(date(year, 1, 1), months=month - 1)
    end = shift(first, months=count - 1)
    return Span(first, end.replace(day=calendar.monthrange(end.year, end.month)[1]), unit)


def shift(when: date, months: int = 0, days: int = 0) -> date:
    """
    >>> shift(date(2026, 3, 31), months=-1).isoformat()
    '2026-02-28'
    """
    year, month = divmod(when.year * 12 + when.month - 1 + months, 12)
    last_day = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(when.day, last_day)) + timedelta(days)


def shift_working_days(when: date, count: int) -> date:
    """Monday to Friday count, whatever the holidays."""
    step = ONE_DAY if count > 0 else -ONE_DAY
    for _ in range(abs(count)):
        when += step
        while when.weekday() > calendar.FRIDAY:
            when += step
    return when


def around(when: date, unit: str, steps: int = 0) -> Span:
    """The calendar unit that holds `when`, or the one `steps` later."""
    if unit == "day":
        return day(when + timedelta(steps))
    if unit == "week":
        return days(when + timedelta(7 * steps - when.weekday()), 7)._replace(unit=unit)
    size = MONTHS_IN[unit]
    year, month = divmod(((when.year * 12 + when.month - 1) // size + steps) * size, 12)
    return months(year, month + 1, size, unit)


def cover(one: Span, other: Span) -> Span:
    return one if one == other else Span(min(one.first, other.first), max(one.last, other.last))


def weekday_in(week: Span, weekday: int) -> Span:
    return day(week.first + timedelta(weekday))


def nth_weekday(within: Span, weekday: int, nth: int) -> date:
    """Counted from 1, or from the end if `nth` is negative."""
    if nth > 0:
        return within.first + timedelta((weekday - within.first.weekday()) % 7 + 7 * (nth - 1))
    return within.last - timedelta((within.last.weekday() - weekday) % 7 - 7 * (nth + 1))
