"""One search, with its arguments read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hitherto.index.view import View
from hitherto.timeline.bounds import FOREVER, Period


@dataclass(frozen=True)
class Request:
    # The latest commit, and the one that `known_at` asks about.
    head: View
    view: View
    asked: Period
    query: str
    kinds: frozenset[str]
    # Messages said later than this are left out.
    said_by: int = FOREVER
    conversation: str | None = None
    speaker: str | None = None
    predicates: frozenset[int] | None = None
    where: Mapping[str, Any] | None = None
    near: tuple[int, ...] = ()
