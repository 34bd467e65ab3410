import asyncio
import random
import runpy
from pathlib import Path

import pytest

pytest.importorskip("langgraph.graph", reason="needs the langgraph extra")

from langgraph.store.base import GetOp, InvalidNamespaceError, PutOp
from langgraph.store.memory import InMemoryStore

from hitherto.errors import InvalidInput
from hitherto.integrations.langgraph import HithertoStore

NAMESPACES = [
    ("a",),
    ("A",),
    ("ab",),
    ("a", "b"),
    ("a/b",),
    ("a%2Fb",),
    ("a", "b", "é "),
    ("1", "b"),
]
KEYS = ["k", "K", "b/k", "", " k", "1"]
EXTRAS = [None, True, 1, 1.0, "1", " x\r\n", [1, {"a": 2}], {"a": 2, "b": 3}, 2**70]
FILTERS = [None, {"n": 1}, {"n": {"$gt": 0, "$lte": "2"}}, {"n": {"$lt": 2}}, {"x": {"a": 2}}]
FILTERS += [{"x": {"$ne": None}}, {"x": (1, {"a": {"$gte": 2}})}, {"x": {"$eq": "1"}}, {"no": None}]


def shown(item):
    return item and repr((item.namespace, item.key, item.value))


def keys(items):
    return [item.key for item in items]


def test_it_answers_as_langgraphs_own_store(space):
    ours, theirs, pick = HithertoStore(space), InMemoryStore(), random.Random(1).choice
    found = 0
    for _ in range(60 if hasattr(space, "path") else 40):
        namespace, key = pick(NAMESPACES), pick(KEYS)
        value = {"x": pick(EXTRAS), "n": pick(range(4))}
        ops = [PutOp(namespace, key, pick([value, value, None])), GetOp(namespace, key)]
        assert list(map(shown, ours.batch(ops))) == list(map(shown, theirs.batch(ops)))
        assert shown(ours.get(namespace, key)) == shown(theirs.get(namespace, key))
        prefix = pick(NAMESPACES)[: pick(range(3))]
        wanted = {"filter": pick(FILTERS), "limit": 100, "query": pick([None, "x"])}
        expected = sorted(map(shown, theirs.search(prefix, **wanted)))
        assert sorted(map(shown, ours.search(prefix, **wanted))) == expected
        found += len(expected)
    assert found > 40

    # LangGraph's store also lists a namespace that was emptied, or only read.
    kept = InMemoryStore()
    kept.batch([PutOp(one.namespace, one.key, one.value) for one in theirs.search((), limit=100)])
    for _ in range(30):
        paths = [None, None, ("a",), ("*", "b"), ("b",), ("a", "*", "*")]
        asked = {"prefix": pick(paths), "suffix": pick(paths), "max_depth": pick([None, 1, 2])}
        asked |= {"limit": pick([2, 100]), "offset": pick([0, 0, 1])}
        assert ours.list_namespaces(**asked) == kept.list_namespaces(**asked)


def test_a_query_ranks_within_its_namespace_and_filter(space):
    store = HithertoStore(space)
    space.add_note("pizza")
    store.put(("ben",), "other", {"text": "pizza", "n": 1})
    store.put(("ana",), "seat", {"text": "window", "n": 1})
    store.put(("ana",), "hidden", {"text": "pizza", "n": 1}, index=False)
    store.put(("ana", "food"), "dinner", {"text": "likes pizzas", "n": 2})
    found = store.search(("ana",), query="pizza")
    assert keys(found) == ["dinner", "seat", "hidden"]
    assert found[0].score > 0 and found[2].score is None
    assert keys(store.search(("ana",), query="pizza", offset=1, limit=1)) == ["seat"]
    assert keys(store.search(("ana",), query="pizza", filter={"n": 1}, limit=1)) == ["seat"]


def test_a_filter_reaches_past_the_first_page_of_hits(local, monkeypatch):
    monkeypatch.setattr("hitherto.integrations.langgraph._HITS_AT_ONCE", 2)
    store = HithertoStore(local)
    for day in range(1, 8):
        store.put(("a",), str(day), {"text": "pizza", "on": f"2026-01-0{day}"})
    store.put(("a",), "undated", {"text": "pizza"})
    found = store.search(("a",), query="pizza", filter={"on": {"$gt": "2026-01-02"}})
    assert sorted(keys(found)) == list("34567") and all(item.score for item in found)


def test_earlier_items_stay_readable(space):
    store = HithertoStore(space)
    store.put(("a",), "k", {"drink": "tea"})
    first, head = store.get(("a",), "k"), space.log().commit
    store.put(("a",), "k", {"drink": "tea"})
    assert space.log().commit == head
    for drink in ("gin", "coffee"):
        asyncio.run(store.aput(("a",), "k", {"drink": drink}))
    last = asyncio.run(store.aget(("a",), "k"))
    assert last.created_at == first.created_at == first.updated_at < last.updated_at
    store.delete(("a",), "k")
    then = HithertoStore(space, known_at=f"commit:{head}")
    assert (store.list_namespaces(), then.list_namespaces()) == ([], [("a",)])
    assert then.get(("a",), "k") == first and then.search((), query="tea")[0].score
    with pytest.raises(InvalidInput, match="cannot be changed"):
        then.delete(("a",), "k")


@pytest.mark.parametrize(
    "bad",
    [
        PutOp(("a",), "k", {"x": object()}),
        PutOp(("a",), "k", {"x": float("nan")}),
        PutOp(("a",), "k", {}, ttl=5),
        PutOp(("a.b",), "k", {}),
    ],
)
def test_a_bad_put_stops_its_batch_before_any_write(local, bad):
    with pytest.raises((InvalidInput, InvalidNamespaceError)):
        HithertoStore(local).batch([PutOp(("a",), "good", {}), bad])
    assert not local.log()


def test_an_empty_value_is_an_item_and_an_unknown_operator_is_refused(local):
    store = HithertoStore(local)
    store.put(("a",), "k", {})
    assert store.get(("a",), "k").value == {}
    with pytest.raises(InvalidInput, match=r"\$in"):
        store.search((), filter={"n": {"$in": [1]}})


def test_the_example_runs_in_a_compiled_graph(monkeypatch, capsys):
    monkeypatch.setenv("LANGSMITH_TRACING_V2", "false")
    runpy.run_path(str(Path(__file__).parents[2] / "examples/langgraph_store.py"))
    assert "Now: Drinks coffee." in capsys.readouterr().out
