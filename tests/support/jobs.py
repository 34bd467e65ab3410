"""Help for tests of background extraction."""

import time

from tests.support.model_server import claim


def until(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def said(thing, **fields):
    """A list of one message, from which `uses_it` extracts one claim."""
    return [{"id": thing, "speaker": "Ana", "text": f"I use {thing}", **fields}]


def uses_it(request):
    """A script for `ModelServer`."""
    return {"claims": [claim(turn, "uses", turn.text.split()[-1]) for turn in request.turns]}


def asked_about(model):
    return [turn.text.split()[-1] for request in model.requests for turn in request.turns]
