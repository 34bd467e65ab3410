"""Fields as an indented block of `key: JSON` lines, which markdown shows as code.

JSON has no raw line break, and every line is indented, so no value can leave its block.
"""

import json
import re
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from hitherto.errors import InvalidInput
from hitherto.record.commits import Fields

_SPREAD_BYTES = 400
_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
# JSON allows these raw, but they break lines, drive terminals or reorder what a reader sees.
_HIDDEN = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]")
_LONG_NUMBER = re.compile(rb"(?<![0-9])[0-9]{4000}")


def encode_block(fields: Fields) -> bytes:
    r"""One line for each field, each with its line break in front.

    >>> encode_block({"text": "two\nlines", "n": [1, None]})
    b'\n    text: "two\\nlines"\n    n: [1,null]'
    """
    try:
        layout = _layout(*fields)
        block = layout % tuple(map(to_json, fields.values()))
        if len(block) > _SPREAD_BYTES and b": {" in block:
            block = layout % tuple(map(_spread, fields.values()))
        if _may_hold_bad_number(block):
            json.dumps(fields, allow_nan=False)
    except (ValueError, TypeError) as error:
        raise InvalidInput(_refusal(fields, error)) from None
    if block.isascii() and 0x7F not in block:
        return block
    return _HIDDEN.sub(lambda found: f"\\u{ord(found[0]):04x}", block.decode()).encode()


def decode_block(block: bytes, skip: int = 0) -> Fields:
    """The fields after the first `skip`. Raises ValueError if this is not a block."""
    fields = {}
    for line in block[4:].replace(b"\n     ", b" ").decode().split("\n    ")[skip:]:
        key, _, value = line.partition(": ")
        try:
            fields[key] = from_json(value)
        except ValueError:
            # The fast parser gives up on nesting that the writer still accepts.
            fields[key] = json.loads(value)
    return fields


@lru_cache(maxsize=1024)
def _layout(*keys: str) -> bytes:
    for key in keys:
        if not _KEY.fullmatch(key):
            raise InvalidInput(f"{key!r} cannot name a field in the ledger.")
    return "".join(f"\n    {key}: %b" for key in keys).encode()


def _spread(value: Any, depth: int = 1) -> bytes:
    """A large mapping takes a line for each key, two levels deep."""
    text = to_json(value)
    if depth > 2 or len(text) <= _SPREAD_BYTES or not isinstance(value, dict):
        return text
    indent = b"\n    " + b"  " * depth
    members = (
        indent + to_json({key: 0})[1:-2] + b" " + _spread(member, depth + 1)
        for key, member in value.items()
    )
    return b"{" + b",".join(members) + b"}"


def _may_hold_bad_number(block: bytes) -> bool:
    if block.find(b"NaN") >= 0 or block.find(b"Infinity") >= 0:
        return True
    return len(block) > 4000 and _LONG_NUMBER.search(block) is not None


def _refusal(fields: Fields, error: Exception) -> str:
    for key, value in fields.items():
        try:
            json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            return f"The field {key!r} holds text that is not valid Unicode (a lone surrogate)."
        except (ValueError, TypeError, RecursionError) as cause:
            return f"The field {key!r} holds a value that JSON cannot carry: {cause}."
    return f"A value is nested too deeply for the ledger, or is not JSON: {error}."
