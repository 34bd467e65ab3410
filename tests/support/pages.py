"""Reading and editing a space's pages as a person would."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml


class Clock:
    def __init__(self):
        self.now = datetime(2026, 5, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def claim(subject, predicate, object_, valid_from=None, **rest):
    triple = {"subject": subject, "predicate": predicate, "object": object_}
    return triple | {"valid_from": valid_from} | rest


def pages_of(folder: Path) -> dict[str, bytes]:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(files.items())
        if path.is_file() and not name.startswith((".index/", "ledger/"))
    }


def split(file: Path):
    _, head, body = re.split(r"(?m)^---\n", file.read_text(encoding="utf-8-sig"), maxsplit=2)
    return yaml.safe_load(head), body


def front(file: Path):
    return split(file)[0]


def edit(file: Path, **fields):
    """Retype some lines of the front matter."""
    text = file.read_text(encoding="utf-8")
    for name, value in fields.items():
        text, count = re.subn(rf"(?m)^{name}:.*(\n  - .*)*$", f"{name}: {value}", text, count=1)
        assert count == 1
    file.write_text(text, encoding="utf-8")


def replace_in(file: Path, old: str, new: str):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def save_as_notepad(file: Path):
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))


def save_as_obsidian(file: Path):
    """Front matter written again: reordered, requoted, dates bare, and nulls empty."""
    fields, body = split(file)
    head = re.sub(r"'(\d{4}[-\d:TZ.]*)'", r"\1", yaml.safe_dump(fields, allow_unicode=True))
    head = yaml.safe_dump(yaml.safe_load(head), allow_unicode=True).replace(": null\n", ":\n")
    file.write_text(f"---\n{head}---\n{body}", encoding="utf-8")
