"""What the service says about whole spaces. The server and the clients share these models."""

from typing import Any

from pydantic import Field

from hitherto.space.base import Role
from hitherto.timeline.results import Change, LogEntry, Result


class SpaceEntry(Result):
    id: str
    role: Role = Field(description="What the key may do in it.")


class DefaultOntology(Result):
    prefix: str
    mapping: dict[str, Any] | None


class CommitEvent(LogEntry):
    """One commit in the change feed."""

    changes: list[Change]
    more: bool = Field(description="Whether `changes` with `by=recorded` has more than these.")
