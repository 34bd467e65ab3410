"""Reading a space's markdown, for a caller who cannot reach its folder."""

import os
from pathlib import Path

from hitherto.errors import InvalidInput, LimitExceeded, NotFound
from hitherto.exporters.paths import MEMORY, ONTOLOGY
from hitherto.space.base import SpaceBase, operation
from hitherto.timeline.results import Result

_FOLDERS = ("conversations", "entities", "facts", "ledger", "notes")


class PageFile(Result):
    """One of a space's files."""

    path: str
    text: str


class PageFiles(SpaceBase):
    @operation("reader")
    def page(self, path: str) -> PageFile:
        """The markdown file at a `path` that a fact, a note or a source gave, as it is now."""
        if not _is_page(path):
            raise InvalidInput(
                f"path: give {MEMORY}, {ONTOLOGY}, or a .md file under {', '.join(_FOLDERS)}"
            )
        with self._read() as reading:
            is_empty = reading.head.known == 0
        reading.store.lagging.finish()
        folder = self.path.resolve()
        file = Path(os.path.realpath(folder / path))
        if is_empty or not file.is_relative_to(folder) or not os.path.isfile(file):  # noqa: PTH113
            raise NotFound(f"There is no page {path!r}.")
        if file.stat().st_size > (limit := self._settings.max_body_bytes):
            raise LimitExceeded(f"{path} has more than {limit:,} bytes (max_body_bytes)")
        return PageFile(path=path, text=file.read_bytes().decode("utf-8-sig", errors="replace"))


def _is_page(path: str) -> bool:
    parts = path.split("/")
    if "\\" in path or ":" in path or "\0" in path or not all(p and p[0] != "." for p in parts):
        return False
    return path in (MEMORY, ONTOLOGY) or (parts[0] in _FOLDERS and path.endswith(".md"))
