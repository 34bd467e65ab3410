"""`Spaces` on a server."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from hitherto.client.wire import Exchange, operation
from hitherto.service.joint import joint_routes
from hitherto.space.spaces import Spaces, distinct_ids


class SpacesHandle:
    def __init__(self, client: Any, space_ids: Sequence[str]) -> None:
        self.ids = distinct_ids(space_ids)
        self._client = client

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.ids!r}>"


def exchanging(name: str) -> Callable[..., Exchange[Any]]:
    """The request for a method of `Spaces`, with that method's signature and docstring."""
    original = getattr(Spaces, name)
    signature = inspect.signature(original)

    def exchange(spaces: SpacesHandle, /, *args: Any, **kwargs: Any) -> Exchange[Any]:
        arguments = signature.bind(spaces, *args, **kwargs).arguments
        del arguments["self"]
        return operation(joint_routes()[name], "", {"spaces": spaces.ids, **arguments}, {})

    exchange.__name__, exchange.__doc__ = name, original.__doc__
    vars(exchange)["__signature__"] = signature
    return exchange
