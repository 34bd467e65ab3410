"""The endpoints that recall from several spaces at once."""

from typing import Any

from hitherto.api.calls import Call
from hitherto.api.endpoints import Endpoint
from hitherto.service.joint import joint_routes
from hitherto.service.routes import Route
from hitherto.space.spaces import Spaces, distinct_ids


def _endpoint(name: str, route: Route) -> Endpoint:
    def perform(call: Call, spaces: list[str], **arguments: Any) -> Any:
        # The key is checked against every space before any is read.
        allowed = Spaces([call.open(space_id) for space_id in distinct_ids(spaces)])
        return getattr(allowed, name)(**arguments)

    return Endpoint(route, perform, "Read", "read")


endpoints = [_endpoint(name, route) for name, route in joint_routes().items()]
