"""Threads for blocking work, shared out so that one slow space or model holds up no other."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Literal, TypeVar, get_args

from hitherto.errors import Unavailable
from hitherto.settings import Settings

Answer = TypeVar("Answer")
# `slow` is for whatever may wait on a model, or go through a whole space.
Lane = Literal["read", "write", "slow"]

_LONGEST_QUEUE = 1000


class Lanes:
    """Each lane has its own threads, and one space holds only a few of them at a time."""

    def __init__(self, settings: Settings) -> None:
        self._share = settings.space_threads
        self._pools = {
            lane: ThreadPoolExecutor(settings.server_threads, f"hitherto-{lane}")
            for lane in get_args(Lane)
        }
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
            async with self._turns[queue]:
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._pools[lane], copy_context().run, work)
        finally:
            self._callers[queue] -= 1
            if not self._callers[queue]:
                del self._callers[queue], self._turns[queue]

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
