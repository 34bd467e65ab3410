"""The graph at one time: its central entities, its communities, and a copy for networkx."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from hitherto.index.entities import describe, made_id
from hitherto.index.view import View
from hitherto.recall.memory import Memory
from hitherto.timeline.shapes import CentralEntity, Community

_EDGE_FIELDS = ("predicate", "text", "valid_from", "valid_to", "certain")


def build_central(view: View, ranked: Sequence[tuple[int, float]]) -> list[CentralEntity]:
    named = describe(view, (entity for entity, _ in ranked))
    return [CentralEntity(**named[entity]._asdict(), score=score) for entity, score in ranked]


def build_communities(view: View, groups: Sequence[list[int]], members: int) -> list[Community]:
    named = describe(view, (entity for group in groups for entity in group[:members]))
    return [
        Community(size=len(group), entities=[named[one].public() for one in group[:members]])
        for group in groups
    ]


def fill_networkx(graph: Any, memory: Memory) -> None:
    versions = memory.versions(memory.graph.facts(memory.lens()))
    links = [version for version in versions if not version.is_value]
    named = describe(memory.view, {v.subject for v in versions} | {v.object for v in links})
    nodes = _node_names(memory.view, {entity: one.name for entity, one in sorted(named.items())})
    for entity, node in nodes.items():
        one = named[entity]
        graph.add_node(node, id=one.id, name=one.name, type=one.type, values={})
    for version, fact in zip(versions, memory.facts(versions), strict=True):
        subject = nodes[version.subject]
        if version.is_value:
            graph.nodes[subject]["values"].setdefault(fact.predicate, []).append(fact.value)
        else:
            fields = {field: getattr(fact, field) for field in _EDGE_FIELDS}
            graph.add_edge(subject, nodes[version.object], key=fact.id, **fields)


def _node_names(view: View, names: dict[int, str]) -> dict[int, str]:
    """A name that several entities share is followed by each one's id."""
    counts = Counter(names.values())
    return {
        entity: name if counts[name] == 1 else f"{name} ({made_id(view, entity)})"
        for entity, name in names.items()
    }
