"""Starting, crashing and stopping."""

import itertools
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx2
import pytest

from hitherto import Hitherto
from hitherto.api.server import serve
from hitherto.errors import Unavailable
from tests.support import model_server
from tests.support.jobs import said, uses_it
from tests.support.server import Server, claim


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def write(http, writer, number):
    """With no id of its own, only its idempotency key keeps a repeat from being stored twice."""
    text, headers = f"Write {writer} {number}", {"Idempotency-Key": f"{writer}-{number}"}
    url = f"/v1/spaces/space-{writer % 4}"
    if number % 2:
        return text, http.post(f"{url}/add_note", json={"text": text}, headers=headers)
    body = {"conversation": f"c{writer}", "messages": [{"text": text}]}
    return text, http.post(f"{url}/messages", json=body, headers=headers)


def test_kill_under_16_writers_loses_and_doubles_nothing(tmp_path):
    acknowledged = {}

    def keep_writing(writer):
        for number in itertools.count():
            try:
                text, answer = write(http, writer, number)
            except httpx2.TransportError:
                break
            acknowledged[text] = (writer, number, answer.raise_for_status().json())
        return writer, number

    with Server(tmp_path, admin_key=None) as server, ThreadPoolExecutor(16) as pool:
        first_key, http = server.printed_key, server.http
        writers = [pool.submit(keep_writing, writer) for writer in range(16)]
        wait_until(lambda: len(acknowledged) >= 96 or any(one.done() for one in writers))
        server.process.kill()
        cut_off = [one.result() for one in writers]
        server.kill()

        assert server.start().printed_key is None
        http, client = server.http_as(first_key), server.client(first_key)
        retried = [write(http, *one)[0] for one in cut_off]
        for writer, number, answer in acknowledged.values():
            assert write(http, writer, number)[1].json() == answer
            if job_id := answer["job_id"]:
                assert client.space(f"space-{writer % 4}").job(job_id, wait=60).status == "done"
        spaces = [client.space(f"space-{number}") for number in range(4)]
        stored = Counter(one.text for space in spaces for one in space.notes() + space.messages())
        assert stored == Counter([*acknowledged, *retried])
        assert first_key not in server.log


def test_a_slow_model_blocks_no_other_space_and_sigterm_drains(tmp_path):
    asked, may_answer = threading.Event(), threading.Event()

    def script(request):
        if "slowly" in request.turns[0].text:
            asked.set()
            may_answer.wait(60)
        return {"claims": [model_server.claim(turn, "lives_in", "Faro") for turn in request.turns]}

    def say(space, text, conversation):
        body = {"conversation": conversation, "messages": [{"speaker": "Ana", "text": text}]}
        return http.post(f"/v1/spaces/{space}/messages?wait=true", json=body)

    threads = {"server_threads": 3, "space_threads": 2}
    with (
        model_server.ModelServer(script) as model,
        Server(tmp_path, model.environment, extractor="llm", **threads) as server,
        ThreadPoolExecutor(6) as pool,
    ):
        http = server.http
        slow = [pool.submit(say, "slow", "I live in Faro, slowly.", f"c{n}") for n in range(6)]
        wait_until(lambda: "active_requests 7.0" in http.get("/metrics").text and asked.is_set())
        assert say("quick", "I live in Faro.", "c").json()["added"]
        assert http.post("/v1/spaces/slow/facts", json={"facts": [claim()]}).status_code == 200
        assert http.get("/v1/spaces/slow/facts").json()["pending"] > 0
        assert not any(one.done() for one in slow)

        with http.stream("GET", "/v1/spaces/quick/events") as feed:
            server.process.terminate()
            feed.read()
        may_answer.set()
        assert [one.result().status_code for one in slow] == [200] * 6
        assert server.process.wait(60) == 0
        assert '"level": "error"' not in server.log
    assert "Faro" in (server.data / "spaces/slow/MEMORY.md").read_text()


def test_d2_a_message_accepted_while_the_model_is_down_outlives_a_kill(tmp_path):
    with (
        model_server.ModelServer([model_server.HttpReply(503)]) as model,
        Server(tmp_path, model.environment, extractor=None, model_retries=0) as server,
    ):
        body = {"conversation": "c1", "messages": said("Vim")}
        accepted = server.http.post("/v1/spaces/acme/messages", json=body)
        assert accepted.status_code == 202
        job_id = accepted.json()["job_id"]
        wait_until(lambda: server.http.get(f"/v1/spaces/acme/jobs/{job_id}").json()["error"])
        server.kill()
        assert "I use Vim" in (server.data / "spaces/acme/ledger/000001.md").read_text()

        space = server.start().client().space("acme")
        assert space.job(job_id).status in ("pending", "running")
        assert (space.facts(), space.facts().pending) == ([], 1)
        model.script = uses_it
        assert space.job(job_id, wait=60).status == "done"
        assert [(fact.object, fact.source_count) for fact in space.facts()] == [("Vim", 1)]
        assert space.facts().pending == 0 and space.verify().ok


def test_a_port_in_use_is_an_error_and_makes_no_key(server, tmp_path):
    address = urlsplit(server.url)
    assert address.hostname == "127.0.0.1"
    with Hitherto(tmp_path) as db, pytest.raises(Unavailable, match=f"port {address.port}"):
        serve(db, port=address.port)
    assert not (tmp_path / "service.sqlite").exists()
