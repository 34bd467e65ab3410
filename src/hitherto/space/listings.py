"""Listing what a space holds besides facts."""

from collections.abc import Sequence

from hitherto.index.entities import all_entities, describe, similar_names, with_id, with_name
from hitherto.index.log import commit_numbers, log_entries
from hitherto.index.messages import (
    conversation_ids,
    describe_conversation,
    load_messages,
    message_entries,
)
from hitherto.index.notes import build_notes, note_versions
from hitherto.space.base import SpaceBase, operation
from hitherto.space.fact_reads import Where
from hitherto.space.reading import When
from hitherto.timeline.bounds import BEGINNING, Period
from hitherto.timeline.names import name_key
from hitherto.timeline.ontology import Ontology
from hitherto.timeline.results import Conversation, Entity, LogEntry, Note, Page, StoredMessage


class Listings(SpaceBase):
    @operation("reader")
    def notes(
        self,
        key: str | None = None,
        about: str | None = None,
        kind: str | None = None,
        *,
        as_of: When = None,
        known_at: When = None,
        where: Where = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[Note]:
        """The notes as they stood at `as_of`. `as_of="all"` gives every version."""
        with self._read(as_of, known_at, cursor) as reading:
            versions = note_versions(
                reading.view,
                reading.asked,
                keys=None if key is None else [str(key)],
                about=None if about is None else reading.entity(about, "about") or 0,
                kind=kind,
                where=where,
            )
            return reading.page(versions, limit, lambda some: build_notes(reading.view, some))

    @operation("reader")
    def conversations(
        self,
        *,
        as_of: When = None,
        known_at: When = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[Conversation]:
        """The conversations, as far as they had got by the end of `as_of`."""
        with self._read("all" if as_of is None else as_of, known_at, cursor) as reading:
            view, said = reading.view, Period(BEGINNING, reading.asked.last)
            return reading.page(
                conversation_ids(view, said),
                limit,
                lambda some: [describe_conversation(view, one, said) for one in some],
            )

    @operation("reader")
    def messages(
        self,
        conversation: str | None = None,
        *,
        as_of: When = None,
        known_at: When = None,
        where: Where = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[StoredMessage]:
        """The messages said by the end of `as_of`, in order: of one conversation, or of all."""
        with self._read("all" if as_of is None else as_of, known_at, cursor) as reading:
            view, said = reading.view, Period(BEGINNING, reading.asked.last)
            entries = message_entries(view, conversation, said, where)
            return reading.page(entries, limit, lambda some: load_messages(view, some).values())

    @operation("reader")
    def entities(
        self,
        name: str | None = None,
        *,
        type: str | None = None,
        like: str | None = None,
        as_of: When = None,
        known_at: When = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[Entity]:
        """Entities: all, those with a `name`, alias or id, or those spelt `like` a name."""
        with self._read("all" if as_of is None else as_of, known_at, cursor) as reading:
            view = reading.view
            if name is not None:
                found = with_id(view, str(name)) or with_name(view, str(name))
            elif like is not None:
                found = [
                    e for close in similar_names(view, like, 10) for e in with_name(view, close)
                ]
            else:
                found = all_entities(view)
            found = list(dict.fromkeys(map(view.root, found)))
            if type is not None:
                named = describe(view, found)
                found = [e for e in found if name_key(named[e].type or "") == name_key(type)]

            def build(some: Sequence[int]) -> list[Entity]:
                named = describe(view, some)
                return [named[entity].public() for entity in some]

            return reading.page(found, limit, build)

    @operation("reader")
    def log(
        self,
        since: When = None,
        until: When = None,
        *,
        actor: str | None = None,
        on_behalf_of: str | None = None,
        as_of: When = None,
        known_at: When = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[LogEntry]:
        """The commits recorded from `since` to `until`, oldest first. Either may be `commit:N`."""
        with self._read("all" if as_of is None else as_of, known_at, cursor) as reading:
            after, last = reading.commits_between(since, until)
            view = reading.view.at(last)
            numbers = commit_numbers(view, after, reading.asked, actor, on_behalf_of)
            return reading.page(numbers, limit, lambda some: log_entries(view, some))

    @operation("reader")
    def ontology(self, *, as_of: When = None, known_at: When = None) -> Ontology:
        """The whole ontology in force, built-ins included. Only `known_at` changes the answer."""
        with self._read(as_of, known_at) as reading:
            return reading.view.ontology.model_copy(deep=True)

    def predicate_names(self) -> list[str]:
        """Every predicate that a claim has used, whether or not the ontology defines it."""
        with self._read() as reading:
            return sorted(reading.view.predicates().values())
