"""Every passage's times and ties, as columns in memory, so that a filter costs almost nothing."""

import sqlite3
from functools import cached_property
from typing import Any

import numpy as np

from hitherto.index.notes import note_versions
from hitherto.index.view import View
from hitherto.search.columns import Ints, Table
from hitherto.search.database import last_entry
from hitherto.search.matching import WordLists
from hitherto.search.passages import ENTITY, FACT, MESSAGE, NOTE
from hitherto.search.threads import Threads
from hitherto.timeline.bounds import BEGINNING, FOREVER
from hitherto.timeline.names import name_key

# Each table's columns, as they are read from the main index.
_FACT = {
    "since": "since",
    "until": "until",
    "fact": "fact",
    "subject": "subject",
    "predicate": "predicate",
    "object": "iif(is_value, 0, object)",
    "start": "start_earliest",
    "end": "end_latest",
}
_MESSAGE = {
    "since": "since",
    "at": "at",
    "is_user": "role = 'user'",
    "asks": "instr(text, '?') OR instr(text, '？')",
    "conversation": "conversation",
    "speaker": "speaker",
    "speaker_id": "speaker_id",
}
_NAME = {"since": "since", "entity": "entity"}


class Catalog:
    """An item is a row of `facts`, `messages`, `notes` or `names`, and has one or more passages."""

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self.passages = Table("entry", "kind", "length", "digest", "row")
        self.facts = Table("entry", *_FACT)
        self.messages = Table("entry", *_MESSAGE)
        self.notes = Table("entry", "since")
        self.names = Table("entry", *_NAME)
        self.items = {
            FACT: self.facts,
            MESSAGE: self.messages,
            NOTE: self.notes,
            ENTITY: self.names,
        }
        # Each kind's passages, with their items' rows.
        self.parts = {kind: Table("passage", "row") for kind in self.items}
        # Each has a number from 1. A message with none has 0.
        self.conversations: dict[str, int] = {}
        self.speakers: dict[str, int] = {}
        self.speaker_ids: dict[str, int] = {}
        self.words = WordLists(0)
        self.entry = 0
        self._commit = 0
        self._note_windows: dict[tuple[int, int], tuple[Ints, Ints]] = {}

    @cached_property
    def threads(self) -> Threads:
        return Threads(self.messages)

    def note_windows(self, view: View) -> tuple[Ints, Ints]:
        """Each note's (start, end) as `view` knows it, and each link as (note's row, entity)."""
        key = len(self.notes), int(np.searchsorted(self.notes["since"], view.known, "right"))
        if key not in self._note_windows:
            windows = np.full((len(self.notes), 2), BEGINNING)
            known = np.array([note[:3] for note in note_versions(view)], np.int64).reshape(-1, 3)
            windows[self.notes.rows_of(known[:, 0])] = known[:, 1:]
            links = np.array(view.rows("SELECT note, entity FROM note_links"), np.int64)
            links = links.reshape(-1, 2)
            links[:, 0] = self.notes.rows_of(links[:, 0])
            self._note_windows = {key: (windows, links)}
        return self._note_windows[key]

    def catch_up(self, db: sqlite3.Connection, head: View) -> None:
        if head.known <= self._commit:
            return
        self._close_versions(head)
        self._load_items(head)
        rows = db.execute(
            "SELECT entry, kind, length, digest, 0 FROM passages "
            "WHERE id >= ? AND entry <= ? ORDER BY id",
            (len(self.passages), last_entry(head)),
        )
        while some := rows.fetchmany(100_000):
            added = np.array(some, np.int64)
            for kind, table in self.items.items():
                its = np.flatnonzero(added[:, 1] == kind)
                added[its, 4] = table.rows_of(added[its, 0])
                self.parts[kind].extend(np.stack([its + len(self.passages), added[its, 4]], axis=1))
            self.passages.extend(added)
        if self.words.count < len(self.passages):
            self.words = WordLists(len(self.passages))
        self.entry, self._commit = last_entry(head), head.known

    def _close_versions(self, head: View) -> None:
        if len(self.facts):
            sql = f"SELECT entry, until FROM versions WHERE until > ? AND until < {FOREVER}"
            closed = np.array(head.rows(sql, self._commit), np.int64).reshape(-1, 2)
            closed = closed[closed[:, 0] <= self.entry]
            self.facts["until"][self.facts.rows_of(closed[:, 0])] = closed[:, 1]

    def _load_items(self, head: View) -> None:
        def new(table: str, columns: dict[str, str]) -> sqlite3.Cursor:
            listed = ", ".join(["entry", *columns.values()])
            sql = f"SELECT {listed} FROM {table} WHERE entry > ? ORDER BY entry"
            return head.db.execute(sql, (self.entry,))

        for table, rows in (
            (self.facts, new("versions", _FACT)),
            (self.notes, new("notes", {"since": "since"})),
            (self.names, new("names", _NAME)),
        ):
            while some := rows.fetchmany(100_000):
                table.extend(some)
        if said := [self._numbered(*row) for row in new("messages", _MESSAGE)]:
            self.messages.extend(said)
            self.__dict__.pop("threads", None)

    def _numbered(self, *row: Any) -> list[int]:
        *numbers, conversation, speaker, speaker_id = row
        named = (
            (self.conversations, conversation),
            (self.speakers, speaker and name_key(speaker)),
            (self.speaker_ids, speaker_id),
        )
        return numbers + [seen.setdefault(key, len(seen) + 1) if key else 0 for seen, key in named]
