"""Adding claims to a long timeline without reading its other claims."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from hitherto.index.encoding import EACH, dump, each, load
from hitherto.index.timelines import Derivation, Scope, Timelines, Triple, statement_of
from hitherto.index.versions import latest_versions
from hitherto.record.commits import Entry, Fields
from hitherto.space.drafting.draft import Draft
from hitherto.timeline.bounds import parse_bound
from hitherto.timeline.reconcile.shortcut import Summary, advance, is_recent, summarise
from hitherto.timeline.statements import Span

_MOVES_CLAIMS = frozenset({"ontology", "merge", "unmerge", "filing"})
_SCOPE = "subject = ? AND predicate = ? AND object = ?"


class ShortPaths:
    """`take` the timelines that it can settle; `remember` summaries once facts have numbers."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.db = draft.view.db
        # The spans that may have changed. Their `claims` hold only the new ones.
        self.spans: list[Span] = []
        self.fact_of: dict[Span, int] = {}
        self._timelines = Timelines(draft.view, {})
        self._advanced: list[tuple[Scope, Summary, list[Span]]] = []

    def take(self, triples: Iterable[Triple]) -> Iterable[Triple]:
        """Returns the triples that still need the full reconciler."""
        if not self.draft.view.scalar("SELECT 1 FROM summaries LIMIT 1"):
            return triples
        kinds = {entry.kind for entry in self.draft.entries}
        if kinds & _MOVES_CLAIMS:
            self.db.execute("DELETE FROM summaries")
        new = [(e, e.fields) for e in self.draft.entries if e.kind == "claim" and e.fields]
        # These can change a timeline other than their own, through a `replaces`.
        has_causes = self.draft.view.scalar("SELECT 1 FROM claims WHERE cause IS NOT NULL LIMIT 1")
        if "retraction" in kinds or (has_causes and any(_reaches_out(one) for _, one in new)):
            return triples
        scope = self._timelines.scope
        summarised = self._summarised(fields["timeline"][0] for _, fields in new)
        claims = defaultdict(list)
        for entry, fields in new:
            if fields["timeline"][0] in summarised:
                claims[scope(*fields["timeline"])].append(entry)
        settled = {one for one, entries in claims.items() if self._advance(one, entries)}
        if not settled:
            return triples
        return [triple for triple in triples if scope(*triple) not in settled]

    def remember(self, found: Derivation, fact_of: Mapping[Span, int]) -> None:
        summarised = self._summarised(scope[0] for scope in found.scopes)
        stale = [_key(scope) for scope in found.scopes if scope[0] in summarised]
        self.db.executemany(f"DELETE FROM summaries WHERE {_SCOPE}", stale)
        fresh = [
            (scope, summarise(statements, spans, found.behaviours), spans)
            for scope, statements, spans in found.long
        ]
        for scope, summary, spans in fresh + self._advanced:
            recent = [fact_of[span] for span in spans if is_recent(span, summary)]
            row = (*_key(scope), dump([summary, recent]))
            self.db.execute("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)", row)

    def _summarised(self, subjects: Iterable[int]) -> set[int]:
        """Those with a summary of any timeline, which few have."""
        sql = f"SELECT subject FROM summaries WHERE subject IN {EACH}"
        return set(self.draft.view.column(sql, each(set(subjects))))

    def _advance(self, scope: Scope, entries: list[Entry]) -> bool:
        stored = self.draft.view.scalar(
            f"SELECT summary FROM summaries WHERE {_SCOPE}", *_key(scope)
        )
        if stored is None:
            return False
        numbers, facts = load(stored)
        summary = Summary(*numbers)
        spans, fact_of = self._load(facts)
        recent, rules = list(spans), self._timelines.definition(scope[1])
        for entry in entries:
            fields = entry.fields or {}
            at = parse_bound(fields["at"]).earliest
            claim = statement_of(entry.number, tuple(fields["timeline"]), at, fields, rules)
            step = advance(summary, recent, claim, self._timelines.behaviours)
            if step is None:
                return False
            summary, new = step.summary, [step.span] if step.is_new else []
            spans += new
            recent = [span for span in recent + new if is_recent(span, summary)]
        self.spans += spans
        self.fact_of |= fact_of
        self._advanced.append((scope, summary, recent))
        return True

    def _load(self, facts: list[int]) -> tuple[list[Span], dict[Span, int]]:
        versions = latest_versions(self.draft.view, facts)
        span_of = {
            fact: Span(v.subject, v.predicate, v.object, v.start, v.end, [], [])
            for fact, v in versions.items()
        }
        spans = list(span_of.values())

        def linked(fact: int) -> Span:
            """An older fact is only ever pointed at, so it needs no content."""
            return span_of.setdefault(fact, Span(0, 0, 0, None, None, [], []))

        for fact, version in versions.items():
            span_of[fact].conflicts = list(map(linked, load(version.conflicts or "[]")))
            span_of[fact].replaced_by = linked(version.replaced_by) if version.replaced_by else None
        return spans, {span: fact for fact, span in span_of.items()}


def _reaches_out(claim: Fields) -> bool:
    return any(field in claim for field in ("kind", "replaces", "source", "pins"))


def _key(scope: Scope) -> Triple:
    return scope[0], scope[1], scope[2] or 0
