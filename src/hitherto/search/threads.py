"""Which message follows which, and in what session."""

import numpy as np

from hitherto.search.columns import Ints, Scores, Table
from hitherto.timeline.bounds import DAY

# A conversation that is silent for this long has begun a new session.
_SESSION_GAP = DAY // 4
# How much of a word counts for the message this many turns later. Replies lean on what they follow.
_REACH = {1: 0.8, 2: 0.6, -1: 0.5, -2: 0.4}


class Threads:
    def __init__(self, messages: Table) -> None:
        count = len(messages)
        order = np.lexsort((messages["at"], messages["conversation"]))
        at, conversation = messages["at"][order], messages["conversation"][order]
        starts = np.ones(count, np.bool_)
        starts[1:] = (np.diff(conversation) != 0) | (np.diff(at) > _SESSION_GAP)
        self.sessions = int(starts.sum())
        self.session = np.empty(count, np.int64)
        self.session[order] = np.cumsum(starts) - 1
        # The row some turns on from each, or one past the last row if its session has none.
        self._beside: dict[int, Ints] = {}
        for turns in _REACH:
            places = np.arange(count) + turns
            other = order[np.clip(places, 0, count - 1)]
            exists = (places >= 0) & (places < count) & (self.session[other] == self.session[order])
            self._beside[turns] = np.empty(count, np.int64)
            self._beside[turns][order] = np.where(exists, other, count)

    def spread(self, rows: Ints, scores: Scores, *, fading: bool) -> Scores:
        """For each message, the best of the scores that the turns around it have."""
        found = np.zeros(len(self.session) + 1, np.float32)
        for turns, share in _REACH.items():
            np.maximum.at(found, self._beside[turns][rows], scores * share if fading else scores)
        return found[:-1]

    def of_previous(self, scores: Scores) -> Scores:
        return np.append(scores, np.float32(0))[self._beside[-1]]
