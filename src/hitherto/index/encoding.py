"""JSON as the index stores it."""

from collections.abc import Iterable
from typing import Any

from pydantic_core import from_json, to_json

# Binds a list of any length to one parameter: f"... WHERE entry IN {EACH}".
EACH = "(SELECT value FROM json_each(?))"


def dump(value: Any) -> str:
    return to_json(value).decode()


def dump_optional(value: Any) -> str | None:
    return dump(value) if value else None


def load(text: str) -> Any:
    return from_json(text)


def each(values: Iterable[int | str]) -> str:
    """The parameter for `EACH`."""
    return dump(list(values))
