"""What the graph's shape says."""

from pydantic import Field

from hitherto.timeline.results import Entity, Result


class CentralEntity(Entity):
    score: float = Field(description="PageRank. The scores of all entities sum to 1.")


class Community(Result):
    """Entities that are linked more to each other than to the rest."""

    size: int
    entities: list[Entity] = Field(description="The best connected first, up to `members`.")
