import pytest

from tests.support.mcp import in_process, over_http
from tests.support.server import shared_server
from tests.support.spaces import claim, open_db

TOOLS = {"fused:ana": "Vim", "fused:org": "Jira", "fused:rival": "Emacs"}
GIVEN = ["fused:ana", "fused:org"]


def fill(db):
    for space_id, tool in TOOLS.items():
        db.space(space_id).add_facts([claim("Ana", "uses", tool)])


def check_fused(agent):
    offered = [n for n, one in agent.tools().items() if "spaces" in one.input_schema["properties"]]
    assert offered == ["context", "search"]
    found = agent.call("search", query="Ana uses", kinds=["fact"], spaces=GIVEN)
    hits = found.structured_content["items"]
    assert {hit["space"]: hit["fact"]["object"] for hit in hits} == {s: TOOLS[s] for s in GIVEN}
    assert sorted(line.split()[0] for line in found.content[0].text.splitlines()[:2]) == [
        f"({space_id})" for space_id in GIVEN
    ]
    text = agent.text("context", query="What does Ana use?", spaces=GIVEN)
    assert all(word in text for word in ("Vim", "Jira", *GIVEN)) and "Emacs" not in text
    for tool in ("search", "context"):
        assert "Emacs" not in agent.refusal(tool, query="Ana", spaces=list(TOOLS))


def test_the_spaces_of_the_command_line_are_fused(tmp_path):
    with open_db(tmp_path) as db, in_process(db, GIVEN[0], read_spaces=GIVEN[1:]) as agent:
        fill(db)
        check_fused(agent)
        assert "Nothing found" in agent.text("search", query="zebra", spaces=GIVEN)
        for wrong in ([], "fused:org", [1]):
            assert "spaces" in agent.refusal("search", query="Ana", spaces=wrong)
        assert "not both" in agent.refusal("context", spaces=GIVEN, space=GIVEN[0])
        assert "cursor" in agent.refusal("search", query="Ana", spaces=GIVEN, cursor="1")
        assert "spaces" in agent.refusal("remember", note={"text": "Hi"}, spaces=GIVEN)


@pytest.fixture
def server(tmp_path_factory):
    return shared_server(tmp_path_factory)


def test_the_spaces_of_a_key_are_fused_unless_the_url_pins_one(server):
    fill(server.client())
    key = server.key("writer", GIVEN[:1], read_spaces=GIVEN[1:])
    with over_http(server, key) as agent:
        check_fused(agent)
    with over_http(server, key, "?space=fused:ana") as agent:
        assert "spaces" not in agent.tools()["search"].input_schema["properties"]
        assert "not given" in agent.refusal("search", query="Ana", spaces=GIVEN)
