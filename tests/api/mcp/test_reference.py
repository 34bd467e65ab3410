import json
import os
import random
import shutil
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from hitherto import Hitherto
from tests.support.mcp import connected, in_process, over_stdio

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
ORIGINAL = CACHE / "hitherto/mcp-reference/node_modules/@modelcontextprotocol/server-memory"
GRAPH = "memory://knowledge-graph"


def entity(name, kind="person", *observations):
    return {"name": name, "entityType": kind, "observations": list(observations)}


def relation(source, kind, target):
    return {"from": source, "to": target, "relationType": kind}


def observe(name, *contents):
    return {"entityName": name, "contents": list(contents)}


def unobserve(name, *observations):
    return {"entityName": name, "observations": list(observations)}


AWKWARD_RELATIONS = [
    relation("Ana", "works_at", "Brio"),
    relation("Ana", "works_at", "Acme"),
    relation("ana", "Works At", "brio"),
    relation("Brio", "employs", "Ana"),
    relation("Ana", "knows", "Ben"),
    relation("Ben", "knows", "Ana"),
    relation("Ana", "knows", "Ana"),
    relation("Ana", "likes", "Tea"),
    relation("Ana", "dislikes", "Tea"),
    relation("Ana", "visited", "日本"),
    relation("Ana", "visited", "日本"),
    relation("Brio", "status", "Trading"),
    relation("Brio", "status", "Hiring"),
    relation("Ana", "married_to", "Ben"),
    relation("Ana", "married_to", "Cy"),
    relation(" Two  spaces", "is\nnear", "Nobody"),
]
SCRIPT = [
    ("read_graph", {}),
    ("create_relations", {"relations": [relation("BEN", "owns", "Kayak")]}),
    (
        "create_entities",
        {
            "entities": [
                entity("Ana", "person", "Likes tea", "Likes tea", 'Says "olá"\n日本'),
                entity("ana", "cat", "Likes tea"),
                entity("Brio", "company"),
                entity("Ben"),
                entity("Twin", "a", "first"),
                entity("Twin", "b", "second"),
                entity(" Two  spaces", "", ""),
            ]
        },
    ),
    ("create_entities", {"entities": [entity("Ana", "robot", "Ignored"), entity("Cy")]}),
    ("create_relations", {"relations": AWKWARD_RELATIONS}),
    ("create_relations", {"relations": [*AWKWARD_RELATIONS[:3], relation("Cy", "uses", "Vim")]}),
    ("add_observations", {"observations": [observe("Ana", "Likes tea", "Runs", "Runs")]}),
    ("add_observations", {"observations": [observe("Twin", "third"), observe("Twin", "third")]}),
    ("add_observations", {"observations": [observe("Ben", "Lost"), observe("BEN", "No one")]}),
    *(("search_nodes", {"query": query}) for query in ("", "TEA", "comp", "likes runs", "OLÁ")),
    ("open_nodes", {"names": ["Brio", "ana", "Nobody"]}),
    ("delete_observations", {"deletions": [unobserve("Ana", "Likes tea", "runs"), unobserve("X")]}),
    ("add_observations", {"observations": [observe("Ana", "Likes tea")]}),
    ("delete_relations", {"relations": [*AWKWARD_RELATIONS[::3], relation("A", "b", "C")]}),
    ("delete_relations", {"relations": AWKWARD_RELATIONS[1::3]}),
    ("create_relations", {"relations": AWKWARD_RELATIONS}),
    ("delete_entities", {"entityNames": ["Ana", "Twin", "Nobody", "BEN", "Unknown"]}),
    ("add_observations", {"observations": [observe("Ana", "Gone")]}),
    ("create_entities", {"entities": [entity("Ana", "founder", "Runs"), entity("Kayak", "boat")]}),
    ("create_relations", {"relations": AWKWARD_RELATIONS[:2]}),
]


def random_script(length):
    chance = random.Random(4)
    names = ["Ana", "ana", "Ben", "Brio"]
    kinds = ["works_at", "employs", "knows", "likes", "dislikes", "visited", "status", "married_to"]

    def some(make):
        return [make() for _ in range(chance.randint(1, 3))]

    def name():
        return chance.choice(names)

    def texts():
        return some(lambda: chance.choice(["x", "X", "y"]))

    def link():
        return relation(name(), chance.choice(kinds), name())

    steps = [
        lambda: ("create_entities", {"entities": some(lambda: entity(name(), name(), *texts()))}),
        lambda: ("add_observations", {"observations": some(lambda: observe(name(), *texts()))}),
        lambda: ("delete_observations", {"deletions": some(lambda: unobserve(name(), *texts()))}),
        lambda: ("delete_entities", {"entityNames": [name()]}),
        lambda: ("create_relations", {"relations": [link() for _ in range(8)]}),
        lambda: ("delete_relations", {"relations": [link() for _ in range(40)]}),
    ]
    return [chance.choice(steps)() for _ in range(length)]


