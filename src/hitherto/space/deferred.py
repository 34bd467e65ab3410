"""Work that may lag behind a run of writes by a moment, but never past a close."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hitherto.space.pace import Pace

log = logging.getLogger("hitherto")


class Deferred:
    def __init__(self, work: Callable[[], None], pace: Pace, name: str) -> None:
        self._work = work
        self._pace = pace
        self._name = name
        self._guard = threading.Lock()
        self._running = threading.Lock()
        self._timer: threading.Timer | None = None
        self._is_due = False
        self._holds = 0

    def request(self) -> None:
        with self._guard:
            self._is_due = True
            if self._timer is None and not self._holds:
                self._timer = threading.Timer(self._pace.delay(), self._run_in_background)
                self._timer.daemon = True
                self._timer.start()

    def finish(self) -> None:
        """Do the work now if it is due. The caller must not hold a lock that the work takes."""
        with self._running:
            with self._guard:
                if self._timer:
                    self._timer.cancel()
                is_due, self._is_due, self._timer = self._is_due, False, None
            if is_due:
                try:
                    with self._pace.working():
                        self._work()
                except BaseException:
                    self._is_due = True
                    raise

    @contextmanager
    def held(self) -> Iterator[None]:
        """Put the work off until a long run of writes is over."""
        with self._guard:
            self._holds += 1
        try:
            yield
        finally:
            with self._guard:
                self._holds -= 1
            if self._is_due:
                self.request()

    def _run_in_background(self) -> None:
        with self._guard:
            if self._holds:
                self._timer = None
                return
        try:
            self.finish()
        except Exception as error:  # No caller to raise to. It stays due, so a close raises it.
            log.warning("%s could not be brought up to date: %s", self._name, error)
