"""Garbage collection during work that makes millions of objects."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# More than a commit of 10,000 claims makes, so most are freed before they are ever walked.
_YOUNG_OBJECTS = 1_000_000

_guard = threading.Lock()
# One entry for each caller inside, each the threshold that the first of them found.
_found: list[int] = []


@contextmanager
def rare_collections() -> Iterator[None]:
    """At Python's usual threshold, the collector walks a large commit again and again."""
    with _guard:
        usual = _found[0] if _found else gc.get_threshold()[0]
        _found.append(usual)
        # An application that set it to 0 has turned collection off.
        gc.set_threshold(usual and max(usual, _YOUNG_OBJECTS))
    try:
        yield
    finally:
        with _guard:
            _found.pop()
            if not _found:
                gc.set_threshold(usual)
