"""Running work in a forked process that dies, or whose disk fills, at a chosen step."""

import errno
import itertools
import os
import resource
import signal
import traceback
from contextlib import contextmanager
from pathlib import Path

from hitherto.errors import Unavailable
from hitherto.index.database import Index

_STEPS = ("write", "fsync", "replace", "rename", "ftruncate", "unlink", "rmdir")
FINISHED, KILLED, REFUSED = 0, -signal.SIGKILL, 3


def forked(work, sabotage):
    """FINISHED, KILLED, or REFUSED if `work` raised Unavailable."""
    if child := os.fork():
        ending = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert ending in (FINISHED, KILLED, REFUSED), "the child raised an unexpected error"
        return ending
    code = 1
    try:
        sabotage()
        work()
        code = FINISHED
    except Unavailable:
        code = REFUSED
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def _changes_nothing(call, path):
    if call not in ("unlink", "rmdir"):
        return False
    return not Path(path).exists() or (call == "rmdir" and any(Path(path).iterdir()))


def kill_at(step):
    """Die before that system call (half-way through a write), or after that index transaction."""

    def sabotage():
        steps = itertools.count()

        def pass_or_die(last_words=lambda: None):
            if next(steps) == step:
                last_words()
                os.kill(os.getpid(), signal.SIGKILL)

        def deadly(name, real):
            def call(*args, **kwargs):
                if not kwargs and _changes_nothing(name, args[0]):
                    return real(*args)
                pass_or_die(lambda: name == "write" and real(args[0], args[1][: len(args[1]) // 2]))
                return real(*args, **kwargs)

            return call

        @contextmanager
        def transaction(index, real=Index.transaction, *, write=False):
            with real(index, write=write) as db:
                changes = db.total_changes
                yield db
                if db.total_changes > changes or db.execute("PRAGMA freelist_count").fetchone()[0]:
                    pass_or_die()

        for name in _STEPS:
            setattr(os, name, deadly(name, getattr(os, name)))
        Index.transaction = transaction

    return sabotage


def fill_at(step):
    """From that write on, every write fails as on a full disk."""

    def sabotage():
        steps, real = itertools.count(), os.write

        def write(descriptor, data):
            if next(steps) < step:
                return real(descriptor, data)
            real(descriptor, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        os.write = write

    return sabotage


def limit_files_to(size):
    """The system refuses to write past `size` in any file, SQLite's included."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
