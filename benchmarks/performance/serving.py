"""A real `hitherto serve`: many small spaces read in turn, and a mixed load for minutes."""

import asyncio
import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from benchmarks.performance import workload
from benchmarks.performance.timing import cpu_seconds_of, expect, latencies, megabytes_of

_KEY = "benchmark-key-for-a-loopback-server"
_CONNECTIONS = 32
_MIX = {"facts": 50, "neighbors": 15, "history": 15, "search": 10, "write": 10}


@contextmanager
def server(run, name):
    settings = {"DATA": run.data(name), "ADMIN_KEY": _KEY, "EMBEDDER": run.embedder}
    settings |= {"EXTRACTOR": "none", "RATE_LIMIT": 10**9}
    environment = os.environ | {f"HITHERTO_{key}": str(value) for key, value in settings.items()}
    line = [sys.executable, "-m", "hitherto", "serve", "--port", "0", "--json"]
    with (
        (run.work / f"{name}.log").open("wb") as log,
        subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            yield process.pid, urlsplit(json.loads(process.stdout.readline())["url"]).port
        finally:
            process.terminate()


class Connection:
    """Bare HTTP/1.1. A full client would take as much of the two cores as the server does."""

    async def open(self, port):
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def call(self, space, route, body=None, **query):
        """The status, the body and the milliseconds."""
        method, data = ("POST", json.dumps(body).encode()) if body else ("GET", b"")
        started = time.perf_counter()
        self._writer.write(
            f"{method} /v1/spaces/{space}/{route}?{urlencode(query)} HTTP/1.1\r\n"
            f"Host: 127.0.0.1\r\nAuthorization: Bearer {_KEY}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode()
            + data
        )
        head = await self._reader.readuntil(b"\r\n\r\n")
        length = int(head.lower().partition(b"content-length:")[2].split()[0])
        answer = await self._reader.readexactly(length)
        return int(head.split()[1]), answer, 1000 * (time.perf_counter() - started)

    def close(self):
        self._writer.close()


def prepare_spaces(run):
    with run.open("small", afresh=True) as db:
        for number in range(run.small_spaces):
            db.space(f"user-{number}").add_facts([r.claim() for r in workload.generate(20, number)])
    return ()


def small_spaces(run):
    """Twice round. More spaces are read than stay open, so every read opens one."""

    async def read_all(port):
        connection, times = await Connection().open(port), []
        for number in [*range(run.small_spaces)] * 2:
            status, body, took = await connection.call(f"user-{number}", "facts", as_of="all")
            expect(status, 200, body)
            expect(links(body), sorted(map(workload.link, workload.generate(20, number))), "facts")
            times.append(took)
        connection.close()
        return latencies(times)

    with server(run, "small") as (process, port):
        figures = asyncio.run(read_all(port)) | {"peak_mb": megabytes_of(process, "VmHWM")}
        figures["server_cpu_ms"] = 1000 * cpu_seconds_of(process) / figures["calls"]
    paths = list((run.data("small") / "spaces" / "user-0").rglob("*"))
    figures["files_kb"] = sum(path.stat().st_size for path in paths if path.is_file()) / 1000
    figures["blocks_kb"] = sum(path.stat().st_blocks for path in paths) * 512 / 1000
    yield "small spaces", figures


def links(body):
    return sorted(workload.link(SimpleNamespace(**fact)) for fact in json.loads(body)["items"])


def prepare_soak(run):
    claims = [row.claim() for row in workload.generate(run.soak_facts)]
    with run.open("soak", afresh=True) as db:
        for number in range(run.soak_spaces):
            space = db.space(f"team-{number}")
            space.add_facts(claims)
            space.prepare_search()
    return ()


class Soak:
    """Each connection sends its next request as soon as it has an answer."""

    def __init__(self, run):
        self.run = run
        self.questions = list(workload.questions(run.soak_facts, run.calls))
        self.chance = random.Random(3)
        self.numbers = count(time.time_ns())
        self.times = defaultdict(list)
        self.errors = 0

    async def request(self, connection, space, kind):
        one = self.chance.choice(self.questions)
        who, day = one["source"], one["day"]
        if kind == "write":
            row = workload.Row(f"Newcomer {next(self.numbers)}", "uses", "Notebook", "2025-01-01")
            status, body, took = await connection.call(space, "facts", {"facts": [row.claim()]})
        else:
            query = {
                "facts": {"subject": who, "as_of": day},
                "neighbors": {"entity": who, "as_of": day},
                "history": {"entity": who},
                "search": {"query": f"Where does {who} work?"},
            }[kind]
            status, body, took = await connection.call(space, kind, **query)
        self.times[kind].append(took)
        self.errors += status not in (200, 201)
        if status == 200 and kind in ("facts", "neighbors"):
            expect(links(body), one["facts"], f"{kind} of {who}")

    async def keep_asking(self, port, until):
        connection = await Connection().open(port)
        while time.perf_counter() < until:
            (kind,) = self.chance.choices(list(_MIX), _MIX.values())
            await self.request(
                connection, f"team-{self.chance.randrange(self.run.soak_spaces)}", kind
            )
        connection.close()

    async def measure(self, process, port):
        warming = await Connection().open(port)
        for number in range(self.run.soak_spaces):
            for kind in _MIX:
                await self.request(warming, f"team-{number}", kind)
        warming.close()
        self.times.clear()
        cpu = cpu_seconds_of(process)
        started, seconds, memory = time.perf_counter(), self.run.soak_seconds, []
        asking = asyncio.gather(
            *(self.keep_asking(port, started + seconds) for _ in range(_CONNECTIONS))
        )
        for _ in range(10):
            await asyncio.sleep(seconds / 10)
            memory.append(round(megabytes_of(process)))
        await asking
        times = [took for some in self.times.values() for took in some]
        rate = len(times) / (time.perf_counter() - started)
        cpu_ms = 1000 * (cpu_seconds_of(process) - cpu) / len(times)
        figures = {"per_s": rate, "errors": self.errors, "server_cpu_ms": cpu_ms}
        return latencies(times) | figures | {"mb_each_tenth": memory}


def soak(run):
    load = Soak(run)
    with server(run, "soak") as (process, port):
        yield "http", asyncio.run(load.measure(process, port))
    for kind, times in load.times.items():
        yield f"http {kind}", latencies(times)
