"""The fixed lines of a commit, which the writer and the reader share. They are kept forever."""

import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256

FORMAT = 1
BOM = b"\xef\xbb\xbf"
# Parts of a commit are set apart by a blank line, which never occurs inside one.
GAP = b"\n\n"
KIND = re.compile(r"[a-z][a-z0-9_-]*")
OPENING = re.compile(
    rb"## Commit ([0-9]{1,18}) \(format ([0-9]{1,9}), ([0-9]{1,18}) bytes, check [0-9a-f]{8}\)\n"
)
CLOSING = re.compile(rb"\nHash of commit ([0-9]{1,18}): ([0-9a-f]{64})\n\n---\n\Z")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def opening(number: int, length: int, version: int = FORMAT) -> bytes:
    """A commit's first line. `length` counts the bytes that follow it."""
    stated = b"## Commit %d (format %d, %d bytes" % (number, version, length)
    return b"%b, check %b)\n" % (stated, sha256(stated).hexdigest()[:8].encode())


def frame(number: int, parts: list[bytes]) -> bytes:
    """A whole commit, from its header, headings, bodies and closing."""
    content = b"\n" + GAP.join(parts)
    return opening(number, len(content)) + content


def closing(number: int, commit_hash: str) -> bytes:
    return b"Hash of commit %d: %b\n\n---\n" % (number, commit_hash.encode())


def stub(lines: int) -> bytes:
    """What stands in for an erased body, line for line."""
    return b"\n".join([b"    erased"] * lines)


def commit_hash(number: int, header: bytes, outline: list[bytes]) -> str:
    """Covers only what erasure keeps: `outline` has each entry's heading and line count."""
    return sha256(b"%d %d\n%b\n%b" % (FORMAT, number, header, b"".join(outline))).hexdigest()


def normalise(data: bytes) -> bytes:
    """Undo what Notepad, or git on Windows, does to a segment."""
    data = data.removeprefix(BOM)
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


def format_time(microseconds: int) -> str:
    """Always to the microsecond, in UTC.

    >>> format_time(1_775_822_400_000_001)
    '2026-04-10T12:00:00.000001Z'
    """
    moment = _EPOCH + microseconds * _MICROSECOND
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def parse_time(text: str) -> int:
    return (datetime.fromisoformat(text) - _EPOCH) // _MICROSECOND
