"""Columns of numbers in memory."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]


class Table:
    """Columns of integers that grow at the end."""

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
            more = end + end // 4 - self._columns.shape[1]
            self._columns = np.pad(self._columns, ((0, 0), (0, more)))
        self._columns[:, self._count : end] = np.array(rows, np.int64).T
        self._count = end

    def rows_of(self, entries: Sequence[int] | Ints) -> Ints:
        """Rows are in order of their `entry`."""
        return np.searchsorted(self["entry"], entries)


def best(scores: Scores, count: int) -> Ints:
    """Where the highest positive scores are, highest first. Of equals, the latest comes first."""
    found = np.flatnonzero(scores > 0)
    if len(found) > count:
        its = scores[found]
        # Sorting, unlike partitioning, stays quick when most scores are equal.
        least = np.sort(its)[-count]
        found = np.concatenate([found[its == least][-count:], found[its > least]])
    return found[np.lexsort((-found, -scores[found]))][:count]


def highest(count: int, rows: Ints, scores: Scores) -> Scores:
    """For each of `count` rows, the highest of the scores given for it, or 0."""
    found = np.zeros(count, np.float32)
    np.maximum.at(found, rows, scores)
    return found
