"""MEMORY.md: an index short enough for an agent to load whole."""

from collections.abc import Iterable, Iterator

from hitherto.exporters.pages import markdown as md
from hitherto.exporters.pages.places import entity_pages
from hitherto.exporters.pages.statements import Statements, current_notes
from hitherto.exporters.paths import transcript_path
from hitherto.index.versions import select_versions
from hitherto.index.view import View
from hitherto.timeline.wording import counted

# Each section's most lines and bytes. With the headings they stay within 200 lines and 25 KB.
_FACTS = (90, 15_000)
_NOTES = (30, 4_500)
_ENTITIES = (40, 3_000)
_CONVERSATIONS = (10, 800)


def render_memory(view: View) -> str:
    facts = counted(view.scalar("SELECT count(*) FROM facts"), "fact file")
    entities = view.scalar("SELECT count(*) FROM page_entities") - len(view.merges)
    notes = current_notes(view, "", "ORDER BY entry DESC LIMIT ?2", _NOTES[0])
    blocks = [
        f"# Memory of {md.inline(md.shortened(view.space.get('id', ''), 200))}",
        f"As of {md.minute(view.now)} (commit {view.known}): {facts} in `facts/` and "
        f"{counted(entities, 'entity', 'entities')} in `entities/`. This page lists the latest. "
        "An entity's page has its timeline, and a fact's file has its quotes. To correct a fact, "
        "edit the front matter of its file and run `hitherto sync`.",
        _section("True now", _latest_facts(view), _FACTS),
        _section("Notes", (item for _, item in notes), _NOTES),
        _section("Entities", _main_entities(view), _ENTITIES),
        _section("Conversations", _latest_conversations(view), _CONVERSATIONS),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(title: str, items: Iterable[str], limits: tuple[int, int]) -> str:
    lines: list[str] = []
    most, room = limits
    for item in items:
        if (size := len(item.encode()) + 1) <= room and len(lines) < most:
            lines.append(item)
            room -= size
    return f"## {title}\n\n" + "\n".join(lines) if lines else ""


def _latest_facts(view: View) -> Iterator[str]:
    condition = "+until > ?1 AND start_earliest <= ?2 AND end_latest > ?2 ORDER BY 1 DESC LIMIT ?3"
    versions = select_versions(view, condition, view.known, view.now, _FACTS[0])
    return map(Statements(view, versions, "").item, versions)


def _main_entities(view: View) -> Iterator[str]:
    sql = "SELECT entity, facts FROM page_entities WHERE facts > 0 ORDER BY facts DESC, 1 LIMIT ?"
    counts = dict(view.rows(sql, _ENTITIES[0]))
    pages = entity_pages(view, counts)
    return (f"- {pages[one].link('')}: {counted(n, 'fact')}" for one, n in counts.items())


def _latest_conversations(view: View) -> Iterator[str]:
    rows = view.rows(
        "SELECT conversation, stem FROM page_messages CROSS JOIN messages USING (entry) "
        "ORDER BY entry DESC LIMIT 2000"
    )
    return (
        f"- [{md.inline(name)}]({transcript_path(stem, 1)})" for name, stem in dict(rows).items()
    )
