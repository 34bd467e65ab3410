"""What `graph_history` returns: enough to redraw part of a graph at any pair of times."""

from datetime import datetime

from pydantic import Field

from hitherto.timeline.results import Entity, Result


class HistoryEntity(Entity):
    neighbors: int = Field(description="How many entities it has ever been linked to.")


class Span(Result):
    """A bound as it was said, and the first and last moment it may be, in ms since 1970."""

    said: str
    earliest: int
    latest: int


class HistoryVersion(Result):
    """One version of a fact.

    It was believed at the commits from `since` up to, but not including, `until`. It may have held
    in the milliseconds from A up to B if `start.earliest < B` and `end.latest > A`.
    """

    fact_id: str
    subject_id: str
    predicate: str
    object_id: str | None = Field(description="None when the object is a value.")
    object: str
    start: Span | None
    end: Span | None
    since: int
    until: int | None
    conflicts_with: list[str]


class HistoryCommit(Result):
    number: int
    recorded_at: datetime


class GraphHistory(Result):
    """Some entities, and every version of their values and of the facts among them."""

    entities: list[HistoryEntity]
    versions: list[HistoryVersion]
    commits: list[HistoryCommit] = Field(description="Those that added or superseded a version.")
    named: list[str | None] = Field(
        description="The id of each of `entities`, then of `around`. None if it is unknown."
    )
    phrases: dict[str, str] = Field(description="How each predicate reads in a sentence.")
    symmetric: list[str]
    entity_count: int = Field(description="How many entities of the whole space have had a fact.")
    truncated: bool = Field(description="Versions were left out, to stay within `max_items`.")
    time_zone: str
    commit: int
    now: datetime
