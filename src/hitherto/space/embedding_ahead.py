"""Embedding what was written before a search asks for it."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hitherto.errors import HithertoError, ModelError
from hitherto.space.deferred import Deferred
from hitherto.space.pace import Pace

if TYPE_CHECKING:
    from hitherto.space.deployment import Deployment

log = logging.getLogger("hitherto")

_LAG_SECONDS = 1.0


def embedding_steps(deployment: "Deployment", space_id: str) -> Iterator[None]:
    """Index and embed all that is new. No lock or snapshot is held between two steps."""
    meaning = deployment.search_models.any_meaning()

    def step() -> int:
        with store.snapshot() as head:
            return store.searcher.embed_some(head, meaning) if head.known else 0

    while True:
        with deployment.store(space_id) as store:
            if not store.repairing(step):
                return
        yield


class EmbeddingAhead:
    """One background thread, which takes the spaces that were written to in turn."""

    def __init__(self, deployment: "Deployment") -> None:
        self._deployment = deployment
        self._due: dict[str, None] = {}
        self._is_stopped = False
        self._soon = Deferred(self._work, Pace(_LAG_SECONDS), "Search")

    def request(self, space_id: str) -> None:
        if self._deployment.settings.embed_in_background and not self._is_stopped:
            self._due[space_id] = None
            self._soon.request()

    def stop(self) -> None:
        """Wait for the batch in hand. What is left is embedded by the next search."""
        self._is_stopped = True
        self._soon.finish()

    def _work(self) -> None:
        while self._due and not self._is_stopped:
            space_id = next(iter(self._due.copy()))
            del self._due[space_id]
            try:
                for _ in embedding_steps(self._deployment, space_id):
                    if self._is_stopped or self._due:
                        self._due[space_id] = None
                        break
            except ModelError as error:
                self._deployment.search_models.words_only(error)
            except (HithertoError, OSError) as error:
                log.warning("The space %r could not be prepared for search: %s", space_id, error)
