"""Periods counted from today or from another date: "last March", "two weeks ago"."""

from datetime import timedelta

from hitherto.timeline.dates.holidays import HOLIDAYS
from hitherto.timeline.dates.lengths import LENGTH, read_length
from hitherto.timeline.dates.named import weekday_number
from hitherto.timeline.dates.rules import Context, Rules
from hitherto.timeline.dates.spans import (
    ONE_DAY,
    Span,
    around,
    cover,
    day,
    days,
    shift_working_days,
    weekday_in,
)
from hitherto.timeline.dates.words import DAY_PARTS, MONTHS, SEASONS, WEEKDAYS

rules: Rules[Span] = Rules()

LAST = "last|previous|prior|past|this past|preceding"
NEXT = "next|following|coming|upcoming|this coming|this upcoming"
_THIS = "this|current|same|present"
_UNIT = "day|week|weekend|workweek|working week|work week|month|quarter|year|decade|century"
_YEARLY = rf"(?:{MONTHS}|{SEASONS}|{HOLIDAYS}|q [1-4])(?: (?:the )?\d\d?(?:th)?)?"
WORKING_DAYS = "(?:business|working|work) (?:days|day)"
_WEEKDAYS_PLURAL = "|".join(f"{name}s" for name in WEEKDAYS.split("|"))
_NAMED_DAYS = {"yesterday": -1, "last night": -1, "tomorrow": 1}
# "This December", said of the past in January, is last month.
_FAR = timedelta(days=270)


def _step(word: str | None) -> int:
    return -1 if word in LAST.split("|") else 1 if word in NEXT.split("|") else 0


def _unit(context: Context, unit: str, steps: int) -> Span:
    if unit == "weekend":
        return days(around(context.today, "week", steps).last - ONE_DAY, 2)
    if unit.startswith("work"):
        return days(around(context.today, "week", steps).first, 5)
    return around(context.today, unit, steps)


@rules.on(rf"(today|tonight|yesterday|tomorrow|last night|this (?:{DAY_PARTS}))")
def _named_day(context: Context, name: str) -> Span:
    return around(context.today, "day", _NAMED_DAYS.get(name, 0))


@rules.on("(?:(this|the) )?weekend")
def _weekend(context: Context, word: str | None) -> Span:
    """On a weekday, the weekend that was or the one to come, by the tense."""
    was = not context.forward and context.today.weekday() < (3 if word == "this" else 5)
    return _unit(context, "weekend", -1 if was else 0)


@rules.on(rf"(?:the )?({LAST}|{NEXT}|{_THIS}|the) (?:calendar )?({_UNIT})")
def _stepped_unit(context: Context, word: str, unit: str) -> Span:
    return _unit(context, unit, _step(word))


@rules.on(rf"(?:the )?({_UNIT}) (after next|before last|after|before)")
def _unit_beyond(context: Context, unit: str, words: str) -> Span:
    return _unit(context, unit, len(words.split()) * (1 if words.startswith("after") else -1))


@rules.on("the new year")
def _new_year(context: Context) -> Span:
    january = around(context.today, "year", int(context.forward and context.today.month > 1)).first
    return around(january, "month")


@rules.on(rf"(?:the )?({LAST}|{NEXT}|{_THIS}) ({WEEKDAYS})")
def _stepped_weekday(context: Context, word: str, name: str) -> Span | None:
    if word in ("next", "following") or not _step(word):
        return weekday_in(around(context.today, "week", _step(word)), weekday_number(name))
    return _beyond_today(context, name, _step(word))


@rules.on(rf"(?:the )?({LAST}|{NEXT}|{_THIS}) ({_YEARLY})")
def _stepped_yearly(context: Context, word: str, name: str) -> Span | None:
    if step := _step(word):
        return _beyond_today(context, name, step)
    found = context._replace(inside=around(context.today, "year")).period(name)
    preferred = context.looking(context.today, forward=context.forward).period(name)
    if found and (abs(found.first - context.today) > _FAR or found.first.year < found.last.year):
        found = preferred
    return found._replace(repeats="") if found else None


@rules.on(rf"(?:the )?({WEEKDAYS}|{_YEARLY}) (before last|after next)")
def _skip_one(context: Context, name: str, words: str) -> Span | None:
    step = 1 if words == "after next" else -1
    skipped = context.period(f"{words.split()[1]} {name}")
    return _beyond_today(context._replace(today=skipped.first), name, step) if skipped else None


