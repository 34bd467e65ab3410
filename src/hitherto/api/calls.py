"""What a route's function is given."""

import asyncio
import hmac
import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from pydantic_core import to_jsonable_python
from starlette.requests import Request

from hitherto.api.lanes import Answer, Lane, Lanes
from hitherto.api.observing import Metrics
from hitherto.errors import InvalidInput
from hitherto.service.access import Key
from hitherto.service.gate import Gate, bearer_secret
from hitherto.space.base import Role
from hitherto.space.database import Hitherto
from hitherto.space.once import Once
from hitherto.space.space import Space

LONGEST_IDEMPOTENCY_KEY = 255


class Service:
    """What all requests share. It is `app.state.service`."""

    def __init__(self, db: Hitherto) -> None:
        self.db = db
        self.settings = db.settings
        self.gate = Gate(db)
        self.lanes = Lanes(db.settings)
        self.metrics = Metrics()
        self.stopping = threading.Event()
        self._writes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    async def with_keys(self, work: Callable[[], Answer]) -> Answer:
        """Reading a key from a local file takes less time than handing it to a thread."""
        return await asyncio.to_thread(work) if self.settings.database_url else work()

    def next_write(self, space_id: str) -> asyncio.Event:
        """Set when a request to this server next writes to the space."""
        return self._writes.setdefault(space_id, asyncio.Event())

    def announce_write(self, space_id: str) -> None:
        if event := self._writes.pop(space_id, None):
            event.set()


@dataclass
class Call:
    """One request whose key has passed."""

    service: Service
    request: Request
    key: Key
    role: Role
    # The status of a successful answer. A function may change it.
    status: int = 200
    body: bytes = field(default=b"", repr=False)

    @property
    def space(self) -> Space:
        """The space in the route's path."""
        return self.open(self.request.path_params["space"])

    def open(self, space_id: str) -> Space:
        """A space in which the key has the route's role."""
        return self.service.gate.authorize(self.key, self.role, space_id)

    def space_ids(self, prefix: str = "") -> list[str]:
        return self.service.gate.space_ids(self.key, self.role, prefix)

    def once(self, arguments: Mapping[str, Any]) -> Once | None:
        """The request's `Idempotency-Key`, which counts only for this API key."""
        given = self.request.headers.get("idempotency-key")
        if given is None:
            return None
        if not 0 < len(given) <= LONGEST_IDEMPOTENCY_KEY:
            raise InvalidInput(f"Idempotency-Key: give 1 to {LONGEST_IDEMPOTENCY_KEY} characters")
        secret = bearer_secret(self.request.headers["authorization"]).encode()

        def digest(*parts: object) -> str:
            text = json.dumps([given, *parts], sort_keys=True)
            return hmac.new(secret, text.encode(), "sha256").hexdigest()[:32]

        return Once(digest(), digest(self.request.scope["path"], to_jsonable_python(arguments)))

    async def run(self, lane: Lane, work: Callable[[], Answer]) -> Answer:
        owner = self.request.path_params.get("space") or f"/{self.key.id}"
        return await self.service.lanes.run(lane, owner, work)
