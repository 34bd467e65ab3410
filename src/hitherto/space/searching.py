"""Searching facts, messages, notes and entities."""

from collections.abc import Mapping, Sequence
from typing import Any

from hitherto.errors import InvalidInput, LimitExceeded, ModelError
from hitherto.search.request import Request
from hitherto.space.base import SpaceBase, expected_failures, operation
from hitherto.space.embedding_ahead import embedding_steps
from hitherto.space.reading import Reading, When, check_choice, check_count, listed
from hitherto.timeline.bounds import FOREVER
from hitherto.timeline.hits import Hit, Kind
from hitherto.timeline.results import Page

KINDS: tuple[Kind, ...] = ("fact", "message", "note", "entity")
# The rest of a longer query is not read.
_QUERY_CHARACTERS = 4000


class Searching(SpaceBase):
    @operation("reader")
    def search(
        self,
        query: str,
        limit: int = 10,
        kinds: Sequence[Kind] | None = None,
        *,
        conversation: str | None = None,
        speaker: str | None = None,
        predicate: str | None = None,
        where: Mapping[str, Any] | None = None,
        near: str | Sequence[str] | None = None,
        as_of: When = None,
        known_at: When = None,
        explain: bool = False,
        cursor: str | None = None,
    ) -> Page[Hit]:
        """The facts, messages, notes and entities that best match a query, best first.

        Times and filters apply before the cut. `near` favours what is close to an entity.
        """
        with self._read(as_of, known_at, cursor) as reading:
            return self._search(
                reading,
                query,
                limit,
                kinds,
                conversation=conversation,
                speaker=speaker,
                predicate=predicate,
                where=where,
                near=near,
                explain=explain,
            )

    def prepare_search(self) -> None:
        """Index and embed all that is new, so that no search has to wait for it.

        Searches and writes go on meanwhile. Raises `ModelError` if the model cannot be used.
        """
        with expected_failures():
            for _ in embedding_steps(self._deployment, self.id):
                pass

    def _search(
        self,
        reading: Reading,
        query: str,
        limit: int = 10,
        kinds: Sequence[Kind] | None = None,
        *,
        conversation: str | None = None,
        speaker: str | None = None,
        predicate: str | None = None,
        where: Mapping[str, Any] | None = None,
        near: str | Sequence[str] | None = None,
        explain: bool = False,
    ) -> Page[Hit]:
        """`search`, inside a read that has begun."""
        _check(query, limit, self._settings.max_items)
        if not isinstance(where, Mapping | None):
            raise InvalidInput("where: must be a mapping of metadata")
        for kind in listed(kinds or ()):
            check_choice("kinds", kind, *KINDS)
        is_now = reading.asked == (reading.view.now, reading.view.now)
        request = Request(
            reading.head,
            reading.view,
            reading.asked,
            query.strip()[:_QUERY_CHARACTERS].encode(errors="replace").decode(),
            frozenset(listed(kinds or KINDS)),
            FOREVER if is_now else reading.asked.last,
            conversation,
            speaker,
            reading.predicates(predicate),
            where,
            tuple(filter(None, (reading.entity(name, "near") for name in listed(near or ())))),
        )
        if not reading.view.known or not (request.query or request.near):
            return reading.page([], limit, list)
        return self._ranked(reading, request, limit, explain)

    def _ranked(self, reading: Reading, request: Request, limit: int, explain: bool) -> Page[Hit]:
        from hitherto.search.hits import build_hits

        models, searcher = self._deployment.search_models, reading.store.searcher
        count = reading.offset + limit + 1
        notice = models.notice_for(request.query)
        try:
            meaning = None if notice else models.meaning(request.query)
            found = searcher.search(request, count, meaning)
        except ModelError as error:
            found, notice = searcher.search(request, count, None), models.words_only(error)
        page = reading.page(found, limit, lambda some: build_hits(request, some, self.id, explain))
        page.notice = notice
        return page


def _check(query: str, limit: int, most: int) -> None:
    if not isinstance(query, str):
        raise InvalidInput(f"query: must be text, not {type(query).__name__}")
    check_count("limit", 0 if limit is None else limit)
    if limit > most:
        raise LimitExceeded(f"limit is {limit}; the most is {most} (max_items)")
