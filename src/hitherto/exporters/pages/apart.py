"""Fact and note files written by a second process, so that a bulk load uses a second core.

It only reads the index, and lives only while its parent holds the space's lock. If it fails or
cannot start, the pages stay due, and the parent writes them itself.
"""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hitherto.exporters.pages.changes import Bounds
from hitherto.exporters.pages.pages import Pages
from hitherto.index.database import Index, read_state
from hitherto.index.encoding import dump, load
from hitherto.index.view import View

log = logging.getLogger("hitherto")


class Written(NamedTuple):
    """The head that the second process found, and the bounds of the pages that it wrote."""

    epoch: str
    commit: int
    bounds: Bounds


def can_write_apart() -> bool:
    """In a frozen or embedding application, `sys.executable` is not Python."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return is_python and not hasattr(sys, "frozen") and (os.cpu_count() or 1) > 1


@contextmanager
def writing_apart(folder: Path) -> Iterator[list[Written]]:
    """Write the files that are due. The list gains what was written, if that worked."""
    outcome: list[Written] = []
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(folder)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    except OSError as error:
        log.info("No second process can write the pages in %s: %s", folder, error)
        yield outcome
        return
    with process:
        try:
            yield outcome
            assert process.stdout is not None
            printed = process.stdout.read()
            if process.wait() == 0:
                outcome.append(Written(*load(printed.splitlines()[-1].decode())))
        finally:
            process.kill()
            process.wait()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main(folder: Path) -> int:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with Index(folder).transaction() as db:
        state = read_state(db)
        if state is None:
            return 1
        view = View(db, state.position.commit, state.position.time, state.epoch)
        print(dump(Written(view.epoch, view.known, Pages(folder).write_due_files(view))))
    return 0


if __name__ == "__main__":
    import gc

    gc.disable()
    sys.exit(_main(Path(sys.argv[1])))
