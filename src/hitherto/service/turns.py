"""Work that goes through every space at intervals, and that one node does for all."""

import json
import time
from collections.abc import Iterator

from hitherto.space.database import Hitherto

# A node that dies in its turn is replaced after this long.
_LEASE_SECONDS = 300
_POLL_SECONDS = 60


class Turns:
    """The work must be safe to do twice. With no database, every turn is this process's."""

    def __init__(self, db: Hitherto, name: str, hours: float) -> None:
        self._db = db
        self._document = f"turns/{name}.json"
        self._interval = hours * 3600
        self._is_shared = db._deployment.database is not None
        self.wait_seconds = (
            min(self._interval, _POLL_SECONDS) if self._is_shared else self._interval
        )

    def spaces(self) -> Iterator[str]:
        """Every space, or none if it is not this node's turn. Only a whole turn counts as done."""
        if not self._is_shared:
            yield from self._db.space_ids()
        elif self._take():
            began = renewed = time.time()
            for space_id in self._db.space_ids():
                yield space_id
                if time.time() - renewed > _LEASE_SECONDS / 3:
                    renewed = time.time()
                    self._store(held_until=renewed + _LEASE_SECONDS)
            self._store(held_until=0, done_at=began)

    def _take(self) -> bool:
        is_taken = False

        def take(text: str | None) -> str:
            nonlocal is_taken
            now, turn = time.time(), json.loads(text or '{"held_until": 0, "done_at": 0}')
            if is_taken := now >= max(turn["held_until"], turn["done_at"] + self._interval):
                turn["held_until"] = now + _LEASE_SECONDS
            return json.dumps(turn)

        self._db._deployment.archive.update_document(self._document, take)
        return is_taken

    def _store(self, **times: float) -> None:
        self._db._deployment.archive.update_document(
            self._document, lambda text: json.dumps(json.loads(text or "{}") | times)
        )
