import pytest

from hitherto.graph.graph import Graph
from hitherto.settings import load_settings
from tests.support.versions import Versions


@pytest.fixture
def index(tmp_path):
    versions = Versions(tmp_path / "index.sqlite")
    versions.db.execute("PRAGMA synchronous = OFF")
    yield versions
    versions.db.close()


@pytest.fixture
def open_graph(tmp_path):
    graphs = []

    def open_graph(folder=tmp_path, **settings):
        graphs.append(Graph(folder, load_settings(**settings)))
        return graphs[-1]

    yield open_graph
    for graph in graphs:
        graph.close()
