"""From the model's tense and time words to a claim's kind and bounds."""

from typing import Any

from hitherto.errors import InvalidInput
from hitherto.extract.llm.schema import SaidClaim
from hitherto.extract.llm.time_words import in_english
from hitherto.timeline.bounds import parse_bound
from hitherto.timeline.dates.resolve import Prefer, When, resolve

Window = tuple[str | None, str | None]


def timings(said: SaidClaim, is_event: bool, at: int, zone: str) -> list[dict[str, Any]]:
    """The time fields of each claim that `said` makes.

    The tense decides, so time words that cannot be read cost a date and nothing more.
    """
    start, end = _window(said, at, zone)
    if said.kind == "never":
        return [{"kind": "never", "valid_from": start}]
    if is_event:
        start, end = (start, end) if start else (end, None)
        return [{"valid_from": start, "valid_to": end, "planned": said.kind == "future"}]
    if said.kind == "now":
        return [{"valid_from": start, "valid_to": end, "ongoing": True}]
    if said.kind == "future":
        if end and not said.start and not start:
            return [{"kind": "ended", "valid_to": end, "planned": True}]
        return [{"valid_from": start, "valid_to": end if start else None, "planned": True}]
    if start and end:
        return [{"valid_from": start, "valid_to": end}]
    ended = {"kind": "ended", "valid_to": end}
    return [{"valid_from": start}, ended] if start else [ended]


def date_value(said: SaidClaim, at: int, zone: str) -> str:
    """An object that is a date, worked out if the model left it in words."""
    return (
        _read(said.object, at, zone, "past" if said.kind == "past" else "future")[0] or said.object
    )


def start_of(words: str, at: int, zone: str, prefer: Prefer) -> str | None:
    return _read(words, at, zone, prefer)[0]


def _window(said: SaidClaim, at: int, zone: str) -> Window:
    start, end = _read(said.start, at, zone, "future" if said.kind == "future" else "past")
    end = _read_end(said.end, at, zone, "past" if said.kind == "past" else "future") or end
    if not (start and end and _is_backwards(start, end, zone)):
        return start, end
    # The nearest "November" may come after the nearest "February": one of them gives way.
    if said.kind == "past" and recurs(said.start, at, zone):
        return _read(said.start, parse_bound(end, zone).latest, zone, "past")[0], end
    if said.kind == "future" and recurs(said.end, at, zone):
        return start, _read_end(said.end, parse_bound(start, zone).earliest, zone, "future")
    raise InvalidInput(f"it ends ({end}) before it starts ({start})")


def _read(words: str, at: int, zone: str, prefer: Prefer) -> Window:
    if not words or (when := _resolve(words, at, zone, prefer)) is None:
        return None, None
    return when.start, None if when.kind == "at" else when.end


def _read_end(words: str, at: int, zone: str, prefer: Prefer) -> str | None:
    when = _resolve(words, at, zone, prefer) if words else None
    return when.end if when else None


def recurs(words: str, at: int, zone: str) -> bool:
    """Whether the words fit both a past and a coming time, as "June" and "Friday" do."""
    return _resolve(words, at, zone, "past") != _resolve(words, at, zone, "future")


def _resolve(words: str, at: int, zone: str, prefer: Prefer) -> When | None:
    return resolve(words, at, zone, prefer) or resolve(in_english(words), at, zone, prefer)


def _is_backwards(start: str, end: str, zone: str) -> bool:
    return parse_bound(start, zone).earliest > parse_bound(end, zone).latest
