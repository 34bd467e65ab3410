"""Reading a request's body within the limits, and giving up as soon as one is passed."""

import codecs
import re
from collections.abc import AsyncIterator
from itertools import accumulate
from typing import Any

from pydantic_core import from_json
from starlette.requests import Request

from hitherto.errors import InvalidInput, LimitExceeded
from hitherto.service.problems import TooLarge
from hitherto.settings import Settings

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


class Nesting:
    """Follows how deep a JSON text is, a piece at a time, without parsing it."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._depth = 0
        self._in_string = False
        self._unfinished = b""

    def feed(self, piece: bytes) -> None:
        plain = _ESCAPE.sub(b"", self._unfinished + piece)
        self._unfinished = b"\\" if plain.endswith(b"\\") else b""
        parts = plain.split(b'"')
        outside = b"".join(parts[self._in_string :: 2])
        self._in_string ^= len(parts) % 2 == 0
        steps = memoryview(outside.translate(_STEPS, _NOT_BRACKETS)).cast("b")
        depths = list(accumulate(steps, initial=self._depth))
        self._depth = depths[-1]
        if max(depths) > self._limit:
            raise LimitExceeded(
                f"The JSON is nested more than {self._limit} levels deep (max_body_depth)."
            )


async def pieces(request: Request, settings: Settings) -> AsyncIterator[bytes]:
    limit = settings.max_body_bytes
    refusal = TooLarge(f"The body has more than {limit:,} bytes (max_body_bytes).")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    size = 0
    async for piece in request.stream():
        size += len(piece)
        if size > limit:
            raise refusal
        yield piece


async def read_json_text(request: Request, settings: Settings) -> bytes:
    nesting, read = Nesting(settings.max_body_depth), []
    async for piece in pieces(request, settings):
        nesting.feed(piece)
        read.append(piece)
    return b"".join(read).removeprefix(codecs.BOM_UTF8)


def parse_json(text: bytes, place: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise InvalidInput(f"{place}: not valid JSON: {error}") from None
