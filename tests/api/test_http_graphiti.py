import pytest

from tests.support.server import claim

ANA = {"role_type": "user", "role": "Ana", "timestamp": "2026-04-10T12:00:00Z"}


@pytest.fixture
def http(server, name):
    """A key for the groups `name` and `name-2`. The first holds one extracted message."""
    http = server.http_as(server.key("admin", [name, f"{name}-2"]))
    message = ANA | {"content": "I moved to Lisbon in March.", "uuid": "m1", "name": "hello"}
    answer = http.post("/graphiti/messages", json={"group_id": name, "messages": [message]})
    assert (answer.status_code, answer.json()["success"]) == (202, True)
    space = server.client().space(name)
    space.job(space.jobs()[0].id, wait=60)
    return http


def search(http, **more):
    answer = http.post("/graphiti/search", json={"query": "Lisbon", **more})
    return answer.raise_for_status().json()["facts"]


def test_facts_and_episodes_have_graphitis_shapes(server, http, name):
    server.client().space(f"other-{name}").add_facts([claim("Omar", "lives_in", "Lisbon")])
    (fact,) = search(http)
    assert {key: fact[key] for key in ("name", "fact", "valid_at", "invalid_at", "episodes")} == {
        "name": "LIVES_IN",
        "fact": "Ana lives in Lisbon",
        "valid_at": "2026-03-01T00:00:00+00:00",
        "invalid_at": None,
        "episodes": ["m1"],
    }
    assert search(http, group_ids=[f"{name}-2"]) == []
    assert http.get(f"/graphiti/entity-edge/{fact['uuid']}").json() == fact
    asked = {"group_id": name, "center_node_uuid": None, "messages": [ANA | {"content": "Lisbon?"}]}
    assert http.post("/graphiti/get-memory", json=asked).json() == {"facts": [fact]}
    (episode,) = http.get(f"/graphiti/episodes/{name}?last_n=5").json()
    assert episode["content"] == "Ana(user): I moved to Lisbon in March."
    assert (episode["name"], episode["entity_edges"]) == ("hello", [fact["uuid"]])
    assert server.http_as(None).get("/graphiti/healthcheck").json() == {"status": "healthy"}


def test_an_entity_node(server, http, name):
    node = {"uuid": "u-1", "group_id": name, "name": "Brio", "summary": "A firm."}
    answer = http.post("/graphiti/entity-node", json=node)
    assert answer.status_code == 201 and node.items() <= answer.json().items()
    assert [note.text for note in server.client().space(name).notes(about="u-1")] == ["A firm."]


def test_an_edge_is_retracted_only_within_the_keys_groups(server, http):
    edge = f"/graphiti/entity-edge/{search(http)[0]['uuid']}"
    stranger = server.http_as(server.key("admin", ["elsewhere"]))
    assert stranger.get(edge).status_code == stranger.delete(edge).status_code == 404
    assert http.delete(edge).json()["success"]
    assert (search(http), http.get(edge).status_code) == ([], 404)


def test_an_episode_is_erased_only_if_its_group_is_clear(server, http, name):
    server.client().space(f"{name}-2").add_messages([{"id": "m1", "text": "Hello."}])
    assert http.delete("/graphiti/episode/m1").status_code == 409
    assert http.delete(f"/graphiti/episode/m1?group_id={name}").json()["success"]
    assert (search(http), http.get(f"/graphiti/episodes/{name}?last_n=5").json()) == ([], [])
    assert http.delete("/graphiti/episode/m9").status_code == 404


def test_clear_touches_only_the_keys_own_groups(server, name):
    own, other, only_read = (f"{name}-{word}" for word in ("own", "other", "read"))
    for space in (f"{own}1", f"{own}2", other, only_read):
        server.client().space(space).add_facts([claim()])
    http = server.http_as(server.key("admin", [f"{own}*"], read_spaces=[only_read]))
    assert all(http.delete(f"/graphiti/group/{own}1").json()["success"] for _ in "ab")
    assert server.client().space_ids(own) == [f"{own}2"]
    assert http.post("/graphiti/clear").json()["success"]
    assert server.client().space_ids(name) == [other, only_read]
