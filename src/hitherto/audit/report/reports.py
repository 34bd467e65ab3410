"""The two reports: one time with its corrections since, and two times compared."""

from collections.abc import Iterator
from dataclasses import dataclass

from hitherto.audit.commands import command
from hitherto.audit.report import sections
from hitherto.audit.report.as_html import as_html
from hitherto.audit.report.as_markdown import as_markdown
from hitherto.audit.report.blocks import Block, Fields, Heading, Paragraph
from hitherto.audit.report.comparing import Side, differences
from hitherto.index.encoding import EACH, each
from hitherto.index.facts import build_facts
from hitherto.index.versions import latest_versions
from hitherto.index.view import View
from hitherto.timeline.bounds import to_datetime
from hitherto.timeline.reports import Difference, Report, ReportFormat
from hitherto.timeline.results import Fact


@dataclass
class Reporter:
    """`head` is the latest commit, at the present moment."""

    space_id: str
    head: View
    entity: str | None
    format: ReportFormat

    def audit(self, then: Side, now: Side) -> Report:
        """`now` answers for the same period as `then`, at the head."""
        facts = build_facts(then.view, then.versions, then.asked, then.entity)
        changes = differences(then, now)
        learnt = [one for one in changes if one.kind in ("added", "revised")]
        blocks = [
            *self._opening([("", then)], now),
            Heading(2, f"What was believed ({len(facts):,})"),
            sections.fact_table(facts, changes),
            Heading(2, f"Corrected since ({len(changes):,})"),
            sections.change_table(changes),
            *([Heading(2, "Evidence")] if facts else []),
            *sections.evidence(then.view, then.versions, facts),
            *self._evidence_of(now, learnt, "Evidence for the corrections"),
            *sections.notes(then, self.entity is not None),
        ]
        return self._report("Audit", blocks, then, facts, changes)

    def diff(self, *sides: Side) -> Report:
        old, new = sorted(sides, key=lambda side: (side.view.known, side.asked))
        changes = differences(old, new)
        blocks = [
            *self._opening([("From: ", old), ("To: ", new)], new),
            Heading(2, f"What differs ({len(changes):,})"),
            sections.change_table(changes),
            *self._evidence_of(new, changes, "Evidence"),
        ]
        facts = [one.after for one in changes if one.after]
        return self._report("Audit of changes", blocks, new, facts, changes)

    @property
    def _hash(self) -> str | None:
        sql = "SELECT hash FROM commits WHERE number = ?"
        digest: str | None = self.head.scalar(sql, self.head.known)
        return digest

    def _opening(self, sides: list[tuple[str, Side]], latest: Side) -> Iterator[Block]:
        pairs: list[tuple[str, str | None]] = [("Entity", self.entity)]
        for lead, side in sides:
            pairs.append((f"{lead}true at".capitalize(), sections.period(side.as_of)))
            pairs.append((f"{lead}believed at".capitalize(), sections.belief(side.view)))
        digest = self._hash
        yield Fields(
            [
                *pairs,
                ("Written", sections.instant(to_datetime(self.head.now))),
                ("Head", digest and f"commit {self.head.known}, {digest}"),
                ("To check it", digest and command(self.space_id, "verify", f"--head={digest}")),
            ]
        )
        if self.entity is not None and latest.entity is None:
            yield Paragraph(f"No entity is called {self.entity}.")
        first = min(side.view.known for _, side in sides)
        if later := [str(at) for _, at, _ in self.head.documents("erasure") if at > first]:
            yield Paragraph(
                f"Text was erased afterwards (commit {', '.join(later)}). What rested on it alone "
                "is absent here, though it may have been believed then."
            )

    def _evidence_of(self, side: Side, changes: list[Difference], title: str) -> Iterator[Block]:
        facts = {one.after.id: one.after for one in changes if one.after}
        sql = f"SELECT id, entry FROM facts WHERE id IN {EACH}"
        numbers = dict(side.view.rows(sql, each(facts)))
        latest = latest_versions(side.view, numbers.values())
        if facts:
            yield Heading(2, title)
            versions = [latest[numbers[fact_id]] for fact_id in facts]
            yield from sections.evidence(side.view, versions, list(facts.values()))

    def _report(
        self,
        title: str,
        blocks: list[Block],
        side: Side,
        facts: list[Fact],
        changes: list[Difference],
    ) -> Report:
        render = as_html if self.format == "html" else as_markdown
        return Report(
            format=self.format,
            text=render(f"{title}: {self.space_id}", blocks),
            as_of=side.as_of,
            commit=side.view.known,
            head=self._hash,
            facts=facts,
            differences=changes,
        )
