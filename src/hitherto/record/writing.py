"""Commits to bytes, and erased entries to stubs."""

import os
from collections.abc import Container
from functools import lru_cache
from hashlib import sha256

from hitherto.errors import InvalidInput
from hitherto.record import framing
from hitherto.record.blocks import encode_block
from hitherto.record.commits import Entry, LedgerCommit, Position, StoredCommit

_SALT_DIGITS = 32


def encode_commit(
    start: Position, time: int, actor: str, rules: int, entries: list[Entry]
) -> StoredCommit:
    """The commit that follows `start`, in its segment. Sets each entry's `line`."""
    if not entries:
        raise InvalidInput("A commit needs at least one entry.")
    number = start.commit + 1
    header = encode_block(
        {"time": framing.format_time(time), "actor": actor, "rules": rules, "previous": start.hash}
    )[1:]
    salts = os.urandom(len(entries) * _SALT_DIGITS // 2).hex().encode()
    parts, outline = [header], []
    line = start.lines + header.count(b"\n") + 5
    for index, entry in enumerate(entries):
        if entry.number != start.entries + index + 1 or entry.fields is None:
            raise InvalidInput(f"Entry {entry.number} is out of order, or has no fields.")
        salt = salts[index * _SALT_DIGITS : (index + 1) * _SALT_DIGITS]
        body = b'    salt: "%b"%b' % (salt, encode_block(entry.fields))
        digest = sha256(body).hexdigest().encode()
        heading = b"### %d %b %b" % (entry.number, _kind(entry.kind), digest)
        lines = body.count(b"\n") + 1
        parts += heading, body
        outline.append(b"%b %d\n" % (heading, lines))
        entry.line = line
        line += lines + 3
    commit_hash = framing.commit_hash(number, header, outline)
    data = framing.frame(number, [*parts, framing.closing(number, commit_hash)])
    offset = start.offset + len(data)
    end = Position(number, commit_hash, time, entries[-1].number, start.segment, offset, line + 2)
    commit = LedgerCommit(number, time, actor, rules, start.segment, start.lines + 1, entries, end)
    return StoredCommit(commit, data)


def redact_commit(stored: StoredCommit, numbers: Container[int]) -> bytes:
    """The commit's bytes with a stub for each entry in `numbers`. Its hash stays the same."""
    parts = stored.data.split(framing.GAP)[1:]
    for index, entry in enumerate(stored.commit.entries):
        if entry.number not in numbers:
            continue
        if entry.kind == "erasure":
            raise InvalidInput(f"Entry {entry.number} is an erasure's receipt, which must stay.")
        body = 2 * index + 2
        parts[body] = framing.stub(parts[body].count(b"\n") + 1)
    return framing.frame(stored.commit.number, parts)


@lru_cache(maxsize=256)
def _kind(kind: str) -> bytes:
    if not framing.KIND.fullmatch(kind):
        raise InvalidInput(f"{kind!r} cannot name a kind of entry in the ledger.")
    return kind.encode()
