"""The routes of `Spaces`: each takes its method's arguments, and `spaces`."""

from dataclasses import replace
from functools import cache

from hitherto.service.routes import REQUIRED, Argument, Route, describe
from hitherto.space.spaces import Spaces


@cache
def joint_routes() -> dict[str, Route]:
    """By the name of the method."""
    spaces = Argument("spaces", "spaces", "query", list[str], REQUIRED)
    routes = {}
    for name in ("search", "context"):
        route = describe(getattr(Spaces, name), "GET", f"/v1/{name}", "reader")
        arguments = {"spaces": spaces, **route.arguments}
        routes[name] = replace(route, name=f"{name}_spaces", arguments=arguments)
    return routes
