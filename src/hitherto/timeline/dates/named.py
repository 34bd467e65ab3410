"""Periods that have a name or a number: "March", "14 Mar", "25/03/2026", "Q3", "the 90s"."""

from datetime import date

from hitherto.timeline.dates.rules import Context, Rules
from hitherto.timeline.dates.spans import Span, around, day, months, weekday_in
from hitherto.timeline.dates.words import MONTHS, SEASONS, WEEKDAYS

rules: Rules[Span] = Rules()

_DAY = r"(?:the )?(\d\d?)(?:th)?"
_SOUTHERN_ZONES = (
    "Australia/",
    "Antarctica/",
    "America/Argentina/",
    "America/Asuncion",
    "America/Buenos_Aires",
    "America/La_Paz",
    "America/Lima",
    "America/Montevideo",
    "America/Santiago",
    "America/Sao_Paulo",
    "Africa/Gaborone",
    "Africa/Harare",
    "Africa/Johannesburg",
    "Africa/Maputo",
    "Africa/Windhoek",
    "Pacific/Auckland",
    "Pacific/Chatham",
)
# A two-digit year is at most this far ahead.
_YEARS_AHEAD = 20


def month_number(name: str) -> int:
    return MONTHS.split("|").index(name) + 1


def weekday_number(name: str) -> int:
    return WEEKDAYS.split("|").index(name)


def full_year(context: Context, digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    latest = context.today.year + _YEARS_AHEAD
    return latest - (latest - int(digits)) % 100


def _date(context: Context, year: str | None, month: int, number: int) -> Span | None:
    if year:
        return day(date(full_year(context, year), month, number))
    return context.nearest("year", lambda year: day(date(year.first.year, month, number)))


@rules.on(r"(?:(?:the )?(?:calendar )?year (?:of )?|cy )?(\d{4})(?: ad| ce)?")
@rules.on(r"(?:'|cy )(\d\d)")
def _year(context: Context, digits: str) -> Span:
    return months(full_year(context, digits), 1, 12, "year")


@rules.on(rf"(?:the month of )?({MONTHS})")
def _month(context: Context, name: str) -> Span | None:
    number = month_number(name)
    return context.nearest("year", lambda year: months(year.first.year, number, 1, "month"))


@rules.on(rf"({MONTHS}) (?:- )?{_DAY}(?: (?:of )?(\d\d))?")
@rules.on(rf"({MONTHS}) - (\d\d?) - (\d\d)")
@rules.on(rf"({MONTHS}) (\d\d?)[/.](\d{{4}}|\d\d)")
def _month_then_day(context: Context, name: str, number: str, year: str | None) -> Span | None:
    return _date(context, year, month_number(name), int(number))


@rules.on(rf"{_DAY} (?:- |of |day of )?({MONTHS})(?: (?:of )?(\d\d))?")
@rules.on(rf"(\d\d?) - ({MONTHS}) - (\d\d)")
def _day_then_month(context: Context, number: str, name: str, year: str | None) -> Span | None:
    return _date(context, year, month_number(name), int(number))


@rules.on(rf"(\d{{4}})[/.](\d\d?) ({MONTHS})")
def _year_day_month(context: Context, year: str, number: str, name: str) -> Span | None:
    return _date(context, year, month_number(name), int(number))


@rules.on(rf"({MONTHS}) (\d{{4}})[/.](\d\d?)")
def _month_year_day(context: Context, name: str, year: str, number: str) -> Span | None:
    return _date(context, year, month_number(name), int(number))


@rules.on(rf"({MONTHS}) (?:- |of )?(3[2-9]|[4-9]\d)")
def _month_and_short_year(context: Context, name: str, year: str) -> Span:
    return months(full_year(context, year), month_number(name), 1, "month")


@rules.on(r"(?:the )?(\d\d?)th(?: day)?")
def _day_of_month(context: Context, number: str) -> Span | None:
    return context.nearest("month", lambda month: day(month.first.replace(day=int(number))))


@rules.on(rf"({WEEKDAYS})")
def _weekday(context: Context, name: str) -> Span | None:
    return context.nearest("week", lambda week: weekday_in(week, weekday_number(name)))


@rules.on(r"(\d{4})(?:[-/. ]| - )(\d\d?)(?:[-/. ]| - )(\d\d?)")
@rules.on(r"([12]\d{3})(\d\d)(\d\d)")
def _year_first(context: Context, year: str, month: str, number: str) -> Span | None:
    return _date(context, year, int(month), int(number))


@rules.on(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}|\d\d))?")
@rules.on(r"(\d\d?) (?:- )?(\d\d?) (?:- )?(\d{4})")
def _year_last(context: Context, one: str, other: str, year: str | None) -> Span | None:
    month, number = (other, one) if context.day_first else (one, other)
    return _date(context, year, int(month), int(number))


@rules.on(r"(\d{4})(?: - |[/. ])(0?[1-9]|1[012])")
def _year_and_month(context: Context, year: str, month: str) -> Span:
    return months(int(year), int(month), 1, "month")


@rules.on(r"(0?[1-9]|1[012])(?: - |[/. ])(\d{4})")
def _month_and_year(context: Context, month: str, year: str) -> Span:
    return months(int(year), int(month), 1, "month")


@rules.on(r"(?:q|quarter) ([1-4])")
@rules.on(r"([1-4]) q")
@rules.on(r"(?:the )?([1-4])th (?:- )?quarter")
def _quarter(context: Context, number: str) -> Span | None:
    month = 3 * int(number) - 2
    return context.nearest("year", lambda year: months(year.first.year, month, 3, "quarter"))


@rules.on(r"h ([12])")
@rules.on(r"([12]) h")
@rules.on(r"(?:the )?([12])th half")
def _half(context: Context, number: str) -> Span | None:
    month = 6 * int(number) - 5
    return context.nearest("year", lambda year: months(year.first.year, month, 6, "half"))


@rules.on(r"(?:the )?(?:week|w|cw) (?:number )?(\d\d?)")
def _numbered_week(context: Context, number: str) -> Span | None:
    return context.nearest(
        "year", lambda year: around(date.fromisocalendar(year.first.year, int(number), 1), "week")
    )


@rules.on(r"(\d{4}) - w (\d\d) - ([1-7])")
def _iso_week_day(context: Context, year: str, week: str, weekday: str) -> Span:
    return day(date.fromisocalendar(int(year), int(week), int(weekday)))


@rules.on(rf"(?:the )?({SEASONS})")
def _season(context: Context, name: str) -> Span | None:
    """The season that spans New Year belongs to the year in which it ends."""
    south = context.zone.startswith(_SOUTHERN_ZONES)
    month = (3 * SEASONS.split("|").index(name) + (9 if south else 3)) % 12
    return context.nearest("year", lambda year: months(year.first.year, month, 3, "season"))


@rules.on(r"(?:the )?(?:decade of (?:the )?)?'?(\d{3}0|\d0) '?s")
def _decade(context: Context, digits: str) -> Span:
    year = int(digits)
    if len(digits) == 2:
        year = context.today.year - (context.today.year - year) % 100
    return around(date(year, 1, 1), "decade")


@rules.on(r"(?:the )?(\d\d?)th (?:- )?century")
def _century(context: Context, number: str) -> Span:
    return around(date(100 * int(number) - 1, 1, 1), "century")