def exported(space):
    (text,) = space.export("mcp-memory").files.values()
    return text


def outcome(agent, tool, arguments):
    result = agent.attempt(tool, **arguments)
    return result.is_error, result.content[0].text, result.structured_content


@pytest.fixture
def db(tmp_path):
    with Hitherto(tmp_path / "data", extractor="none") as db:
        yield db


@pytest.fixture
def original(tmp_path):
    if not ORIGINAL.is_dir() or not shutil.which("node"):
        pytest.skip("the npm reference server is not installed: scripts/install-reference-server")
    program = StdioServerParameters(
        command="node",
        args=[str(ORIGINAL / "dist/index.js")],
        env={"MEMORY_FILE_PATH": str(tmp_path / "memory.jsonl")},
    )
    with connected(Client(program, mode="legacy")) as agent:
        yield agent


def assert_same_results(ours, original, script):
    for step in script:
        assert outcome(ours, *step) == outcome(original, *step), step
        assert ours.data("read_graph") == original.data("read_graph"), step


def test_it_gives_the_npm_servers_tools_results_and_file(original, db, tmp_path):
    def shape(schema):
        fields = {name: shape(one) for name, one in schema.get("properties", {}).items()}
        items = schema.get("items") and shape(schema["items"])
        return schema["type"], fields, items, schema.get("required", [])

    def shapes(agent):
        tools = agent.tools().values()
        return [(one.name, shape(one.input_schema), shape(one.output_schema)) for one in tools]

    with over_stdio(db.settings.data, "--profile", "reference") as ours:
        assert shapes(ours) == shapes(original)
        assert_same_results(ours, original, SCRIPT)
        assert ours.resource(GRAPH) == original.resource(GRAPH)
    assert exported(db.space()) == (tmp_path / "memory.jsonl").read_text(encoding="utf-8")


def test_it_follows_the_npm_server_through_random_calls(original, db):
    with in_process(db, profile="reference") as ours:
        assert_same_results(ours, original, random_script(60))


def test_a_file_comes_back_as_it_was_imported(db, tmp_path):
    entities = [one for one in SCRIPT[2][1]["entities"] if one["entityType"]]
    rows = [{"type": "entity"} | one for one in entities]
    rows += [{"type": "relation"} | one for one in AWKWARD_RELATIONS]
    text = "\n".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows)
    (tmp_path / "memory.jsonl").write_text(text, encoding="utf-8")
    for _ in range(2):
        db.space().ingest(tmp_path / "memory.jsonl")
        assert exported(db.space()) == text
    with in_process(db, profile="reference") as agent:
        added = agent.data("add_observations", observations=[observe("ana", "Likes tea", "Purrs")])
    assert added["results"][0]["addedObservations"] == ["Purrs"]


def test_observations_are_notes_and_a_delete_keeps_history(db):
    space = db.space()
    with in_process(db, profile="reference") as agent:
        agent.call("create_entities", entities=[entity("Ana", "person", "Likes tea")])
        agent.call("create_relations", relations=[relation("Ana", "works_at", "Brio")])
        assert [(note.kind, note.text) for note in space.notes()] == [("observation", "Likes tea")]
        assert space.entities("Ana")[0].type == "person"
        agent.call("delete_entities", entityNames=["Ana"])
        assert agent.data("read_graph") == {"entities": [], "relations": []}
    assert space.facts() == space.notes(kind="observation") == []
    assert [fact.object for fact in space.facts(known_at="commit:2")] == ["Brio"]
    assert [fact.status for fact in space.facts(as_of="all")] == ["ended"]
    assert [note.text for note in space.notes(known_at="commit:2")] == ["Likes tea"]


def test_it_shows_what_other_interfaces_write(db):
    space = db.space()
    with in_process(db, profile="reference") as agent:
        agent.call("create_relations", relations=[relation("Ana", "works_at", "Brio")])
        space.add_facts([{"subject": "Ana", "predicate": "works_at", "object": "Acme"}])
        space.add_note("Prefers mornings", about="Ana")
        assert agent.data("open_nodes", names=["Ana"]) == {
            "entities": [entity("Ana", "entity", "Prefers mornings")],
            "relations": [relation("Ana", "works_at", "Acme")],
        }
        agent.call("delete_relations", relations=[relation("Ana", "works_at", "Acme")])
    assert space.facts() == []


def test_a_masked_secret_is_still_one_observation(db):
    said = observe("Ana", "Her key is sk-proj-" + "a1B2c3D4" * 6)
    with in_process(db, profile="reference") as agent:
        agent.call("create_entities", entities=[entity("Ana", "person", *said["contents"])])
        assert "a1B2" not in agent.text("read_graph")
        (result,) = agent.data("add_observations", observations=[said])["results"]
        assert result["addedObservations"] == []
        agent.call("delete_observations", deletions=[unobserve("Ana", *said["contents"])])
    assert db.space().notes() == []
