"""A real `hitherto serve` process on a free port.

with Server(tmp_path, extractor="none") as server:      # keywords are settings
    server.http.get("/v1/me")                           # with the admin key
    server.http_as(server.key("reader", ["acme"]))      # with another
    server.client().space("acme").facts()
    server.kill(); server.start()                       # the same data, on a new port
"""

import json
import os
import select
import signal
import subprocess
import sys
from functools import cache
from urllib.parse import quote

import httpx2

from tests.support.lasting import UNTIL_THE_END

ADMIN_KEY = "admin-secret-for-tests"
_PATIENCE = 90


def space_url(space_id, route=""):
    """Dots are encoded too, or the space `..` would be read as a step up."""
    return f"/v1/spaces/{quote(space_id, safe='').replace('.', '%2E')}/{route}".rstrip("/")


class Server:
    def __init__(self, folder, env=None, **settings):
        self.data = folder / "data"
        self.log_file = folder / "server.log"
        usual = {"admin_key": ADMIN_KEY, "extractor": "builtin", "embedder": "none", "offline": 1}
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HITHERTO_", "OPENAI_"))
        }
        for name, value in (usual | {"data": self.data} | settings).items():
            if value is not None:
                self.env[f"HITHERTO_{name.upper()}"] = str(value)
        self.env |= env or {}
        self.process = None
        self._clients = []

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        command = [sys.executable, "-m", "hitherto", "serve", "--port", "0", "--json"]
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=self.env, stdout=subprocess.PIPE, stderr=log
            )
        has_spoken = select.select([self.process.stdout], [], [], _PATIENCE)[0]
        if not has_spoken or not (line := self.process.stdout.readline()):
            self.kill()
            raise RuntimeError(f"The server did not start:\n{self.log}")
        announced = json.loads(line)
        self.url, self.printed_key = announced["url"], announced["admin_key"]
        self.admin_key = self.printed_key or self.env.get("HITHERTO_ADMIN_KEY")
        self.http = self.http_as(self.admin_key)
        self.http.get("/healthz").raise_for_status()
        return self

    def stop(self, how=signal.SIGTERM):
        """Gives the exit code."""
        self.process.send_signal(how)
        try:
            return self.process.wait(_PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()
            while self._clients:
                self._clients.pop().close()

    def kill(self):
        self.stop(signal.SIGKILL)

    @property
    def log(self):
        return self.log_file.read_text()

    def key(self, role, spaces, **more):
        """The secret of a new key."""
        wanted = {"name": role, "role": role, "spaces": spaces, **more}
        return self.http.post("/v1/keys", json=wanted).raise_for_status().json()["key"]

    def http_as(self, key):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Plain HTTP: loading certificates would only make each client slow to open.
        options = {"timeout": _PATIENCE, "trust_env": False, "verify": False}
        self._clients.append(httpx2.Client(base_url=self.url, headers=headers, **options))
        return self._clients[-1]

    def client(self, key=None):
        from hitherto import Client

        self._clients.append(Client(self.url, key or self.admin_key))
        return self._clients[-1]


@cache
def _started(folder):
    server = Server(folder, max_body_bytes=1_000_000, max_items=300).start()
    UNTIL_THE_END.callback(server.stop)
    return server


def shared_server(tmp_path_factory):
    """One for all the tests that need no settings of their own. Each test takes its own spaces."""
    folder = tmp_path_factory.getbasetemp() / "shared-server"
    folder.mkdir(exist_ok=True)
    return _started(folder)


def claim(subject="Ana", predicate="works_at", object="Brio", **more):
    return {"subject": subject, "predicate": predicate, "object": object, **more}
