"""One turn at a job: extract for a moment, then say what should become of it."""

import logging
import random
import time
from collections.abc import Callable

from hitherto.errors import ModelRefusedKey
from hitherto.space.committing import Author, Writer
from hitherto.space.deployment import Deployment
from hitherto.space.extraction import Extracting, chunk_of, runs_of
from hitherto.space.jobs.reports import cause_of, unextracted
from hitherto.space.jobs.tickets import Ticket, now
from hitherto.space.store import Store

log = logging.getLogger("hitherto")

# A long job makes way for other spaces after the chunk that passes this.
_TURN_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 60


class Turn:
    def __init__(
        self, deployment: Deployment, ticket: Ticket, is_stopping: Callable[[], bool]
    ) -> None:
        self._deployment = deployment
        self._ticket = ticket
        self._is_stopping = is_stopping
        self._texts: list[str] = []

    def take(self) -> Ticket | None:
        """The ticket as it should be stored now, or None if it is void."""
        if self._ticket.attempts >= self._deployment.settings.job_attempts:
            return self._ticket._replace(status="failed")
        try:
            with self._deployment.store(self._ticket.space) as store:
                return store.repairing(lambda: self._extract(store))
        except Exception as error:  # An extractor may be the caller's own, and raise anything.
            return self._failed(error)

    def _extract(self, store: Store) -> Ticket | None:
        deployment, extractor = self._deployment, self._deployment.extractor
        assert extractor is not None
        if not self._was_stored(store):
            return None
        with store.snapshot() as view:
            if not self._ticket.is_in(view):  # The space was deleted just now.
                return None
            left = unextracted(view, self._ticket.entries)
            stored = view.commit(self._ticket.stored_in)
        author = Author(stored.actor, stored.reason, stored.on_behalf_of)
        writer = Writer(store, deployment.defaults, deployment.clock, author)
        extracting = Extracting(writer, extractor, with_lists=False)
        deadline = time.monotonic() + _TURN_SECONDS
        for run in runs_of(store, extractor, left):
            if self._is_stopping() or (extracting.commits and time.monotonic() > deadline):
                return self._ticket._replace(status="pending", due=0)
            chunk = chunk_of(store, run)
            self._texts = [message.text for message in (*chunk.messages, *chunk.earlier)]
            self._texts += [fact.text for fact in chunk.facts]
            extracting.commit(run, extractor.extract(chunk))
            self._ticket = self._ticket._replace(attempts=0, error=None)
        return self._ticket._replace(status="done", due=now(), error=None)

    def _was_stored(self, store: Store) -> bool:
        with store.snapshot() as view:
            if self._ticket.is_in(view):
                return True
        # Its commit may be on its way to the disk, under the lock.
        with store.ledger.lock(), store.snapshot() as view:
            return self._ticket.is_in(view)

    def _failed(self, error: Exception) -> Ticket:
        settings, attempts = self._deployment.settings, self._ticket.attempts + 1
        is_last = attempts >= settings.job_attempts or isinstance(error, ModelRefusedKey)
        first, cause = settings.job_retry_seconds, cause_of(error, self._texts)
        seconds = min(first * 2 ** min(attempts - 1, 30), max(first, _LONGEST_WAIT_SECONDS))
        outcome = "has failed" if is_last else "will be tried again"
        log.warning("Job %s %s: %s", self._ticket.id, outcome, cause)
        return self._ticket._replace(
            status="failed" if is_last else "pending",
            attempts=attempts,
            due=now() + int(seconds * random.uniform(0.75, 1) * 1e6),
            error=cause,
        )
