"""MCP on standard input and output, for one client that starts this process."""

import asyncio
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from mcp.server.stdio import stdio_server

from hitherto.api.mcp.server import Profile, build_server
from hitherto.api.mcp.tools import Json, Reply, Tool
from hitherto.errors import Forbidden
from hitherto.service.watcher import Watcher
from hitherto.space.base import Role
from hitherto.space.database import Hitherto


@dataclass
class LocalCaller:
    db: Hitherto
    space_id: str
    read_spaces: Sequence[str] = ()
    read_only: bool = False

    @property
    def spaces(self) -> list[str]:
        others = [f"{one} (read only)" for one in self.read_spaces]
        return [f"{self.space_id} (the default)", *others] if others else []

    def allows(self, role: Role) -> bool:
        return role == "reader" or not self.read_only

    async def call(self, tool: Tool, space_id: str | None, arguments: Json) -> Reply:
        space_id = self.space_id if space_id is None else space_id
        self._check_given(space_id)
        if tool.role != "reader" and (self.read_only or space_id != self.space_id):
            raise Forbidden("This server may only read that space.")
        return await asyncio.to_thread(tool.call, self.db.space(space_id), arguments)

    async def call_jointly(self, tool: Tool, space_ids: list[str], arguments: Json) -> Reply:
        for space_id in space_ids:
            self._check_given(space_id)
        return await asyncio.to_thread(tool.call, self.db.spaces(space_ids), arguments)

    def _check_given(self, space_id: str) -> None:
        if space_id not in (self.space_id, *self.read_spaces):
            raise Forbidden("This server was not given that space.")


def serve_stdio(caller: LocalCaller, profile: Profile) -> None:
    """Serve until the client hangs up. Meanwhile, run jobs and take in edited files."""
    db = caller.db
    for space_id in (caller.space_id, *caller.read_spaces):
        db.space(space_id)
    watcher = Watcher(db, [caller.space_id])
    if not caller.read_only:
        db.start_workers(caller.space_id)
        watcher.start()

    def leave() -> NoReturn:
        # The thread that reads stdin cannot be interrupted, and would keep the process alive.
        try:
            watcher.stop()
            db.close()
        finally:
            os._exit(0)

    async def serve() -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            with suppress(NotImplementedError):  # Windows has no such signals.
                asyncio.get_running_loop().add_signal_handler(number, leave)
        server = build_server(profile, lambda context: caller)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    try:
        asyncio.run(serve())
    finally:
        watcher.stop()
