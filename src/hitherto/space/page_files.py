"""A space's markdown files as they are now, for a caller who cannot reach its folder."""

import os
from collections.abc import Sequence
from pathlib import Path

from hitherto.errors import InvalidInput, LimitExceeded, NotFound
from hitherto.exporters.pages.edits import is_edited, pages_at
from hitherto.exporters.pages.files import is_blank
from hitherto.exporters.pages.folders import is_editable
from hitherto.exporters.paths import MEMORY, ONTOLOGY
from hitherto.space.base import SpaceBase, operation
from hitherto.space.reading import listed
from hitherto.timeline.results import Page, Result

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
        file = Path(os.path.realpath(reading.store.pages.files.place(path)))
        if is_empty or not file.is_relative_to(folder) or not os.path.isfile(file):  # noqa: PTH113
            raise NotFound(f"There is no page {path!r}.")
        if file.stat().st_size > (limit := self._settings.max_body_bytes):
            raise LimitExceeded(f"{path} has more than {limit:,} bytes (max_body_bytes)")
        return PageFile(path=path, text=file.read_bytes().decode("utf-8-sig", errors="replace"))

    @operation("reader")
    def edited_files(self, paths: Sequence[str]) -> Page[str]:
        """Those of these fact and note files that hold an edit which `sync` has not taken in."""
        with self._store() as store:
            files = store.pages.files
            touched = [
                path for path in filter(is_editable, listed(paths)) if files.is_touched(path)
            ]
            if not touched:
                return Page()
            with store.snapshot() as view:
                return Page(
                    page.path
                    for page in pages_at(view, touched)
                    if not is_blank(data := files.read(page.path))
                    and is_edited(view, page, data or b"")
                )


def _is_page(path: str) -> bool:
    parts = path.split("/")
    if "\\" in path or ":" in path or "\0" in path or not all(p and p[0] != "." for p in parts):
        return False
    return path in (MEMORY, ONTOLOGY) or (parts[0] in _FOLDERS and path.endswith(".md"))
