"""Every passage's times and ties, as columns in memory, so that a filter costs almost nothing."""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hitherto.index.view import View
from hitherto.search.database import last_entry
from hitherto.search.passages import ENTITY, FACT, MESSAGE, NOTE
from hitherto.timeline.bounds import DAY, FOREVER
from hitherto.timeline.names import name_key

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]

# A conversation that is silent for this long has begun a new session.
_SESSION_GAP = DAY // 4


class Table:
    """Columns of integers that grow at the end. Rows are in order of the first column."""

    def __init__(self, *names: str) -> None:
        self._names = {name: position for position, name in enumerate(names)}
        self._columns = np.zeros((len(names), 0), np.int64)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, name: str) -> Ints:
        column: Ints = self._columns[self._names[name], : self._count]
        return column

    def extend(self, rows: Sequence[Sequence[int]] | Ints) -> None:
        if not len(rows):
            return
        end = self._count + len(rows)
        if end > self._columns.shape[1]:
            self._columns = np.pad(
                self._columns[:, : self._count], ((0, 0), (0, len(rows) + end // 4))
            )
        self._columns[:, self._count : end] = np.array(rows, np.int64).T
        self._count = end

    def rows_of(self, entries: Sequence[int] | Ints) -> Ints:
        return np.searchsorted(self["entry"], entries)


class Threads:
    """Which message follows which, and the session of each."""

    def __init__(self, messages: Table) -> None:
        self.order = np.lexsort((messages["entry"], messages["at"], messages["conversation"]))
        at, conversation = messages["at"][self.order], messages["conversation"][self.order]
        starts = np.ones(len(at), np.bool_)
        starts[1:] = (np.diff(conversation) != 0) | (np.diff(at) > _SESSION_GAP)
        self.session = np.empty(len(at), np.int64)
        self.session[self.order] = np.cumsum(starts) - 1
        self.count = int(starts.sum())


class Catalog:
    """An item is a row of `facts`, `messages`, `notes` or `names`. A passage's `row` is its item."""

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self.passages = Table("entry", "part", "kind", "length", "digest", "row")
        self.facts = Table(
            "entry", "since", "until", "fact", "subject", "predicate", "object", "start", "end"
        )
        self.messages = Table("entry", "since", "at", "is_user", "conversation", "speaker", "id")
        self.notes = Table("entry")
        self.names = Table("entry", "since", "entity")
        self.tables = {
            FACT: self.facts,
            MESSAGE: self.messages,
            NOTE: self.notes,
            ENTITY: self.names,
        }
        # Each has a number from 1. A message with none has 0.
        self.conversations: dict[str, int] = {}
        self.speakers: dict[str, int] = {}
        self.speaker_ids: dict[str, int] = {}
        self.entry = 0
        self._commit = 0

    @cached_property
    def threads(self) -> Threads:
        return Threads(self.messages)

    def catch_up(self, db: sqlite3.Connection, head: View) -> None:
        if head.known <= self._commit:
            return
        self._load_items(head)
        rows = db.execute(
            "SELECT entry, part, kind, length, digest, 0 FROM passages "
            "WHERE id >= ? AND entry <= ? ORDER BY id",
            (len(self.passages), last_entry(head)),
        )
        added = np.array(rows.fetchall(), np.int64).reshape(-1, 6)
        for kind, table in self.tables.items():
            its = added[:, 2] == kind
            added[its, 5] = table.rows_of(added[its, 0])
        self.passages.extend(added)
        self.entry, self._commit = last_entry(head), head.known

    def _load_items(self, head: View) -> None:
        def new(columns: str, table: str) -> list[Any]:
            sql = f"SELECT entry{columns} FROM {table} WHERE entry > ? ORDER BY entry"
            return head.rows(sql, self.entry)

        if len(self.facts):
            sql = f"SELECT entry, until FROM versions WHERE until > ? AND until < {FOREVER}"
            closed = np.array(head.rows(sql, self._commit), np.int64).reshape(-1, 2)
            closed = closed[closed[:, 0] <= self.entry]
            self.facts["until"][self.facts.rows_of(closed[:, 0])] = closed[:, 1]
        ends = "subject, predicate, iif(is_value, 0, object), start_earliest, end_latest"
        self.facts.extend(new(f", since, until, fact, {ends}", "versions"))
        self.notes.extend(new("", "notes"))
        self.names.extend(new(", since, entity", "names"))
        if said := new(", since, at, role = 'user', conversation, speaker, speaker_id", "messages"):
            self.messages.extend([(*row[:4], *self._numbers(*row[4:])) for row in said])
            self.__dict__.pop("threads", None)

    def _numbers(self, conversation: str, speaker: str | None, id_: str | None) -> list[int]:
        given = (
            (self.conversations, conversation),
            (self.speakers, speaker and name_key(speaker)),
            (self.speaker_ids, id_),
        )
        return [known.setdefault(key, len(known) + 1) if key else 0 for known, key in given]
