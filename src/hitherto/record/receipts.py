"""Erasure receipts, kept outside the space so that they outlive it and its backups.

One document for each space, named by its UUID, with a line of JSON for each erasure. They hold
numbers and hashes, and no text: not even the space's id.
"""

import json
from collections.abc import Iterable

from hitherto.errors import InvalidInput
from hitherto.record.commits import Fields
from hitherto.record.store import Archive

FOLDER = "erasures"


def document_name(uuid: str) -> str:
    return f"{FOLDER}/{uuid}.jsonl"


def parse_receipts(text: str | None, name: str) -> list[Fields]:
    receipts = []
    for number, line in enumerate((text or "").splitlines(), 1):
        try:
            receipt = json.loads(line) if line.strip() else {"target": None}
        except ValueError:
            receipt = None
        if not isinstance(receipt, dict) or "target" not in receipt:
            raise InvalidInput(f"{name}, line {number}: this is not an erasure's receipt.")
        if receipt["target"]:
            receipts.append(receipt)
    return receipts


def read_receipts(archive: Archive, uuid: str) -> list[Fields]:
    return parse_receipts(archive.read_document(document_name(uuid)), document_name(uuid))


def keep_receipts(archive: Archive, uuid: str, receipts: Iterable[Fields]) -> None:
    """Add those that are not there yet."""
    new = [json.dumps(receipt, separators=(",", ":"), sort_keys=True) for receipt in receipts]

    def add(text: str | None) -> str:
        lines = dict.fromkeys([*(text or "").splitlines(), *new])
        return "".join(f"{line}\n" for line in lines)

    if new:
        archive.update_document(document_name(uuid), add)
