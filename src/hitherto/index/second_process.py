"""A second process that works from the index, so that a long job uses a second core.

It is only ever a help: if it fails or cannot start, the caller does the work itself.
"""

import gc
import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import Any

log = logging.getLogger("hitherto")

# In a space with fewer ledger entries, it would start too late to help.
MANY_ENTRIES = 15_000
# Whatever else is imported there may print too.
_ANSWER = "hitherto answers: "


def has_second_core() -> bool:
    """In a frozen or embedding application, `sys.executable` is not Python."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not hasattr(sys, "frozen") and (os.cpu_count() or 1) > 1


class SecondProcess:
    """Calls `work`, a module's function of plain JSON values. It dies with its parent."""

    def __init__(self, work: Callable[..., object]) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        if not has_second_core():
            return
        # Imports pass over an entry that is not text, such as a Path.
        paths = os.pathsep.join(path for path in sys.path if path and isinstance(path, str))
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, work.__module__, work.__name__],
                env=os.environ | {"PYTHONPATH": paths},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            log.info("No second process can be started: %s", error)

    def begin(self, *arguments: object) -> None:
        """Start one call. Take its `answer` before the next."""
        if self._process and (requests := self._process.stdin):
            try:
                requests.write(json.dumps(arguments).encode() + b"\n")
                requests.flush()
            except OSError:
                self.close()

    def answer(self) -> Any:
        """Wait for what the call returns. None if it failed."""
        if self._process and (lines := self._process.stdout):
            for line in lines:
                if line.startswith(_ANSWER.encode()) and line.endswith(b"\n"):
                    return json.loads(line[len(_ANSWER) :])
            log.info("The second process failed, so this one does its work.")
            self.close()
        return None

    def close(self) -> None:
        """Stop it, whatever it is doing."""
        process, self._process = self._process, None
        if process:
            # A request that it never took cannot be flushed.
            with suppress(OSError), process:
                process.kill()


def _listen(requests: SimpleQueue[bytes]) -> None:
    # Not sys.stdin, whose lock this thread would still hold when a failed call ends the process.
    for line in os.fdopen(0, "rb", buffering=0):
        requests.put(line)
    os._exit(1)


def _serve(module: str, function: str) -> None:
    gc.set_threshold(200_000)
    work = getattr(import_module(module), function)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        answer = work(*json.loads(requests.get()))
        print(f"\n{_ANSWER}{json.dumps(answer)}", flush=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
