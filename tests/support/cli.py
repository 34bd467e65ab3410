"""Running the command line inside the test's own process."""

import io
import json
import os
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from hitherto.cli.app import run


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class _Terminal(io.StringIO):
    def isatty(self):
        return True


def hitherto(*arguments, stdin="", columns=None, code=0):
    """Run a command and check its exit code (None: any). With `columns`, stdout is a terminal."""
    out, err = _Terminal() if columns else io.StringIO(), io.StringIO()
    variables = {"HITHERTO_DEBUG": "1", "NO_COLOR": "1", "COLUMNS": str(columns or 80)}
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        mock.patch.dict(os.environ, variables),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")),
    ):
        ran = Ran(run([str(argument) for argument in arguments]), out.getvalue(), err.getvalue())
    assert code is None or ran.code == code, f"{arguments} gave {ran.code}:\n{ran.out}{ran.err}"
    return ran


@contextmanager
def without_settings():
    """Hide the developer's own data folder, space and model."""
    own = ("OPENAI_", "HITHERTO_OPENAI_", "HITHERTO_DATA", "HITHERTO_SPACE", "HITHERTO_EXTRACTOR")
    with mock.patch.dict(os.environ):
        for name in [name for name in os.environ if name.startswith((*own, "HITHERTO_PROGRAM"))]:
            del os.environ[name]
        yield
