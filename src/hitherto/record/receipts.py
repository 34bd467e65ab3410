"""Erasure receipts, kept outside the space so that they outlive it and its backups.

One document for each space, named by its UUID, with a line of JSON for each erasure. They hold
numbers and hashes, and no text: not even the space's id.
"""

import json
import re
from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict

from hitherto.errors import InvalidInput
from hitherto.record.commits import Fields
from hitherto.record.store import Archive

FOLDER = "erasures"


class _Receipt(BaseModel):
    """The fields that a restore relies on."""

    model_config = ConfigDict(defer_build=True, strict=True)

    target: str
    time: str
    entries: list[int] = []
    hashes: dict[str, str] = {}
    trims: dict[str, list[str]] = {}
    named: list[int] = []
    restated: list[int] = []


def is_uuid(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch("[0-9a-f]{32}", text) is not None


def document_name(uuid: str) -> str:
    return f"{FOLDER}/{uuid}.jsonl"


def uuids_with_receipts(archive: Archive) -> list[str]:
    """Those of deleted spaces too."""
    names = (name.removeprefix(f"{FOLDER}/") for name in archive.document_names(FOLDER))
    return list(filter(is_uuid, (name.removesuffix(".jsonl") for name in names)))


def parse_receipts(text: str | None, name: str) -> list[Fields]:
    receipts = []
    for number, line in enumerate((text or "").splitlines(), 1):
        try:
            if line.strip():
                _Receipt.model_validate_json(line)
                receipts.append(json.loads(line))
        except ValueError:
            raise InvalidInput(f"{name}, line {number}: this is no erasure's receipt.") from None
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
