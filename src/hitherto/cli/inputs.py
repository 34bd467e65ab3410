"""Text and JSON that a command takes as an argument, from a file, or from stdin."""

import sys
from pathlib import Path
from typing import Any

from hitherto.cli.call import Call
from hitherto.cli.options import parse_json
from hitherto.errors import InvalidInput, LimitExceeded

STDIN = "-"


def read_text(call: Call, file: str) -> str:
    """A file's text, or stdin's for `-`."""
    from hitherto.exporters.pages.front_matter import decode

    limit = call.db.settings.max_body_bytes
    try:
        if file == STDIN:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(file).open("rb") as stream:
                data = stream.read(limit + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {file}: {error.strerror}.") from None
    if len(data) > limit:
        raise LimitExceeded(f"{place_of(file)}: is over {limit:,} bytes (max_body_bytes)")
    return decode(data, place_of(file))


def read_json(call: Call, given: str) -> Any:
    """JSON written in place, or in the file that `given` names."""
    if given.lstrip().startswith(("{", "[")):
        return parse_json("the argument", given)
    return parse_json(place_of(given), read_text(call, given))


def place_of(file: str) -> str:
    return "stdin" if file == STDIN else file
