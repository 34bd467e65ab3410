"""What `where=` means."""

from collections.abc import Mapping
from typing import Any

from hitherto.timeline.values import as_text


def matches(metadata: Mapping[str, Any], where: Mapping[str, Any] | None) -> bool:
    """Whether every key of `where` has that value, or is a list that holds it.

    A number or bool also matches its text, since a command line or a URL has only text.

    >>> matches({"ticket": 7, "tags": ["a", "b"]}, {"ticket": "7", "tags": "b"})
    True
    """
    return all(
        key in metadata and _fits(metadata[key], wanted) for key, wanted in (where or {}).items()
    )


def _fits(stored: Any, wanted: Any) -> bool:
    if isinstance(stored, list) and not isinstance(wanted, list):
        return any(_fits(item, wanted) for item in stored)
    if isinstance(stored, str | bool) or isinstance(wanted, str | bool):
        return None not in (stored, wanted) and as_text(stored) == as_text(wanted)
    return bool(stored == wanted)
