"""Pages of the lists that are no part of a space."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from hitherto.errors import InvalidInput
from hitherto.space.reading import check_count
from hitherto.timeline.results import Item, Page


def page_of(
    items: Sequence[Item], order: Callable[[Item], str], limit: int | None, cursor: str | None
) -> Page[Item]:
    """`items` are sorted by `order`. The cursor names the last one given, so it is stable."""
    check_count("limit", limit)
    try:
        start = bisect_right(items, bytes.fromhex(cursor).decode(), key=order) if cursor else 0
    except ValueError:
        raise InvalidInput("cursor: pass the next_cursor of an earlier answer, unchanged") from None
    end = len(items) if limit is None else start + limit
    next_cursor = order(items[end - 1]).encode().hex() if end < len(items) else None
    return Page(items[start:end], next_cursor=next_cursor)
