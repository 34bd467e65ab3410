"""BM25 over FTS5's word lists.

FTS5's own `bm25()` counts rows that the search may not see, gives a word no weight once half of
the rows have it, and cannot score a session. So only the lists are read from it.
"""

import sqlite3
from typing import NamedTuple

import numpy as np

from hitherto.search.columns import Ints, Mask, Scores

# Both are low, as suits short texts: having a word matters far more than repeating it.
_SATURATION = 0.5
_LENGTH_MATTERS = 0.3
_WORTH_KEEPING = 200


class Postings(NamedTuple):
    """The texts that hold a word, in order, and how often each does."""

    texts: Ints
    counts: Ints

    def grouped(self, groups: Ints) -> "Postings":
        """The same for groups of texts. A text whose group is negative is left out."""
        its = groups[self.texts]
        counts = np.bincount(its[its >= 0], self.counts[its >= 0]).astype(np.int64)
        return Postings(np.flatnonzero(counts), counts[counts > 0])


class Match(NamedTuple):
    """What one word adds to the score of each text that holds it."""

    texts: Ints
    scores: Scores


class WordLists:
    """Reads the lists of the first `count` passages, and keeps the long ones."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._kept: dict[str, Postings] = {}

    def read(self, db: sqlite3.Connection, term: str, seen: Mask) -> Postings:
        if (postings := self._kept.get(term)) is None:
            sql = "SELECT group_concat(doc) FROM occurrences WHERE term = ?"
            found = np.fromstring(db.execute(sql, (term,)).fetchone()[0] or "", np.int64, sep=",")
            postings = Postings(*np.unique(found[found < self.count], return_counts=True))
            if len(found) >= _WORTH_KEEPING:
                self._kept[term] = postings
        its = seen[postings.texts]
        return Postings(postings.texts[its], postings.counts[its])


def bm25(lists: list[Postings], lengths: Ints, seen: Mask) -> list[Match]:
    """In any space, these sum to 1 for a text of usual length that has each word once."""
    count = int(np.count_nonzero(seen))
    usual = max(float(lengths @ seen) / max(count, 1), 1)
    rarity = [np.log1p((count - len(p.texts) + 0.5) / (len(p.texts) + 0.5)) for p in lists]
    matches = []
    for (texts, counts), weight in zip(lists, rarity, strict=True):
        damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * lengths[texts] / usual)
        scores = weight / sum(rarity) * counts * (_SATURATION + 1) / (counts + damping)
        matches.append(Match(texts, scores.astype(np.float32)))
    return matches


def total(matches: list[Match], count: int) -> Scores:
    scores = np.zeros(count, np.float32)
    for texts, its in matches:
        scores[texts] += its
    return scores
