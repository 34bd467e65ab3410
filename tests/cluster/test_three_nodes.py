"""Three `hitherto serve` processes and a real PostgreSQL. Each test takes its own space."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hitherto.api.app import route_table
from tests.support import model_server
from tests.support.erasing import traces
from tests.support.jobs import until
from tests.support.postgres import shared_server
from tests.support.server import Server, claim, space_url

HELD = "This one is held."


class Model(model_server.ModelServer):
    """Finds one liking in each message. Its first call about `HELD` waits to be let go."""

    def __init__(self):
        super().__init__(self._answer)
        self.arm()

    def arm(self):
        self.is_holding, self.may_go = threading.Event(), threading.Event()

    def _answer(self, request):
        if any(HELD in turn.text for turn in request.turns) and not self.is_holding.is_set():
            headers = {name.lower(): value for name, value in request.headers.items()}
            self.held_key = headers["authorization"].removeprefix("Bearer ")
            self.is_holding.set()
            self.may_go.wait(300)
        found = [model_server.claim(t, "likes", t.text.split()[2]) for t in request.turns]
        return model_server.NOTHING | {"claims": found}


@pytest.fixture(scope="module")
def model():
    with Model() as server:
        yield server
        server.may_go.set()


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, model):
    shared_server().start()
    settings = {
        "database_url": shared_server().new_database(),
        "extractor": "llm",
        "chunk_tokens": 50,
        "replica_check_seconds": 0.3,
        "job_retry_seconds": 0.05,
        **model.settings,
    }
    # By its key, the model tells which node is calling.
    keys = ({"openai_api_key": f"node-{number}"} for number in range(3))
    servers = [Server(tmp_path_factory.mktemp("node"), **settings | key) for key in keys]
    try:
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(Server.start, servers))
        yield servers
    finally:
        for server in servers:
            if server.process:
                server.kill()


def space_on(server, space_id):
    return server.client().space(space_id)


def start_held_job(server, model, space_id):
    model.arm()
    padding = "And there is a good deal more to say about it than that."
    texts = [f"I like thing{n} a lot. {HELD if n == 2 else ''} {padding}" for n in range(5)]
    messages = [{"id": f"m{n}", "speaker": "Ana", "text": t} for n, t in enumerate(texts)]
    job_id = space_on(server, space_id).add_messages(messages, wait=False).job_id
    assert model.is_holding.wait(120)
    return job_id


def assert_extracted_once(server, space_id, job_id):
    space = space_on(server, space_id)
    job = space.job(job_id, wait=120)
    assert (job.status, job.claims) == ("done", 5)
    found = sorted((fact.object, fact.source_count) for fact in space.facts())
    assert found == [(f"thing{n}", 1) for n in range(5)]
    assert space.verify().ok


def test_concurrent_writes_through_all_nodes_give_one_chain(nodes):
    def write(writer):
        space = space_on(nodes[writer % 3], "chain")
        return [space.add_facts([claim("Ana", "likes", f"{writer}-{n}")]).number for n in range(8)]

    with ThreadPoolExecutor(6) as pool:
        numbers = [number for some in pool.map(write, range(6)) for number in some]
    assert sorted(numbers) == list(range(1, 49))
    reports = [space_on(server, "chain").verify() for server in nodes]
    assert {(one.ok, one.commit, one.head) for one in reports} == {(True, 48, reports[0].head)}
    assert len({(one.data / "spaces/chain/ledger/000001.md").read_bytes() for one in nodes}) == 1


def test_a_write_is_seen_by_the_next_read_on_any_node(nodes):
    spaces = [space_on(server, "fresh") for server in nodes]
    for turn in range(6):
        spaces[turn % 3].add_facts([claim(object=f"Firm{turn}", valid_from=str(2010 + turn))])
        assert [fact.object for fact in spaces[(turn + 1) % 3].facts()] == [f"Firm{turn}"]
        assert f"Firm{turn}" in spaces[(turn + 2) % 3].search(f"Firm{turn}")[0].text


def test_a_retry_on_another_node_writes_once(nodes):
    def send(server):
        body, headers = {"text": "Once."}, {"Idempotency-Key": "k1"}
        return server.http.post(space_url("once", "add_note"), json=body, headers=headers)

    with ThreadPoolExecutor(3) as pool:
        answers = [one.raise_for_status().json()["number"] for one in pool.map(send, nodes)]
    assert (answers, len(space_on(nodes[0], "once").log())) == ([1, 1, 1], 1)


def test_the_change_feed_follows_other_nodes(nodes):
    space_on(nodes[0], "feed").add_facts([claim()])
    with nodes[1].http.stream("GET", space_url("feed", "events")) as feed:
        space_on(nodes[2], "feed").add_facts([claim("Bo")])
        assert '"Bo"' in next(line for line in feed.iter_lines() if line.startswith("data:"))


def test_a_revocation_reaches_every_node_at_once(nodes):
    secret = nodes[0].key("reader", ["*"])
    key_id = nodes[1].http_as(secret).get("/v1/me").raise_for_status().json()["id"]
    nodes[2].http.delete(f"/v1/keys/{key_id}").raise_for_status()
    assert [one.http_as(secret).get("/v1/me").status_code for one in nodes] == [401] * 3


def test_an_idle_node_drops_erased_text_without_being_asked(nodes):
    for server in nodes[:2]:
        space_on(server, "idle").add_facts([claim(object="Quagga")])
    assert traces(nodes[1].data, "quagga")
    space_on(nodes[0], "idle").erase(entity="Quagga")
    until(lambda: not (nodes[1].data / "spaces/idle/facts/ana").exists())
    assert space_on(nodes[1], "idle").facts() == []
    assert traces(nodes[1].data / "spaces/idle", "quagga") == []


def test_a_node_killed_in_mid_job_loses_and_doubles_nothing(nodes, model):
    job_id = start_held_job(nodes[0], model, "killed")
    (worker,) = (
        server for server in nodes if model.held_key == server.env["HITHERTO_OPENAI_API_KEY"]
    )
    worker.kill()
    try:
        assert_extracted_once(next(one for one in nodes if one is not worker), "killed", job_id)
    finally:
        model.may_go.set()
        worker.start()
    assert_extracted_once(worker, "killed", job_id)


def test_nodes_answer_503_while_postgres_is_down_and_then_recover(nodes, model):
    job_id = start_held_job(nodes[0], model, "outage")
    shared_server().stop("immediate")
    try:
        for server in nodes:
            assert server.http.get("/healthz").status_code == 200
            assert server.http.get("/readyz").status_code == 503
        for method, path in [(one.route.method, one.route.path) for one in route_table()]:
            answer = nodes[0].http.request(method, path.replace("{", "").replace("}", ""))
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "1"), path
            assert "127.0.0.1" not in answer.text
        assert nodes[1].http.post("/mcp", json={}).status_code == 503
    finally:
        shared_server().start()
    assert [server.http.get("/readyz").status_code for server in nodes] == [200] * 3
    # Another node may have taken the job by now, while the first call is still under way.
    time.sleep(0.6)
    model.may_go.set()
    for number, server in enumerate(nodes, 1):
        assert_extracted_once(server, "outage", job_id)
        assert space_on(server, "after").add_note(f"From node {number}.").number == number


def test_a_node_that_was_down_or_wiped_gives_the_same_answers(nodes):
    def answers(server):
        space = space_on(server, "down")
        facts = space.facts(as_of="all")
        found = [*facts, *space.search("Ana"), *space.log(), space.why(facts[0].id)]
        return [one.model_dump(exclude={"score"}) for one in found], space.page("MEMORY.md")

    up, wiped, down = nodes
    firms = [claim(valid_from="2020"), claim(object="Zanzibar", valid_from="2025")]
    for space_id in ("down", "deleted"):
        space_on(down, space_id).add_facts(firms)
    assert answers(down) == answers(wiped) == answers(up)
    down.kill()
    wiped.kill()
    shutil.rmtree(wiped.data)
    space_on(up, "down").erase(entity="Zanzibar")
    up.http.delete(space_url("deleted")).raise_for_status()
    assert traces(down.data, "zanzibar")

    # With no round to help it, the node must apply the erasure before it answers.
    down.env["HITHERTO_REPLICA_CHECK_SECONDS"] = "3600"
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(Server.start, (down, wiped)))
    assert [fact.object for fact in space_on(down, "down").facts()] == ["Brio"]
    assert space_on(down, "deleted").facts() == []
    assert traces(down.data, "zanzibar") == []
    assert answers(down) == answers(wiped) == answers(up)
