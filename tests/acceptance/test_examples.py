"""The examples check their own answers, so running them is the test."""

import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "printed"),
    [("support.py", "Acme has 80 seats, says billing."), ("coding_agent.py", "ended (done)")],
)
def test_an_example_runs(capsys, name, printed):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert printed in capsys.readouterr().out
