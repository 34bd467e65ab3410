"""A LangGraph graph whose long-term store is a space. It needs no key."""

from tempfile import TemporaryDirectory
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from hitherto import Hitherto
from hitherto.integrations.langgraph import HithertoStore

PREFERENCES = ("users", "ana", "preferences")


class State(TypedDict, total=False):
    learnt: dict[str, str]
    question: str
    answer: str


def remember(state: State, runtime: Runtime):
    for topic, text in state.get("learnt", {}).items():
        runtime.store.put(PREFERENCES, topic, {"text": text})


def recall(state: State, runtime: Runtime):
    (best,) = runtime.store.search(PREFERENCES, query=state["question"], limit=1)
    return {"answer": best.value["text"]}


builder = StateGraph(State).add_sequence([remember, recall]).add_edge(START, "remember")

with TemporaryDirectory() as folder, Hitherto(folder) as db:
    space = db.space("assistant")
    graph = builder.compile(store=HithertoStore(space))
    asked = {"question": "What does she drink?"}

    graph.invoke(asked | {"learnt": {"seat": "Sits by the window", "cup": "Drinks tea"}})
    before = space.log().commit
    now = graph.invoke(asked | {"learnt": {"cup": "Drinks coffee"}})["answer"]

    earlier = builder.compile(store=HithertoStore(space, known_at=f"commit:{before}"))
    then = earlier.invoke(asked)["answer"]
    assert (now, then) == ("Drinks coffee", "Drinks tea")
    print(f"Now: {now}. At commit {before}: {then}.")
