"""Temporal knowledge-graph memory with an auditable markdown record."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hitherto.errors import HithertoError

if TYPE_CHECKING:
    from hitherto.client.asynchronous import AsyncClient
    from hitherto.client.blocking import Client
    from hitherto.space.database import Hitherto
    from hitherto.space.space import Space
    from hitherto.timeline.inputs import Claim, Message
    from hitherto.timeline.ontology import Ontology
    from hitherto.timeline.results import Commit, Fact
    from hitherto.timeline.values import Money

__all__ = [
    "AsyncClient",
    "Claim",
    "Client",
    "Commit",
    "Fact",
    "Hitherto",
    "HithertoError",
    "Message",
    "Money",
    "Ontology",
    "Space",
]

# Loaded on first use, so that the command line starts quickly.
_HOMES = {
    "AsyncClient": "client.asynchronous",
    "Claim": "timeline.inputs",
    "Client": "client.blocking",
    "Commit": "timeline.results",
    "Fact": "timeline.results",
    "Hitherto": "space.database",
    "Message": "timeline.inputs",
    "Money": "timeline.values",
    "Ontology": "timeline.ontology",
    "Space": "space.space",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hitherto' has no attribute {name!r}")
    return getattr(import_module(f"hitherto.{_HOMES[name]}"), name)
