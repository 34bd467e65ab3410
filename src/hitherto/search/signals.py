"""The reasons to rank an item. Its score is their sum."""

import sqlite3

import numpy as np

from hitherto.index.entities import named_in
from hitherto.llm.embeddings import Floats
from hitherto.search.catalog import Catalog, Ints, Mask, Scores
from hitherto.search.matching import bm25, read_postings
from hitherto.search.passages import ENTITY, FACT, MESSAGE, NOTE
from hitherto.search.request import Request
from hitherto.search.scope import Scope
from hitherto.search.vectors import Vectors
from hitherto.search.words import query_terms

Parts = dict[str, Scores]

WEIGHTS = {"words": 0.5, "meaning": 0.5, "graph": 0.15, "near": 0.2}
# Unrelated texts have cosines up to about this.
_CHANCE_LIKENESS = 0.25
_SECOND_HOP = 0.4
_BEST_BY_WORDS = 512


class Signals:
    def __init__(self, catalog: Catalog, request: Request) -> None:
        self.catalog, self.request = catalog, request
        self.scope = Scope(catalog, request)
        passages = catalog.passages
        self._of_kind = {kind: np.flatnonzero(passages["kind"] == kind) for kind in catalog.tables}
        self._rows = {kind: passages["row"][its] for kind, its in self._of_kind.items()}
        self.seen = np.zeros(len(passages), np.bool_)
        for kind, its in self._of_kind.items():
            if self.scope.wanted[kind].any():
                items = self.scope.timely if kind == MESSAGE else self.scope.wanted
                self.seen[its] = items[kind][self._rows[kind]]
        self._words = self._meaning = np.zeros(len(passages), np.float32)

    def match_words(self, db: sqlite3.Connection) -> None:
        lists = [read_postings(db, term, self.seen) for term in query_terms(self.request.query)]
        self._words = bm25(lists, self.catalog.passages["length"], self.seen)

    def match_meaning(self, vectors: Vectors, query: Floats) -> None:
        self._meaning = vectors.likeness(query, self.seen, best(self._words, _BEST_BY_WORDS))

    def parts(self, kind: int) -> tuple[Parts, Mask]:
        """Each signal's part of each item's score, and which items bear on the query at all."""
        found = {"words": self._best(kind, self._words), "meaning": self._best(kind, self._meaning)}
        related = (found["words"] > 0) | (found["meaning"] > _CHANCE_LIKENESS)
        if kind != MESSAGE:
            named = [
                e for es in named_in(self.request.view, self.request.query).values() for e in es
            ]
            for name, entities in (("graph", named), ("near", list(self.request.near))):
                if entities:
                    found[name] = self._closeness(kind, entities)
                    related |= found[name] == 1
        return {name: WEIGHTS[name] * part for name, part in found.items()}, related

    def best_part(self, kind: int, row: int) -> int:
        """Which of an item's passages matched best."""
        first, end = np.searchsorted(self._rows[kind], [row, row + 1])
        its = self._of_kind[kind][first:end]
        return int(np.argmax(self._words[its] + self._meaning[its]))

    def _best(self, kind: int, by_passage: Scores) -> Scores:
        found = np.zeros(len(self.catalog.tables[kind]), np.float32)
        np.maximum.at(found, self._rows[kind], by_passage[self._of_kind[kind]])
        return found

    def _closeness(self, kind: int, entities: list[int]) -> Scores:
        facts, held = self.catalog.facts, self.scope.timely[FACT]
        close = np.zeros(self.catalog.entry + 1, np.float32)
        close[entities] = 1
        touching = held & (close[facts["subject"]] + close[facts["object"]] > 0)
        close[facts["subject"][touching]] = close[facts["object"][touching]] = _SECOND_HOP
        close[entities], close[0] = 1, 0
        if kind == ENTITY:
            return close[self.scope.entities]
        if kind == NOTE:
            found, links = np.zeros(len(self.catalog.notes), np.float32), self.scope.note_links
            np.maximum.at(found, links[:, 0], close[links[:, 1]])
            return found
        return np.maximum(close[facts["subject"]], close[facts["object"]])


def best(scores: Scores, count: int) -> Ints:
    """Where the highest positive scores are, highest first. Of equals, the latest comes first."""
    found = np.flatnonzero(scores > 0)
    if len(found) > count:
        found = found[scores[found] >= np.partition(scores[found], -count)[-count]]
    return found[np.lexsort((-found, -scores[found]))][:count]
