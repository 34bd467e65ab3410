"""What the graph's shape says, by networkx. The same links give the same answer, in any order."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

Link = tuple[int, int, int, int]

_DAMPING = 0.85
_TOLERANCE = 1e-10
_MOST_ROUNDS = 200


def central_entities(links: Iterable[Link], limit: int | None = None) -> list[tuple[int, float]]:
    """(entity, PageRank), the most central first. A fact counts for both ends; scores sum to 1.

    >>> [entity for entity, _ in central_entities([(1, 7, 0, 8), (2, 9, 0, 8)])]
    [8, 7, 9]
    """
    # networkx's own PageRank needs scipy, which is large and slow to import.
    import numpy as np

    pairs = _pairs(links)
    if not pairs:
        return []
    entities, ends = np.unique(np.array(list(pairs)).ravel(), return_inverse=True)
    near, far = ends, ends.reshape(-1, 2)[:, ::-1].ravel()
    weights = np.repeat(list(pairs.values()), 2)
    shares = weights / np.bincount(near, weights)[near]
    scores = np.full(len(entities), 1 / len(entities))
    for _ in range(_MOST_ROUNDS):
        before = scores
        scores = _DAMPING * np.bincount(far, before[near] * shares) + (1 - _DAMPING) / len(entities)
        if np.abs(scores - before).sum() < _TOLERANCE:
            break
    ranked = zip(entities.tolist(), scores.round(12).tolist(), strict=True)
    return sorted(ranked, key=lambda pair: (-pair[1], pair[0]))[:limit]


def communities(links: Iterable[Link]) -> list[list[int]]:
    """Louvain's groups, the largest first, each with its best-connected entities first.

    >>> communities([(1, 7, 0, 8), (2, 9, 0, 8), (3, 4, 0, 5)])
    [[8, 7, 9], [4, 5]]
    """
    import networkx as nx

    graph: Any = nx.Graph()
    graph.add_weighted_edges_from((*pair, facts) for pair, facts in _pairs(links).items())
    degrees = dict(graph.degree(weight="weight"))
    groups = [
        sorted(group, key=lambda entity: (-degrees[entity], entity))
        for group in nx.community.louvain_communities(graph, seed=0, threshold=1e-4)
    ]
    return sorted(groups, key=lambda group: (-len(group), min(group)))


def _pairs(links: Iterable[Link]) -> dict[tuple[int, int], int]:
    """How many facts join each two entities. A fact about one entity alone joins nothing."""
    pairs = Counter((a, b) if a < b else (b, a) for _, a, _, b in links if a != b)
    return dict(sorted(pairs.items()))
