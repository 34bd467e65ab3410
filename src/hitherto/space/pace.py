"""Holding repeated background work to a small share of one core."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Pace:
    """Cheap work waits `least` seconds. Costly work rests for longer, up to `most`."""

    def __init__(self, least: float, most: float = 0, share: float = 1) -> None:
        self._least = least
        self._most = most
        self._share = share
        self._rested_at = 0.0

    def delay(self) -> float:
        """The seconds from now until the work should run again."""
        return max(self._least, self._rested_at - time.monotonic())

    @contextmanager
    def working(self) -> Iterator[None]:
        """Only this thread's processor time counts, and no wait for a lock or a disk."""
        started = time.thread_time()
        try:
            yield
        finally:
            rest = (time.thread_time() - started) / self._share
            self._rested_at = time.monotonic() + min(rest, self._most)
