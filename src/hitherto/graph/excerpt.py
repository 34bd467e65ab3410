"""Choosing the part of a large graph to draw."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice, zip_longest

from hitherto.graph.analysis import Link, central_entities

# The most central entities are seldom linked to each other, so most room goes to what joins them.
_PLACES_PER_HUB = 8


class Excerpt:
    """
    >>> excerpt = Excerpt([(1, 1, 0, 8), (2, 2, 0, 8), (3, 3, 0, 8), (4, 3, 0, 9)])
    >>> excerpt.central(3), excerpt.beside(3, 1)
    ([8, 3, 1], [8])
    """

    def __init__(self, links: Iterable[Link], others: Iterable[int] = ()) -> None:
        """Those of `others` that have no link rank last."""
        links = list(links)
        ranked = dict.fromkeys(chain((entity for entity, _ in central_entities(links)), others))
        self._ranks = {entity: rank for rank, entity in enumerate(ranked)}
        neighbors = defaultdict(set)
        for _, subject, _, object_ in links:
            if subject != object_:
                neighbors[subject].add(object_)
                neighbors[object_].add(subject)
        self._neighbors = dict(neighbors)

    def __len__(self) -> int:
        return len(self._ranks)

    def degree(self, entity: int) -> int:
        return len(self._neighbors.get(entity, ()))

    def beside(self, entity: int, limit: int) -> list[int]:
        """Its most central neighbours."""
        return sorted(self._neighbors.get(entity, ()), key=self._ranks.__getitem__)[:limit]

    def central(self, limit: int) -> list[int]:
        """The hubs, then each hub's neighbours in turn, those that join several hubs first."""
        # Two entities that know only each other rank well, but are the middle of nothing.
        joining = (entity for entity in self._ranks if self.degree(entity) > 1)
        hubs = list(islice(joining, -(-limit // _PLACES_PER_HUB)))
        chosen = set(hubs)

        def order(entity: int) -> tuple[int, int]:
            return -len(self._neighbors[entity] & chosen), self._ranks[entity]

        turns = zip_longest(*(sorted(self._neighbors[hub], key=order)[:limit] for hub in hubs))
        spokes = (entity for turn in turns for entity in turn if entity is not None)
        return list(dict.fromkeys(chain(hubs, spokes, islice(self._ranks, limit))))[:limit]
