"""Lengths of time: "three weeks", "a year and a half", "2 years 1 month", "a few days"."""

from datetime import date
from typing import NamedTuple

from hitherto.timeline.dates.spans import DAYS_IN, MONTHS_IN, Span, around, cover, shift
from hitherto.timeline.dates.words import PLURAL_UNITS, UNITS, compiled

COUNT = r"\d{1,4}(?:\.\d\d?)?|half an?|an|a|(?:a )?couple(?: of)?|(?:a )?few|several"
_HALF = "(?: and a half)?"
_PART = rf"(?:{COUNT})(?: (?:or|to|-) \d\d?)?{_HALF} (?:- )?(?:{PLURAL_UNITS}|{UNITS}){_HALF}"
ROUGHLY = (
    "(?:(?:about|around|roughly|approximately|approx|almost|nearly|exactly|just|only|like|some"
    "|maybe|close to|just over|just under|a good) )?"
)
LENGTH = rf"{ROUGHLY}({_PART}(?: (?:and )?{_PART}){{0,3}})(?: or so)?"

_SINGULAR = dict(zip(PLURAL_UNITS.split("|"), UNITS.split("|"), strict=True))
# The least and the most that a vague count may mean.
_VAGUE = {"few": (2, 5), "several": (3, 7), "couple": (2, 2), "half": (0.5, 0.5)}
_PRECISION = {"fortnight": "week", "decade": "year", "century": "year"}


class Length(NamedTuple):
    """Months and days, at the least and at the most, and the unit that it was counted in."""

    least: tuple[int, int]
    most: tuple[int, int]
    unit: str

    def beyond(self, origin: date, sign: int) -> date:
        return shift(origin, sign * self.most[0], sign * self.most[1])

    def away(self, origin: date, sign: int, unit: str | None = None) -> Span:
        """The calendar unit that lies this far from `origin`: no finer than it was counted."""
        near = shift(origin, sign * self.least[0], sign * self.least[1])
        unit = unit or self.unit
        return cover(around(near, unit), around(self.beyond(origin, sign), unit))


def singular(unit: str) -> str:
    return _SINGULAR.get(unit, unit)


def read_length(text: str) -> Length:
    """Read what `LENGTH` captured.

    >>> read_length("a year and a half")
    Length(least=(18, 0), most=(18, 0), unit='month')
    """
    totals = [[0, 0], [0, 0]]
    precision = ""
    for part in compiled(rf"{_PART}\b").findall(text):
        unit = next(singular(word) for word in part.split() if singular(word) in _SINGULAR.values())
        precision = _PRECISION.get(unit, unit)
        for total, count in zip(totals, _counts(part), strict=True):
            whole, fraction = divmod(count * MONTHS_IN.get(unit, 0), 1)
            total[0] += int(whole)
            total[1] += round(count * DAYS_IN.get(unit, 0) + fraction * 30)
            if count % 1 and unit == "year":
                precision = "month"
    (least_months, least_days), (most_months, most_days) = totals
    return Length((least_months, least_days), (most_months, most_days), precision)


def _counts(part: str) -> tuple[float, float]:
    half = 0.5 if "and a half" in part else 0
    words = part.replace("and a half", "").split()
    for word in words:
        if word in _VAGUE:
            return _VAGUE[word]
    numbers = [float(word) for word in words if word[0].isdigit()]
    if words[0] in ("a", "an") or not numbers:
        numbers.append(1)
    return min(numbers) + half, max(numbers) + half
