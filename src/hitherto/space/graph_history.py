"""The read behind a time slider."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitherto.errors import InvalidInput, LimitExceeded
from hitherto.index.view import View
from hitherto.space.base import SpaceBase, operation
from hitherto.space.reading import When, listed
from hitherto.timeline.graph_history import GraphHistory

if TYPE_CHECKING:
    from hitherto.graph.excerpt import Excerpt

_MOST_ENTITIES = 2000
# Ranking reads every link, and someone who explores asks again at each click. It holds no text.
_last_ranked: "tuple[object, Excerpt] | None" = None


class GraphHistories(SpaceBase):
    @operation("reader")
    def graph_history(
        self,
        entities: Sequence[str] = (),
        *,
        around: Sequence[str] = (),
        central: int = 80,
        neighbors: int = 30,
        known_at: When = None,
    ) -> GraphHistory:
        """Every version of the facts among some entities, to redraw them at any two times.

        It takes `central` entities from the middle of the graph, those in `entities`, and those in
        `around`, each with its most central `neighbors`.
        """
        from hitherto.index import graph_history as index

        entities, around = listed(entities), listed(around)
        _check_size(central, neighbors, len(entities), len(around))
        with self._read(None, known_at) as reading:
            view, most = reading.view, self._settings.max_items
            named = [reading.entity(one, "entities") for one in entities]
            opened = [reading.entity(one, "around") for one in around]
            excerpt = _excerpt_of(view)
            chosen = [*excerpt.central(central), *filter(None, named + opened)]
            for entity in filter(None, opened):
                chosen += excerpt.beside(entity, neighbors)
            degrees = {entity: excerpt.degree(entity) for entity in chosen}
            found = index.versions_among(view, degrees, most + 1)
            return index.build_history(
                view, degrees, found[:most], named + opened, len(excerpt), len(found) > most
            )


def _excerpt_of(view: View) -> "Excerpt":
    from hitherto.graph.excerpt import Excerpt
    from hitherto.index.graph_history import links_ever, subjects_ever

    global _last_ranked
    state, ranked = (view.space.get("uuid"), view.epoch, view.known), _last_ranked
    if ranked is None or ranked[0] != state:
        ranked = _last_ranked = state, Excerpt(links_ever(view), subjects_ever(view))
    return ranked[1]


def _check_size(central: int, neighbors: int, entities: int, around: int) -> None:
    for argument, count in (("central", central), ("neighbors", neighbors)):
        if not isinstance(count, int) or count < 0:
            raise InvalidInput(f"{argument}: must be a whole number of 0 or more, not {count!r}")
    if (size := central + entities + around * (neighbors + 1)) > _MOST_ENTITIES:
        raise LimitExceeded(f"That may be {size:,} entities; the limit is {_MOST_ENTITIES:,}")
