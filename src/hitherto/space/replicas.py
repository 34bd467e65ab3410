"""Looking after a node's replicas: erasures reach the idle ones, and all fit in the budget."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hitherto.errors import HithertoError, InvalidInput
from hitherto.record.postgres import PostgresArchive
from hitherto.record.replica_folders import Replica
from hitherto.space.replica_store import ReplicaStore

if TYPE_CHECKING:
    from hitherto.space.deployment import Deployment

log = logging.getLogger("hitherto")

_ASKED_AT_ONCE = 1000


class Replicas:
    """Every process has one, with a thread that makes a round at intervals."""

    def __init__(self, deployment: "Deployment", archive: PostgresArchive) -> None:
        if deployment.settings.git:
            raise InvalidInput(
                "HITHERTO_GIT cannot be used with HITHERTO_DATABASE_URL: "
                "a space's folder is then a copy, which may be removed at any time."
            )
        self._deployment = deployment
        self._settings = deployment.settings
        self._archive = archive
        self._folders = archive.replicas
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hitherto-replicas", daemon=True)
        self._thread.start()

    def open(self, space_id: str) -> ReplicaStore:
        return ReplicaStore(space_id, self._archive, self._settings)

    def erasure_mark(self, space_id: str) -> tuple[str, int] | None:
        """It changes when any node erases from the space, or deletes it."""
        return self._archive.erasure_marks([space_id]).get(space_id)

    def stop(self) -> None:
        """Waits for the replica in hand."""
        self._stopping.set()
        self._thread.join()

    def tidy(self) -> None:
        """One round."""
        found = list(self._folders.all())
        kept = []
        for start in range(0, len(found), _ASKED_AT_ONCE):
            kept += self._without_erased(found[start : start + _ASKED_AT_ONCE])
        self._fit_budget(kept)

    def _run(self) -> None:
        trouble = ""
        while not self._stopping.wait(self._settings.replica_check_seconds):
            try:
                self.tidy()
                trouble = ""
            except Exception as error:  # No caller to raise to, and the rounds must go on.
                if str(error) != trouble:
                    log.warning("The replicas cannot be checked for now: %s", error)
                trouble = str(error)

    def _without_erased(self, replicas: list[Replica]) -> list[Replica]:
        """Removing a copy is quicker than erasing from it, so only one in use is caught up."""
        current = self._archive.erasure_marks([replica.space_id for replica in replicas])
        kept = []
        for replica in replicas:
            first_hash, redactions = current.get(replica.space_id, ("", 0))
            is_behind = (first_hash, redactions) != (replica.first_hash, replica.redactions)
            if self._stopping.is_set() or (is_behind and self._evict(replica)):
                continue
            if is_behind or replica.scrubbed != redactions:
                self._catch_up(replica, redactions if first_hash == replica.first_hash else 0)
            kept.append(replica)
        return kept

    def _catch_up(self, replica: Replica, redactions: int) -> None:
        with _reported(replica), self._deployment.store(replica.space_id) as store:
            assert isinstance(store, ReplicaStore)
            store.refresh()
            self._folders.note(replica._replace(scrubbed=redactions))

    def _fit_budget(self, replicas: list[Replica]) -> None:
        """Those unused for longest go first. The latest stays, however large it is."""
        excess = sum(replica.size for replica in replicas) - self._settings.replica_bytes
        for replica in sorted(replicas, key=lambda one: one.used_at)[:-1]:
            if excess <= 0 or self._stopping.is_set():
                return
            if self._evict(replica):
                excess -= replica.size

    def _evict(self, replica: Replica) -> bool:
        with _reported(replica):
            self._deployment.close_if_idle(replica.space_id)
            return self._folders.evict(replica.space_id)
        return False


@contextmanager
def _reported(replica: Replica) -> Iterator[None]:
    """One replica's trouble must not keep an erasure from the others."""
    try:
        yield
    except (HithertoError, OSError, sqlite3.Error) as error:
        log.warning("The replica of %r is not up to date: %s", replica.space_id, error)
