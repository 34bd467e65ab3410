"""Keeps a space's folder in step with its ledger."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hitherto.errors import InvalidInput
from hitherto.exporters.pages.changes import Bounds, Changes, forget_passed_bounds, remember_bounds
from hitherto.exporters.pages.edits import Page, differs_only_by_edit, is_edited, pages_at
from hitherto.exporters.pages.entity_pages import render_entities
from hitherto.exporters.pages.fact_pages import fact_pages
from hitherto.exporters.pages.files import DRAFT, SECOND_DRAFT, SYNC_JOURNAL, Files, is_blank
from hitherto.exporters.pages.folders import is_generated, is_left_over, strangers
from hitherto.exporters.pages.front_matter import decode
from hitherto.exporters.pages.memory_page import render_memory
from hitherto.exporters.pages.note_pages import note_pages
from hitherto.exporters.pages.ontology_page import edited_layer, render_ontology
from hitherto.exporters.pages.places import place_new_entries
from hitherto.exporters.pages.transcripts import render_transcript
from hitherto.exporters.paths import MEMORY, ONTOLOGY
from hitherto.index.database import read_value, write_value
from hitherto.index.view import View

_CHANGED = "pages_changed"
_LAGGING = "pages_lagging"


class Written(NamedTuple):
    """The head that a reader of the index found, and what the index must learn of its pages."""

    epoch: str
    commit: int
    bounds: Bounds
    # How many facts each entity's page counted, and the entity.
    counts: list[tuple[int, int]]


def _progress(view: View, key: str) -> int:
    return int(read_value(view.db, key) or 0)


def editable_pages(changes: Changes) -> Iterator[Page]:
    view = changes.view
    for fact in fact_pages(view, changes.facts):
        version = fact.version
        changes.expect(version.fact, (version.start_earliest, version.end_latest))
        yield fact
    for note in note_pages(view, changes.note_keys):
        changes.expect(note.entry, note.starts)
        yield note


def derived_pages(changes: Changes) -> Iterator[tuple[str, str]]:
    counts: list[tuple[int, int]] = []
    yield from _entity_pages(changes.view, changes.entities(), counts)
    yield from _closing_pages(changes, counts)


def _entity_pages(
    view: View, entities: Sequence[int], counts: list[tuple[int, int]]
) -> Iterator[tuple[str, str]]:
    for path, text, entity, count in render_entities(view, entities):
        counts.append((count, entity))
        yield path, text


def _closing_pages(changes: Changes, counts: list[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    view = changes.view
    view.db.executemany("UPDATE page_entities SET facts = ? WHERE entity = ?", counts)
    for stem, part in changes.transcripts():
        yield render_transcript(view, stem, part)
    yield MEMORY, render_memory(view)


class Pages:
    """Each method takes the view of the head commit, at that commit's time.

    The caller holds the space's lock and a write transaction, which also keeps the progress made.
    """

    def __init__(self, folder: Path, draft: str = DRAFT, *, keeps_edits: bool = True) -> None:
        self.files = Files(folder, draft, keeps_edits=keeps_edits)

    def is_behind(self, view: View) -> bool:
        """Needs neither the lock nor a write transaction."""
        return _progress(view, _LAGGING) < view.known

    def write_changed(self, view: View) -> None:
        """Bring fact files, note files and the ontology up to date, except those edited."""
        if (since := _progress(view, _CHANGED)) < view.known:
            self._write_editable(Changes(view, since))

    def write_due_files(self, view: View) -> Written:
        """`write_changed` for a reader: after `place_new_entries`, and before `note_done`."""
        changes = Changes(view, _progress(view, _CHANGED))
        self._write_files(changes)
        return Written(view.epoch, view.known, changes.bounds, [])

    def write_half(self, view: View, half: int) -> Written:
        """Half 0 or 1 of `write_lagging`, for a reader. `finish_halves` does the rest."""
        changes = Changes(view, _progress(view, _CHANGED))
        middle = len(changes.facts) // 2
        changes.facts = changes.facts[middle:] if half else changes.facts[:middle]
        if half:
            changes.note_keys, changes.ontology = [], False
        self._write_files(changes)
        # Every other one, since the oldest entities have the most facts.
        entities = Changes(view, _progress(view, _LAGGING)).entities()[half::2]
        written = Written(view.epoch, view.known, changes.bounds, [])
        for path, text in _entity_pages(view, entities, written.counts):
            self.files.write(path, text)
        return written

    def finish_halves(self, view: View, halves: Sequence[Written]) -> None:
        self.note_done(view, [bound for half in halves for bound in half.bounds])
        counts = [count for half in halves for count in half.counts]
        self._write_to_end(view, _closing_pages(Changes(view, _progress(view, _LAGGING)), counts))

    def note_done(self, view: View, bounds: Bounds) -> None:
        remember_bounds(view, bounds)
        write_value(view.db, _CHANGED, view.known)

    def write_lagging(self, view: View) -> None:
        """Bring entity pages, transcripts and MEMORY.md up to date."""
        self.write_changed(view)
        if (since := _progress(view, _LAGGING)) < view.known:
            self._write_derived(Changes(view, since))

    def write_all(self, view: View) -> None:
        """Render every page, and remove those that no longer exist. People's work stays."""
        if not view.known:
            return
        self._write_editable(Changes(view, 0))
        self._write_derived(Changes(view, 0))
        self.remove_stale(view)

    def remove_stale(self, view: View) -> None:
        self.files.remove(DRAFT)
        self.files.remove(SECOND_DRAFT)
        for path in strangers(self.files, view):
            if is_generated(view, path, self.files.read(path)):
                self.files.remove(path)

    def restore(self, view: View, paths: Collection[str]) -> None:
        """Render these pages again, whatever their files hold."""
        others = set(paths)
        for page in pages_at(view, paths):
            self.files.write(page.path, page.text)
            others.remove(page.path)
        if ONTOLOGY in others:
            self.files.write(ONTOLOGY, render_ontology(view))
        if others - {ONTOLOGY}:
            self._write_derived(Changes(view, 0))

    def write_after_erasure(self, view: View) -> None:
        """`write_all`, on the index as erasure left it, sparing no page that may hold erased text.

        An edit survives only if the rest of its file is as it would be rendered now.
        """
        for path in strangers(self.files, view):
            if is_left_over(view, path, self.files.read(path) or b""):
                self.files.remove(path)
        self.files.remove(SYNC_JOURNAL)
        place_new_entries(view)
        for page in editable_pages(Changes(view, 0)):
            self.files.write(page.path, page.text, partial(differs_only_by_edit, view, page))
        self.write_all(view)

    def edited_ontology(self, view: View) -> Mapping[str, Any] | None:
        """The space's own ontology as an edit of ontology.yaml leaves it, if there is one."""
        data = self.files.read(ONTOLOGY) if self.files.keeps_edits else None
        if (
            not data
            or is_blank(data)
            or (view.known and decode(data, ONTOLOGY) == render_ontology(view))
        ):
            return None
        return edited_layer(view, data, _progress(view, _CHANGED))

    def _write_editable(self, changes: Changes) -> None:
        place_new_entries(changes.view)
        self._write_files(changes)
        self.note_done(changes.view, changes.bounds)

    def _write_files(self, changes: Changes) -> None:
        view = changes.view
        for page in editable_pages(changes):
            self.files.write(page.path, page.text, partial(is_edited, view, page))
        if changes.ontology:
            self.files.write(ONTOLOGY, render_ontology(view), lambda _: self._keeps_ontology(view))

    def _keeps_ontology(self, view: View) -> bool:
        try:
            return self.edited_ontology(view) is not None
        except InvalidInput:
            return True

    def _write_derived(self, changes: Changes) -> None:
        self._write_to_end(changes.view, derived_pages(changes))

    def _write_to_end(self, view: View, last_pages: Iterable[tuple[str, str]]) -> None:
        for path, text in last_pages:
            self.files.write(path, text)
        forget_passed_bounds(view)
        write_value(view.db, _LAGGING, view.known)
