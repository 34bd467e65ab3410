"""What Graphiti's REST server sends and receives, to and from our own models."""

from datetime import datetime
from typing import Any, Literal

from hitherto.timeline.bounds import BEGINNING, parse_bound, to_datetime
from hitherto.timeline.inputs import Input
from hitherto.timeline.results import Fact, Result, StoredMessage


class GraphitiMessage(Input):
    content: str
    role_type: Literal["user", "assistant", "system"]
    role: str | None
    uuid: str | None = None
    name: str = ""
    timestamp: datetime | None = None
    source_description: str = ""

    def as_message(self) -> dict[str, Any]:
        metadata = {"name": self.name, "source_description": self.source_description}
        return {
            "id": self.uuid or None,
            "text": self.content,
            "speaker": (self.role or "").strip() or None,
            "role": self.role_type,
            "at": self.timestamp,
            "metadata": {name: value for name, value in metadata.items() if value},
        }


class GraphitiDone(Result):
    message: str
    success: bool = True


class GraphitiFact(Result):
    uuid: str
    name: str
    fact: str
    valid_at: str | None
    invalid_at: str | None
    created_at: str
    expired_at: str | None
    source_node_uuid: str
    target_node_uuid: str | None
    episodes: list[str]


class GraphitiFacts(Result):
    facts: list[GraphitiFact]


class GraphitiNode(Result):
    uuid: str
    group_id: str
    name: str
    summary: str
    created_at: str
    labels: list[str] = ["Entity"]
    attributes: dict[str, str] = {}
    name_embedding: None = None


class GraphitiEpisode(Result):
    uuid: str
    name: str
    group_id: str
    created_at: str
    source_description: str
    content: str
    valid_at: str
    entity_edges: list[str]
    labels: list[str] = []
    source: str = "message"
    episode_metadata: None = None


def as_graphiti_fact(fact: Fact, zone: str) -> GraphitiFact:
    expired = fact.superseded_at or (fact.recorded_at if fact.status == "ended" else None)
    return GraphitiFact(
        uuid=fact.id,
        name=fact.predicate.upper(),
        fact=fact.text,
        valid_at=_instant(fact.valid_from, zone),
        invalid_at=_instant(fact.valid_to, zone),
        created_at=fact.recorded_at.isoformat(),
        expired_at=expired.isoformat() if expired else None,
        source_node_uuid=fact.subject_id,
        target_node_uuid=fact.object_id,
        episodes=list(dict.fromkeys(one.message_id for one in fact.sources if one.message_id)),
    )


def as_episode(
    message: StoredMessage, group_id: str, recorded_at: datetime, fact_ids: list[str]
) -> GraphitiEpisode:
    return GraphitiEpisode(
        uuid=message.id,
        name=str(message.metadata.get("name", "")),
        group_id=group_id,
        created_at=recorded_at.isoformat(),
        source_description=str(message.metadata.get("source_description", "")),
        content=f"{message.speaker or ''}({message.role}): {message.text}",
        valid_at=message.at.isoformat(),
        entity_edges=fact_ids,
    )


def _instant(text: str | None, zone: str) -> str | None:
    """Graphiti has no coarse times, so a month or a year becomes its first instant."""
    if text is None:
        return None
    bound, calendar = parse_bound(text, zone), parse_bound("0001..9999")
    moment = bound.latest if bound.earliest == BEGINNING else bound.earliest
    return to_datetime(min(max(moment, calendar.earliest), calendar.latest)).isoformat()
