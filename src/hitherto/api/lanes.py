"""Threads for blocking work, shared out so that one slow space or model holds up no other."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, nullcontext
from contextvars import copy_context
from typing import Literal, TypeVar, get_args

from hitherto.errors import Unavailable
from hitherto.settings import Settings

Answer = TypeVar("Answer")
# `slow` is for whatever may wait on a model, or go through a whole space.
Lane = Literal["read", "write", "slow"]

_LONGEST_QUEUE = 1000
# Threads that take turns at the interpreter slow each other down, so quick reads go one by one.
_QUICK_READS = 1
_QUICK_SECONDS = 0.05


class Lanes:
    """Each lane has its own threads, and one space holds only a few of them at a time."""

    def __init__(self, settings: Settings) -> None:
        self._share = settings.space_threads
        self._pools = {
            lane: ThreadPoolExecutor(settings.server_threads, f"hitherto-{lane}")
            for lane in get_args(Lane)
        }
        # With PostgreSQL a read mostly waits, so it never queues for a turn.
        self._quick = asyncio.Semaphore(_LONGEST_QUEUE if settings.database_url else _QUICK_READS)
        self._turns: dict[tuple[Lane, str], asyncio.Semaphore] = {}
        self._callers: Counter[tuple[Lane, str]] = Counter()

    async def run(self, lane: Lane, owner: str, work: Callable[[], Answer]) -> Answer:
        """`owner` is the space's id, or for work outside any space, the key's."""
        queue = (lane, owner)
        if self._callers[queue] >= _LONGEST_QUEUE:
            raise Unavailable(f"{_LONGEST_QUEUE:,} requests already wait for this space.")
        if queue not in self._turns:
            self._turns[queue] = asyncio.Semaphore(self._share)
        self._callers[queue] += 1
        try:
            async with self._turns[queue], self._paced() if lane == "read" else nullcontext():
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._pools[lane], copy_context().run, work)
        finally:
            self._callers[queue] -= 1
            if not self._callers[queue]:
                del self._callers[queue], self._turns[queue]

    @asynccontextmanager
    async def _paced(self) -> AsyncIterator[None]:
        """A read that turns out not to be quick gives up its place, and goes on."""
        await self._quick.acquire()
        with ExitStack() as place:
            place.callback(self._quick.release)
            place.callback(
                asyncio.get_running_loop().call_later(_QUICK_SECONDS, place.close).cancel
            )
            yield

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
