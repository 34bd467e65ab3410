"""An endpoint for each operation of `Space`."""

from dataclasses import replace
from typing import Any

from hitherto.api.calls import Call
from hitherto.api.endpoints import Endpoint
from hitherto.api.lanes import Lane
from hitherto.service.routes import Route, space_routes
from hitherto.space.repeating import perform_once

# These may wait on a model, or go through a whole space.
_SLOW = {"ask", "audit", "communities", "doctor", "export", "reextract", "verify"}


def operation_endpoints() -> list[Endpoint]:
    return [_endpoint(route) for route in space_routes().values()]


def _endpoint(route: Route) -> Endpoint:
    can_defer = "wait" in route.arguments and route.arguments["wait"].default is True
    if can_defer:
        # In Python a call waits unless told not to. A request must ask to be kept waiting.
        wait = replace(route.arguments["wait"], default=False)
        route = replace(route, arguments={**route.arguments, "wait": wait})

    def perform(call: Call, **arguments: Any) -> Any:
        if can_defer and not arguments.setdefault("wait", False):
            call.status = 202
        once = call.once(arguments) if route.method == "POST" else None
        if once is None or arguments.get("dry_run"):
            return getattr(call.space, route.name)(**arguments)
        return perform_once(call.space, once, route.name, arguments)

    lane: Lane = "read" if route.role == "reader" else "write"
    if route.name in _SLOW or route.role == "admin":
        lane = "slow"
    tag = "Read" if route.role == "reader" else "Write"
    return Endpoint(route, perform, tag, lane, (200, 202) if can_defer else (200,))