def _beyond_today(context: Context, name: str, step: int) -> Span | None:
    """The nearest one that is wholly before or after today."""
    found = context.looking(context.today, forward=step > 0).period(name)
    if found and found.first <= context.today <= found.last:
        pivot = found.last + ONE_DAY if step > 0 else found.first - ONE_DAY
        found = context.looking(pivot, forward=step > 0).period(name)
    return found._replace(repeats="") if found else None


@rules.on(rf"{LENGTH} (?:ago|back|earlier|before now)( today)?")
def _ago(context: Context, length: str, exactly: str | None) -> Span:
    return read_length(length).away(context.today, -1, "day" if exactly else None)


@rules.on(rf"(?:in|after|in another|not for another) {LENGTH}(?:(?: 's)? time| from now)?")
@rules.on(rf"{LENGTH} (?:from now|later|hence|after now|in the future)")
def _ahead(context: Context, length: str) -> Span:
    return read_length(length).away(context.today, 1)


@rules.on(rf"(?:over|more than|at least|well over) {LENGTH} (?:ago|back)")
def _over_ago(context: Context, length: str) -> Span:
    """Over two years is not yet three."""
    counted = read_length(length)
    span = counted.away(context.today, -1)
    return cover(around(span.first, counted.unit, -1), span)


@rules.on(rf"(?:under|less than) {LENGTH} (?:ago|back)")
def _under_ago(context: Context, length: str) -> Span:
    return Span(read_length(length).beyond(context.today, -1), context.today)


@rules.on("this time (last|next) (week|month|year)")
def _this_time(context: Context, word: str, unit: str) -> Span:
    precision = {"year": "month", "month": "week", "week": "day"}[unit]
    return read_length(f"1 {unit}").away(context.today, _step(word), precision)


@rules.on(rf"(?:in )?{LENGTH} (before|prior to|ago from|after|from|since|on) (.+)")
@rules.on("(?:the )?(day) (before|after) (.+)")
def _offset(context: Context, length: str, word: str, origin: str) -> Span | None:
    counted = read_length("1 day" if length == "day" else length)
    sign = 1 if word in ("after", "from", "since", "on") else -1

    def move(span: Span) -> Span | None:
        if word == "on" and (span.repeats != "week" or counted.unit != "week"):
            return None  # Only "a week on Friday" counts from its date.
        unit = span.unit if span.unit in ("month", "year") else "day"
        return cover(counted.away(span.first, sign, unit), counted.away(span.last, sign, unit))

    if word == "on":
        context = context.looking(context.today, forward=True)
    return context.derive(origin, move)


@rules.on(rf"([1-9]\d?) ({WEEKDAYS}|{_WEEKDAYS_PLURAL}|weekends) (ago|back|from now)")
def _counted_weekday(context: Context, count: str, names: str, word: str) -> Span | None:
    step = 1 if word == "from now" else -1
    if names == "weekends":
        return _unit(context, "weekend", step * int(count))
    nearest = _beyond_today(context, names.removesuffix("s"), step)
    return around(nearest.first, "day", 7 * step * (int(count) - 1)) if nearest else None


@rules.on(rf"in (\d{{1,3}}) {WORKING_DAYS}()")
@rules.on(rf"(\d{{1,3}}) {WORKING_DAYS} (ago|from now|from today|later)")
def _working_days_away(context: Context, count: str, word: str) -> Span:
    return day(shift_working_days(context.today, int(count) * (-1 if word == "ago" else 1)))


@rules.on(rf"the (week|weekend|month|year|{WEEKDAYS}) (before|after) (.+)")
def _adjacent(context: Context, name: str, word: str, origin: str) -> Span | None:
    step = 1 if word == "after" else -1

    def move(span: Span) -> Span | None:
        edge = span.last if step > 0 else span.first
        if name == "weekend":
            saturday = _beyond_today(context._replace(today=edge), "saturday", step)
            return days(saturday.first, 2) if saturday else None
        if name in WEEKDAYS:
            return _beyond_today(context._replace(today=edge), name, step)
        return around(edge, name, step)

    return context.derive(origin, move)


@rules.on(r"(earlier|later)(?: on)? (?:in )?((?:this|the) \w+|today|tonight)")
def _earlier_or_later(context: Context, word: str, name: str) -> Span | None:
    whole, today = context.period(name), context.today
    if whole is None or not whole.first <= today <= whole.last:
        return whole
    if word == "later":
        return Span(today, whole.last)
    return Span(whole.first, today - ONE_DAY) if whole.first < today else day(today)
