"""A rate limit for each key."""

import threading
import time
from collections.abc import Callable
from typing import Protocol

_MINUTE = 60


class Rates(Protocol):
    def take(self, key_id: str, per_minute: int) -> float:
        """Count one request and give 0, or else give the seconds until one is allowed."""


class LocalRates:
    """Token buckets in this process's memory. A full one holds a minute's requests."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._swept = clock()
        self._guard = threading.Lock()

    def take(self, key_id: str, per_minute: int) -> float:
        with self._guard:
            now = self._clock()
            self._sweep(now)
            tokens, then = self._buckets.get(key_id, (per_minute, now))
            tokens = min(per_minute, tokens + (now - then) * per_minute / _MINUTE)
            if tokens < 1:
                return (1 - tokens) * _MINUTE / per_minute
            self._buckets[key_id] = (tokens - 1, now)
            return 0

    def _sweep(self, now: float) -> None:
        """A bucket left for a minute is full again, and so the same as none."""
        if now - self._swept > _MINUTE:
            self._swept = now
            self._buckets = {k: b for k, b in self._buckets.items() if now - b[1] < _MINUTE}
