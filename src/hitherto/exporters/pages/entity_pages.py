"""One page for each entity: what is true now, its timeline, and the notes about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hitherto.exporters.pages import markdown as md
from hitherto.exporters.pages.front_matter import front_matter
from hitherto.exporters.pages.statements import Statements, current_notes, holds_now
from hitherto.index.encoding import EACH, each
from hitherto.index.versions import Version, select_versions
from hitherto.index.view import View

_BATCH = 2000
# A page is written whole on each change, and GitHub stops rendering long ones.
_SHOWN = 500
_RELATED = 100
_UP = "../"


class RenderedEntity(NamedTuple):
    path: str
    text: str
    entity: int
    fact_count: int


def render_entities(view: View, entities: Sequence[int]) -> Iterator[RenderedEntity]:
    for first in range(0, len(entities), _BATCH):
        batch = entities[first : first + _BATCH]
        renderer = _Renderer(view, batch)
        yield from list(map(renderer.page, batch))


class _Renderer:
    def __init__(self, view: View, entities: Sequence[int]) -> None:
        self.view = view
        self.timelines = self._timelines(entities)
        self.now = {
            entity: [version for version in timeline if holds_now(view, version)]
            for entity, timeline in self.timelines.items()
        }
        lists = (*self.timelines.values(), *self.now.values())
        shown = [version for versions in lists for version in versions[-_SHOWN:]]
        targets = [view.merges[entity] for entity in entities if entity in view.merges]
        self.statements = Statements(view, shown, _UP, [*entities, *targets])
        self.notes = self._notes(entities)

    def _timelines(self, entities: Sequence[int]) -> dict[int, list[Version]]:
        timelines: dict[int, list[Version]] = {entity: [] for entity in entities}
        parameters = (each(entities), self.view.known)
        for version in select_versions(self.view, f"subject IN {EACH} AND +until > ?", *parameters):
            timelines[version.subject].append(version)
        condition = f"object IN {EACH} AND +until > ? AND object != subject"
        for version in select_versions(self.view, condition, *parameters):
            timelines[version.object].append(version)
        for timeline in timelines.values():
            timeline.sort(key=Version.time_order)
        return timelines

    def _notes(self, entities: Sequence[int]) -> dict[int, list[str]]:
        view, wanted = self.view, set(entities)
        members = [*wanted, *(other for other in view.merges if view.root(other) in wanted)]
        about = defaultdict(set)
        sql = f"SELECT note, entity FROM note_links WHERE entity IN {EACH}"
        for note, entity in view.rows(sql, each(members)):
            about[note].add(view.root(entity))
        notes = defaultdict(list)
        condition = "AND entry IN (SELECT value FROM json_each(?2)) ORDER BY entry"
        for note, item in current_notes(view, _UP, condition, each(about)):
            for entity in about[note]:
                notes[entity].append(item)
        return notes

    def page(self, entity: int) -> RenderedEntity:
        pages, timeline = self.statements.entities, self.timelines[entity]
        page, target = pages[entity], self.view.merges.get(entity)
        fields: dict[str, str | list[str]] = {"entity": page.named.name, "id": page.named.id}
        if page.named.type:
            fields["type"] = page.named.type
        fields["aliases"] = page.named.aliases
        others = (
            version.object if version.subject == entity else version.subject
            for version in reversed(timeline[-_SHOWN:])
            if not version.is_value
        )
        related = list(dict.fromkeys([target] if target else others))[:_RELATED]
        fields["related"] = [pages[other].wikilink for other in related]
        blocks = [front_matter(fields), f"# {page.text}"]
        if target:
            blocks.append(f"Merged into {pages[target].link(_UP)}.")
        else:
            blocks += self._sections(entity)
        return RenderedEntity(page.path, "\n\n".join(blocks) + "\n", entity, len(timeline))

    def _sections(self, entity: int) -> Iterator[str]:
        now, timeline, notes = self.now[entity], self.timelines[entity], self.notes.get(entity)
        yield "## True now"
        yield "\n".join([self.statements.item(v, entity) for v in now[-_SHOWN:]]) or "Nothing."
        yield from _left_out(now, "`hitherto facts`")
        if timeline:
            rows = "\n".join([self._row(version, entity) for version in timeline[-_SHOWN:]])
            yield f"## Timeline\n\n| From | To | Fact |\n|---|---|---|\n{rows}"
            yield from _left_out(timeline, "`hitherto history`")
        if notes:
            yield "## Notes\n\n" + "\n".join(notes[-_SHOWN:])
            yield from _left_out(notes, "The `notes` folder")

    def _row(self, version: Version, entity: int) -> str:
        start, end = md.bound(version.start_said or ""), md.bound(version.end_said or "")
        planned = " (planned)" if version.start_earliest > self.view.now else ""
        return f"| {start} | {end} | {self.statements.sentence(version, entity)}{planned} |"


def _left_out(items: Sequence[object], elsewhere: str) -> Iterator[str]:
    if len(items) > _SHOWN:
        yield f"These are the latest {_SHOWN} of {len(items):,}. {elsewhere} has them all."
