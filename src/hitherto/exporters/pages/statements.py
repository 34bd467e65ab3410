"""Facts and notes as the short lines that entity pages and MEMORY.md list."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from hitherto.exporters.pages import markdown as md
from hitherto.exporters.pages.places import entity_pages
from hitherto.index.encoding import EACH, each
from hitherto.index.versions import Version
from hitherto.index.view import View

# A page names its own entity on every line.
_plain = lru_cache(maxsize=1)(md.line)


def holds_now(view: View, version: Version) -> bool:
    return version.start_earliest <= view.now < version.end_latest


def current_notes(view: View, up: str, rest: str, *parameters: object) -> Iterator[tuple[int, str]]:
    """The entry and list item of each note that holds now. `rest` ends the query, from `?2`."""
    rows = view.rows(
        "SELECT entry, key, kind, path, substr(text, 1, 121) FROM notes n WHERE text IS NOT NULL "
        "AND entry = (SELECT entry FROM notes WHERE key = n.key AND at <= ?1 "
        f"ORDER BY at DESC, entry DESC LIMIT 1) {rest}",
        view.now,
        *parameters,
    )
    for entry, key, kind, path, text in rows:
        excerpt = md.inline(md.shortened(text, 120)).strip()
        yield entry, f"- [{md.inline(key)}]({up}{path}) ({md.inline(kind)}): {excerpt}"


class Statements:
    """Reads what some versions refer to. `up` leads from the page to the space's folder."""

    def __init__(
        self, view: View, versions: Sequence[Version], up: str, entities: Iterable[int] = ()
    ) -> None:
        self.up = up
        ends = {v.subject for v in versions} | {v.object for v in versions if not v.is_value}
        self.entities = entity_pages(view, ends.union(entities))
        self._links = {entity: page.link(up) for entity, page in self.entities.items()}
        terms = {v.predicate for v in versions} | {v.object for v in versions if v.is_value}
        sql = f"SELECT entry, type, text FROM terms WHERE entry IN {EACH}"
        phrase = view.ontology.phrase
        self._terms = {
            entry: md.inline(phrase(text) if kind == "predicate" else md.shortened(text, 200))
            for entry, kind, text in view.rows(sql, each(terms))
        }
        sql = f"SELECT entry, path FROM facts WHERE entry IN {EACH}"
        self._paths = dict(view.rows(sql, each({v.fact for v in versions})))

    def sentence(self, version: Version, on_page_of: int | None = None) -> str:
        """Its verb links to the fact's file, and its ends to their pages."""
        verb = f"[{self._terms[version.predicate]}]({self.up}{self._paths[version.fact]})"
        subject = self._end(version.subject, on_page_of)
        if version.is_value:
            return f"{subject} {verb} {self._terms[version.object]}"
        return f"{subject} {verb} {self._end(version.object, on_page_of)}"

    def item(self, version: Version, on_page_of: int | None = None) -> str:
        window = md.window(version.start_said, version.end_said)
        disputed = " (in conflict)" if version.conflicts else ""
        return f"- {self.sentence(version, on_page_of)}, {window}{disputed}"

    def _end(self, entity: int, on_page_of: int | None) -> str:
        if entity == on_page_of:
            return _plain(self.entities[entity].named.name)
        return self._links[entity]
