"""From a slot's senses to a step: the nearest in meaning of those that the entities have."""

from collections.abc import Iterator
from typing import NamedTuple

from hitherto.graph.lens import Direction
from hitherto.recall.ask.matching import Match
from hitherto.recall.ask.senses import LOOSE, OWN, Edge, Vocabulary, has_trait
from hitherto.recall.ask.walking import Walker
from hitherto.recall.ask.words import data, entries
from hitherto.timeline.answers import Hop, Step


class Choice(NamedTuple):
    steps: list[Step]
    match: Match
    edge: Edge | None
    is_event: bool
    # Whether the entities in hand have ever had such a fact.
    is_held: bool


class _Option(NamedTuple):
    hop: Hop
    match: Match
    rank: float


def choose(
    matches: list[Match], held: set[int] | None, vocabulary: Vocabulary, walker: Walker
) -> Choice | None:
    """None if the space has no predicate for any of the senses."""
    options = [option for match in matches for option in _options(match, vocabulary)]
    had = walker.hops_of(held)
    usable = [option for option in options if had & _ends(option.hop)]
    if not any(option.match.sense.nearness > LOOSE for option in usable):
        for match in matches:
            steps = _spelt_out(match, vocabulary)
            if steps and any(had & _ends(hop) for hop in steps[0].hops):
                return Choice(steps, match, None, False, True)
    if not options:
        return None
    top = max(option.rank for option in usable or options)
    best = [option for option in usable or options if option.rank == top]
    hops = list({(o.hop.predicate, o.hop.direction): o.hop for o in best}.values())
    match = best[0].match
    relations = [relation for hop in hops for relation in vocabulary.relations(hop.predicate)]
    said = [option.match.sense.relation for option in best]
    step = Step(
        hops=hops,
        transitive=all(_is(hop, "transitive", vocabulary) for hop in hops),
        lasting=all(has_trait(relation, "lasting") for relation in said)
        and any(vocabulary.ontology.predicate(hop.predicate).event for hop in hops),
    )
    is_event = any(has_trait(relation, "event") for relation in relations) or all(
        vocabulary.ontology.predicate(hop.predicate).event for hop in hops
    )
    edge = next(filter(None, (m.sense.edge for m in matches if _shares(m, hops))), None)
    is_own = match.sense.nearness == OWN and edge != "start"
    return Choice(
        [step], match, None if is_own else edge, is_event and not step.lasting, bool(usable)
    )


def _shares(match: Match, hops: list[Hop]) -> bool:
    return any(hop.predicate == match.sense.predicate for hop in hops)


def _is(hop: Hop, trait: str, vocabulary: Vocabulary) -> bool:
    return any(has_trait(relation, trait) for relation in vocabulary.relations(hop.predicate))


def _ends(hop: Hop) -> set[tuple[str, str]]:
    return {(hop.predicate, way) for way in ("out", "in") if hop.direction in (way, "both")}


def _options(match: Match, vocabulary: Vocabulary) -> Iterator[_Option]:
    sense = match.sense
    if sense.predicate is None:
        return
    hop = Hop(predicate=sense.predicate, direction="both")
    if vocabulary.ontology.predicate(sense.predicate).symmetric or _is(
        hop, "symmetric", vocabulary
    ):
        yield _Option(hop, match, sense.nearness)
        return
    # Words with no grammar ("Ana employer") are tried both ways, the likelier first.
    likely = not sense.phrase.is_noun if match.is_front is None else match.is_front
    for is_front in (likely, not likely)[: 1 + (match.is_front is None)]:
        way: Direction = "out" if is_front == sense.is_forward else "in"
        rank = sense.nearness - 0.5 * (is_front != likely)
        yield _Option(Hop(predicate=sense.predicate, direction=way), match, rank)


def _spelt_out(match: Match, vocabulary: Vocabulary) -> list[Step]:
    """A relation made of others: colleagues are the employees of one's employer."""
    relation = match.sense.relation or ""
    if match.sense.predicate or not has_trait(relation, "steps"):
        return []
    parts = [part.split() for part in entries(data("relations")[relation]["steps"])]
    is_mutual = parts[-1][0].startswith("-")
    is_forward = is_mutual or bool(match.is_front) == match.sense.is_forward
    steps: list[Step] = []
    for part in parts if is_forward else parts[::-1]:
        hops = [
            Hop(predicate=name, direction="out" if (way == is_forward) != (one[0] == "-") else "in")
            for one in part
            for name, way in vocabulary.members.get(one.lstrip("-"), {}).items()
        ]
        steps.append(Step(hops=hops, together=is_mutual and bool(steps)))
    return steps if all(step.hops for step in steps) else []
