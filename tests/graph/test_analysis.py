import random

import networkx as nx
import numpy as np
import pytest

from hitherto.graph.analysis import central_entities, communities


def links_of(graph):
    return [(entry, a, 0, b) for entry, (a, b) in enumerate(graph.edges())]


def test_scores_are_pagerank():
    graph = nx.MultiGraph(nx.barabasi_albert_graph(60, 2, seed=1))
    graph.add_edges_from([(0, 1), (1, 0), (70, 71)])
    values, vectors = np.linalg.eig(nx.google_matrix(graph).T)
    stationary = vectors[:, values.real.argmax()].real
    expected = dict(zip(graph, stationary / stationary.sum(), strict=True))
    ranked = central_entities(links_of(graph))
    assert dict(ranked) == pytest.approx(expected)
    assert ranked[0][0] == max(expected, key=expected.get)
    assert central_entities(links_of(graph), 3) == ranked[:3]


def test_communities_are_the_cliques():
    groups = communities(links_of(nx.ring_of_cliques(4, 5)))
    assert [sorted(group) for group in groups] == [list(range(n, n + 5)) for n in (0, 5, 10, 15)]


@pytest.mark.parametrize("analyse", [central_entities, communities])
def test_order_does_not_matter_and_nothing_gives_nothing(analyse):
    links = links_of(nx.gnm_random_graph(80, 200, seed=2))
    assert analyse(random.Random(3).sample(links, len(links))) == analyse(links)
    assert analyse([]) == analyse([(1, 5, 0, 5)]) == []


def test_a_large_graph_is_grouped_about_as_well_as_by_networkx_alone():
    graph = nx.powerlaw_cluster_graph(1200, 2, 0.6, seed=4)
    theirs = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert nx.community.modularity(graph, communities(links_of(graph))) > 0.97 * theirs
