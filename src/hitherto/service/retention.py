"""Applies retention while a server runs: at its start, and then at intervals."""

import logging
import threading
from typing import Self

from hitherto.errors import HithertoError
from hitherto.space.database import Hitherto

log = logging.getLogger("hitherto")


class RetentionSchedule:
    """Does nothing unless `retention_days` is set."""

    def __init__(self, db: Hitherto) -> None:
        self._db = db
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="retention", daemon=True)

    def start(self) -> Self:
        self._thread.start()
        return self

    def stop(self) -> None:
        """Waits for the space in hand."""
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        settings = self._db.settings
        while settings.retention_days is not None:
            try:
                for space_id in self._db.space_ids():
                    if self._stopping.is_set():
                        return
                    self._apply(space_id)
            except HithertoError as error:
                log.warning("Retention could not run: %s", error)
            if self._stopping.wait(settings.retention_interval_hours * 3600):
                return

    def _apply(self, space_id: str) -> None:
        report = self._db.apply_retention([space_id], actor="retention")
        for erasure in report.erased.values():
            log.info("Retention erased %d messages from %r.", erasure.messages, space_id)
        for error in report.failed.values():
            log.warning("Retention failed in %r: %s", space_id, error)
