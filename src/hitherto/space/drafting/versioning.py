"""From the reconciler's results to entries: which fact keeps which id, and what changed."""

from hitherto.exporters.paths import fact_path
from hitherto.index.encoding import EACH, each, load
from hitherto.index.entities import describe
from hitherto.index.timelines import Derivation, derive, fact_holding
from hitherto.index.versions import Version, select_versions
from hitherto.record.commits import Fields
from hitherto.space.drafting.draft import Draft, present, random_id
from hitherto.space.drafting.shortcuts import ShortPaths
from hitherto.timeline.bounds import FOREVER
from hitherto.timeline.statements import Span


def settle(draft: Draft) -> None:
    """Reconcile the timelines that the draft touched, and add the results. Once a commit."""
    draft.flush()
    if draft.touched:
        short = ShortPaths(draft)
        found = derive(draft.view, short.take(draft.touched))
        versioning = _Versioning(draft, found, short)
        versioning.write()
        short.remember(found, versioning.fact_of)
        draft.touched = {}
        draft.flush()


class _Versioning:
    def __init__(self, draft: Draft, found: Derivation, short: ShortPaths) -> None:
        self.draft = draft
        self.found = found
        self.spans = found.spans + short.spans
        self.span_of = {claim: span for span in found.spans for claim in span.claims}
        self.fact_of = dict(short.fact_of)
        terms = {number for span in self.spans for number in (span.predicate, span.object)}
        sql = f"SELECT entry, text FROM terms WHERE entry IN {EACH}"
        self.terms: dict[int, str] = dict(draft.view.rows(sql, each(terms)))

    def write(self) -> None:
        self._pass_on_ids()
        kept = each(self.fact_of.values())
        self._make_facts([span for span in self.spans if span not in self.fact_of])
        condition = f"fact IN {EACH} AND +until = {FOREVER}"
        versions = select_versions(self.draft.view, condition, kept)
        present_version = {version.fact: version for version in versions}
        for span in self.spans:
            self._write_change(span, present_version.get(self.fact_of[span]))

    def _pass_on_ids(self) -> None:
        """Each fact, oldest first, passes its id to the result with its earliest claim."""
        statements = self.found.statements
        for fact, claims in sorted(self.found.held.items()):
            surviving = [claim for claim in claims if claim in self.span_of]
            if not surviving:
                self.draft.add("outcome", {"fact": fact, "status": "retracted"})
                continue
            span = self.span_of[min(surviving, key=lambda claim: (statements[claim].at, claim))]
            if (heir := self.fact_of.setdefault(span, fact)) != fact:
                self.draft.add("outcome", {"fact": fact, "status": "superseded", "into": heir})

    def _make_facts(self, spans: list[Span]) -> None:
        ends = {end for span in spans for end in (span.subject, span.object)}
        named = describe(self.draft.view, ends - self.terms.keys())
        words = self.terms | {entity: one.name for entity, one in named.items()}
        for span in spans:
            fact_id = random_id("f")
            triple = words[span.subject], words[span.predicate], words[span.object]
            path = fact_path(*triple, fact_id)
            self.fact_of[span] = self.draft.add("fact", {"id": fact_id, "path": path})

    def _write_change(self, span: Span, version: Version | None) -> None:
        fact = self.fact_of[span]
        if held := self.found.held.get(fact):
            sources = present(
                add=[claim for claim in span.claims if claim not in held],
                drop=sorted(held.difference(span.claims)),
            )
        else:
            sources = {"add": list(span.claims)} if span.claims else {}
        successor = self._successor(span)
        conflicts = (
            sorted({self.fact_of[other] for other in span.conflicts}) if span.conflicts else []
        )
        if version and self._is_unchanged(span, version, successor, conflicts):
            if sources:
                self.draft.add("sources", {"fact": fact} | sources)
            return
        fields: Fields = {"fact": fact, "subject": span.subject, "predicate": span.predicate}
        fields["value" if span.object in self.terms else "object"] = span.object
        if span.start:
            fields["from"] = list(span.start)
        if span.end:
            fields["to"] = list(span.end)
        if successor:
            fields["replaced_by"] = successor
        if conflicts:
            fields["conflicts"] = conflicts
        fields.update(sources)
        self.draft.add("version", fields)

    def _successor(self, span: Span) -> int | None:
        if self.found.causes and span.end:
            for claim in reversed(span.claims):
                if cause := self.found.causes.get(claim):
                    heir = self.span_of.get(cause)
                    if heir is not span:
                        return self.fact_of[heir] if heir else fact_holding(self.draft.view, cause)
        return self.fact_of[span.replaced_by] if span.replaced_by else None

    def _is_unchanged(
        self, span: Span, version: Version, successor: int | None, conflicts: list[int]
    ) -> bool:
        ends = (version.subject, version.object)
        is_turned = span.predicate in self.draft.view.symmetric and ends == (
            span.object,
            span.subject,
        )
        return (
            (is_turned or ends == (span.subject, span.object))
            and (version.predicate, version.start, version.end, version.replaced_by)
            == (span.predicate, span.start, span.end, successor)
            and load(version.conflicts or "[]") == conflicts
        )
