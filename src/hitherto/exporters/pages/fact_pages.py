"""One file for each fact."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hitherto.exporters.pages import markdown as md
from hitherto.exporters.pages.changes import commit_passing
from hitherto.exporters.pages.front_matter import front_matter
from hitherto.exporters.pages.places import entity_pages, message_link
from hitherto.index.encoding import EACH, each
from hitherto.index.facts import build_facts
from hitherto.index.versions import Version, latest_versions
from hitherto.index.view import View
from hitherto.timeline.results import Fact, Source

FACT_FIELDS = ("subject", "predicate", "object", "valid_from", "valid_to", "status")
_UP = "../../"
_BATCH = 500
_FOOTER = "\n\n<!-- Generated. To correct it, edit the front matter and run `hitherto sync`. -->\n"
_KINDS = {"holds": "", "ended": "says it ended", "never": "says it was never true"}


class FactPage(NamedTuple):
    path: str
    text: str
    fact: Fact
    version: Version
    commit: int

    @property
    def is_gone(self) -> bool:
        """Retracted, or absorbed by another fact."""
        return self.fact.superseded_at is not None


def fact_pages(view: View, facts: Sequence[int]) -> Iterator[FactPage]:
    for first in range(0, len(facts), _BATCH):
        versions = list(latest_versions(view, facts[first : first + _BATCH]).values())
        built = build_facts(view, versions)
        renderer = _Renderer(view, versions, built)
        for version, fact in zip(versions, built, strict=True):
            yield renderer.page(version, fact)


class _Renderer:
    def __init__(self, view: View, versions: list[Version], facts: list[Fact]) -> None:
        self.view = view
        ends = {v.subject for v in versions} | {v.object for v in versions if not v.is_value}
        self.entities = entity_pages(view, ends)
        sql = (
            "SELECT fact, max(iif(until <= ?1, until, since)) FROM sources "
            f"WHERE fact IN {EACH} AND since <= ?1 GROUP BY fact"
        )
        self.sourced_in = dict(view.rows(sql, view.known, each(v.fact for v in versions)))
        others = [i for fact in facts for i in (fact.replaced_by, *fact.conflicts_with) if i]
        sql = f"SELECT id, path FROM facts WHERE id IN {EACH}"
        self.paths = dict(view.rows(sql, each(others))) if others else {}

    def page(self, version: Version, fact: Fact) -> FactPage:
        subject = self.entities[version.subject]
        target = None if version.is_value else self.entities[version.object]
        ends = [subject, target] if target else [subject]
        fields: dict[str, str | int | list[str] | None] = {
            "id": fact.id,
            "subject": fact.subject,
            "predicate": fact.predicate,
            "object": fact.object,
            "valid_from": fact.valid_from,
            "valid_to": fact.valid_to,
            "status": fact.status,
        }
        if fact.replaced_by:
            fields["replaced_by"] = fact.replaced_by
        fields["conflicts_with"] = fact.conflicts_with
        fields["recorded_at"] = fact.recorded_at.isoformat()[:19] + "Z"
        fields["commit"] = commit = max(self._changed_in(version), *(end.named_in for end in ends))
        fields["entities"] = [end.wikilink for end in ends]
        phrase = self.view.ontology.phrase(fact.predicate)
        shown = target.link(_UP) if target else md.inline(md.shortened(fact.object, 200))
        blocks = [front_matter(fields), f"# {subject.link(_UP)} {md.inline(phrase)} {shown}"]
        if fact.text != f"{fact.subject} {phrase} {fact.object}":
            blocks.append(md.line(fact.text))
        blocks += self._standing(fact)
        blocks += self._sources(fact)
        return FactPage(fact.path, "\n\n".join(blocks) + _FOOTER, fact, version, commit)

    def _changed_in(self, version: Version) -> int:
        view = self.view
        if version.until <= view.known:
            return version.until
        commit = max(version.since, self.sourced_in.get(version.fact, 0))
        for moment in (version.start_earliest, version.end_latest):
            if view.commit(commit).time < moment <= view.now:
                commit = commit_passing(view, moment)
        return commit

    def _standing(self, fact: Fact) -> Iterator[str]:
        yield f"**{fact.status.capitalize()}**, {md.window(fact.valid_from, fact.valid_to)}."
        if fact.reason:
            yield f"Reason: {md.inline(fact.reason)}"
        if fact.replaced_by:
            verb = "Absorbed" if fact.superseded_at else "Replaced"
            yield f"{verb} by {self._link(fact.replaced_by)}."
        if fact.end_reason:
            verb = "was retracted" if fact.status == "retracted" else "ends"
            yield f"Why it {verb}: {md.inline(fact.end_reason)}"
        if fact.conflicts_with:
            yield f"Conflicts with {', '.join(map(self._link, fact.conflicts_with))}."

    def _link(self, fact_id: str) -> str:
        # The file's name, since it never changes and says what the fact is about.
        path = self.paths[fact_id]
        return f"[{md.inline(path.rpartition('/')[2].removesuffix('.md'))}]({_UP}{path})"

    def _sources(self, fact: Fact) -> Iterator[str]:
        yield "## Sources"
        for source in fact.sources:
            if source.quote:
                yield md.blockquote(source.quote)
            yield "- " + " · ".join(filter(None, self._credits(source, fact)))
        if hidden := fact.source_count - len(fact.sources):
            yield f"{md.counted(hidden, 'more source')}: `hitherto why {fact.id}`."

    def _credits(self, source: Source, fact: Fact) -> Iterator[str]:
        yield md.bound(source.at.isoformat())
        yield md.inline(source.speaker or source.source or "")
        yield _KINDS[source.kind]
        if source.record_id:
            yield f"record {md.inline(source.record_id)}"
        if source.conversation:
            (place,) = self.view.rows(
                "SELECT stem, part, position FROM messages CROSS JOIN page_messages USING (entry) "
                "WHERE conversation = ? AND id = ? LIMIT 1",
                source.conversation,
                source.message_id,
            )
            yield f"[{md.inline(source.conversation)}]({_UP}{message_link(*place)})"
        yield f"[commit {source.commit}, line {source.line}]({_UP}{source.path})"
        if source.reason and source.reason not in (fact.reason, fact.end_reason):
            yield md.inline(source.reason)
