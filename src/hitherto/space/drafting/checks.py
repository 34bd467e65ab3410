"""Limits and times, checked the same way for everything that is written."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from json import dumps
from typing import Any

from hitherto.errors import Conflict, InvalidInput, LimitExceeded, NotFound
from hitherto.settings import Settings
from hitherto.timeline.bounds import PERIOD, parse_bound
from hitherto.timeline.dates.reading import read_bound

# What can be wrong with one item, as opposed to the space or the machine.
ITEM_ERRORS = (InvalidInput, Conflict, NotFound)


def placed(error: Exception, place: str) -> Exception:
    """The same error, with `place` at the front of its message."""
    error.args = (f"{place}: {error}",)
    return error


@contextmanager
def at_place(place: str) -> Iterator[None]:
    try:
        yield
    except ITEM_ERRORS as error:
        raise placed(error, place) from None


def check_names(settings: Settings, **names: str | None) -> None:
    for field, name in names.items():
        if name and len(name) > settings.max_name_length:
            raise LimitExceeded(
                f"{field} has {len(name):,} characters; the limit is "
                f"{settings.max_name_length:,} (max_name_length)"
            )


def check_texts(settings: Settings, **texts: str | None) -> None:
    for field, text in texts.items():
        if text and len(text) * 4 > settings.max_text_bytes:
            _check_size(field, len(text.encode()), settings.max_text_bytes, "max_text_bytes")


def check_metadata(settings: Settings, metadata: Mapping[str, Any] | None) -> None:
    if metadata:
        size = json_size("metadata", metadata)
        _check_size("metadata", size, settings.max_metadata_bytes, "max_metadata_bytes")


def check_data(settings: Settings, field: str, data: Any) -> None:
    _check_size(field, json_size(field, data), settings.max_text_bytes, "max_text_bytes")


def json_size(field: str, value: Any) -> int:
    try:
        return len(
            dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"{field} is not plain JSON: {error}") from None


def _check_size(field: str, size: int, limit: int, setting: str) -> None:
    if size > limit:
        raise LimitExceeded(f"{field} has {size:,} bytes; the limit is {limit:,} ({setting})")


def bound_text(field: str, given: str, reference: int, zone: str, planned: bool = False) -> str:
    """A bound as a person typed it, in the form that the ledger keeps."""
    try:
        if PERIOD.fullmatch(given):
            return parse_bound(given, zone).said
        text = read_bound(given, reference, zone, "future" if planned else "past")
        bound = parse_bound(text, zone)
    except InvalidInput as error:
        raise placed(error, field) from None
    return text if ".." in text else bound.said


def moment_of(given: str | None, now: int, zone: str) -> int:
    """When something was said: now if no time is given, and the start of a day or longer."""
    if given is None:
        return now
    moment = parse_bound(bound_text("at", given, now, zone), zone).earliest
    if moment < parse_bound("0001-01-02").earliest:
        raise InvalidInput(f"at: {given!r} is too early to be when something was said")
    return moment
