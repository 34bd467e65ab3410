"""Writing to the terminal. Results go to stdout, all else to stderr, and text stays text."""

import os
import re
import shlex
import sys

# Control characters, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def program() -> str:
    """How the user starts the program, for the commands that we suggest."""
    if started_as := os.environ.get("HITHERTO_PROGRAM"):
        return shlex.quote(started_as)
    return "python -m hitherto" if sys.argv[0].endswith("hitherto/__main__.py") else "hitherto"


def safe(text: object) -> str:
    r"""Text that a terminal will show and not obey.

    >>> print(safe("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text).replace("\r\n", "\n"))


def say(text: object = "") -> None:
    """Print part of the result."""
    print(safe(text))


def heading(text: str) -> None:
    print(bold(safe(text)))


def tell(text: object = "") -> None:
    """Print a hint, a warning or an error."""
    sys.stdout.flush()
    print(safe(text), file=sys.stderr)


def warn(text: object) -> None:
    tell(f"Warning: {text}")


def bold(text: str) -> str:
    return _styled(text, "1")


def dim(text: str) -> str:
    return _styled(text, "2")


def _styled(text: str, code: str) -> str:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if plain or not sys.stdout.isatty() else f"\x1b[{code}m{text}\x1b[0m"


def print_json(result: object) -> None:
    """Print a model, a `Page`, or plain data that holds them, as the HTTP API gives it."""
    import json

    from pydantic_core import to_json

    from hitherto.timeline.results import Page

    if isinstance(result, Page):
        result = {"items": list(result)} | vars(result)
    text = to_json(result, indent=2 if sys.stdout.isatty() else None).decode()
    is_utf8 = (sys.stdout.encoding or "utf-8").lower().replace("-", "") == "utf8"
    escaped = _UNSAFE if is_utf8 else re.compile("[^\x00-\x7e]")
    print(escaped.sub(lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), text))
