"""Context for a prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from hitherto.errors import InvalidInput
from hitherto.index.messages import pending_count
from hitherto.recall.memory import Memory
from hitherto.space.base import operation
from hitherto.space.reading import Reading, When
from hitherto.space.searching import Searching
from hitherto.timeline.answers import Context
from hitherto.timeline.bounds import ALL_TIME

if TYPE_CHECKING:
    from hitherto.recall.context.items import Item

CONTEXT_TOKENS = 2000
_TOKENS_PER_ITEM = 15
_FEWEST_ITEMS, _MOST_ITEMS = 20, 2000


class Gathered(NamedTuple):
    items: "list[Item]"
    title: str
    pending: int
    notice: str | None


class Recalling(Searching):
    @operation("reader")
    def context(
        self,
        query: str | None = None,
        max_tokens: int = CONTEXT_TOKENS,
        *,
        where: Mapping[str, Any] | None = None,
        near: str | Sequence[str] | None = None,
        as_of: When = None,
        known_at: When = None,
    ) -> Context:
        """Text for a prompt, never over `max_tokens`: facts, changes, conflicts and quotes.

        With no query: a profile led by pinned notes, the latest summary and open follow-ups.
        """
        from hitherto.recall.context.packing import pack

        with self._read(as_of, known_at) as reading:
            found = self._gather(reading, query, max_tokens, where, near, is_named=False)
        packed = pack(found.items, found.title, max_tokens)
        return Context(
            **packed._asdict() | {"facts": [fact for _, fact in packed.facts]},
            pending=found.pending,
            notice=found.notice,
        )

    def _gather(
        self,
        reading: Reading,
        query: str | None,
        max_tokens: int,
        where: Mapping[str, Any] | None,
        near: str | Sequence[str] | None,
        is_named: bool,
    ) -> Gathered:
        from hitherto.recall.context.gathering import found_items, profile_items, title
        from hitherto.recall.context.items import ItemWriter

        if type(max_tokens) is not int or max_tokens < 0:
            raise InvalidInput(
                f"max_tokens: must be a whole number of 0 or more, not {max_tokens!r}"
            )
        most = min(_FEWEST_ITEMS + max_tokens // _TOKENS_PER_ITEM, _MOST_ITEMS)
        most, query = min(most, self._settings.max_items), "" if query is None else query
        hits = self._search(
            reading, query, most, ("fact", "message", "note"), where=where, near=near
        )
        if not reading.view.known:
            return Gathered([], "", hits.pending, None)
        memory = memory_of(reading)
        writer = ItemWriter(reading.view.ontology, self.id, is_named)
        if query.strip():
            ever = replace(reading, asked=ALL_TIME)
            hits += self._search(ever, query, most // 4 + 1, ("fact",), where=where, near=near)
            items = found_items(memory, writer, hits, where)
        else:
            items = profile_items(memory, writer, hits, where, most)
        return Gathered(list(items), title(memory), pending_count(reading.head), hits.notice)


def memory_of(reading: Reading) -> Memory:
    return Memory(reading.view, reading.graph, reading.asked, reading.store.settings)
