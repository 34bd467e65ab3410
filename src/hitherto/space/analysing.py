"""The whole graph at one time."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitherto.graph.analysis import Link, central_entities, communities
from hitherto.recall.shape import as_networkx, build_central, build_communities
from hitherto.space.base import operation
from hitherto.space.fact_reads import FactReads
from hitherto.space.reading import Reading, When, check_count
from hitherto.timeline.results import Page
from hitherto.timeline.shapes import CentralEntity, Community

if TYPE_CHECKING:
    from networkx import MultiDiGraph


class Analysing(FactReads):
    @operation("reader")
    def central(
        self,
        limit: int = 20,
        *,
        predicates: Sequence[str] | None = None,
        as_of: When = None,
        known_at: When = None,
        cursor: str | None = None,
    ) -> Page[CentralEntity]:
        """The entities that the most leads to, by PageRank over the facts that held at `as_of`."""
        with self._read(as_of, known_at, cursor) as reading:
            ranked = central_entities(_links(reading, predicates))
            return reading.page(ranked, limit, lambda some: build_central(reading.view, some))

    @operation("reader")
    def communities(
        self,
        limit: int = 20,
        *,
        members: int = 100,
        predicates: Sequence[str] | None = None,
        as_of: When = None,
        known_at: When = None,
        cursor: str | None = None,
    ) -> Page[Community]:
        """Groups of closely linked entities at `as_of`, the largest first."""
        check_count("members", members)
        with self._read(as_of, known_at, cursor) as reading:
            groups, view = communities(_links(reading, predicates)), reading.view
            return reading.page(groups, limit, lambda some: build_communities(view, some, members))

    def to_networkx(self, *, as_of: When = None, known_at: When = None) -> "MultiDiGraph[str]":
        """The facts that may have held at `as_of`, as edges keyed by their ids.

        A node is an entity's name. Its facts with values are in its attribute `values`.
        """
        return as_networkx(self.facts(as_of=as_of, known_at=known_at))


def _links(reading: Reading, predicates: Sequence[str] | None) -> list[Link]:
    wanted = reading.predicates(predicates or None)
    links = reading.graph.links(reading.lens) if reading.view.known else []
    return [link for link in links if wanted is None or link[2] in wanted]
