"""Whether the facts are what the time rules make of the claims."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from hitherto.index.encoding import EACH, each, load
from hitherto.index.timelines import Derivation, Timelines, Triple
from hitherto.index.versions import Version, select_versions
from hitherto.index.view import View
from hitherto.timeline.bounds import FOREVER
from hitherto.timeline.statements import RULES_VERSION, Span
from hitherto.timeline.verification import Checked

_BATCH = 2000
_LAST_CHANGES = f"""
    SELECT subject, predicate, object, max(max(since, iif(until < {FOREVER}, until, 0)))
    FROM claims GROUP BY 1, 2, 3 ORDER BY 1, 2, 3"""
_UNSOURCED = f"""
    SELECT entry FROM versions v WHERE until = {FOREVER} AND (
        NOT EXISTS (SELECT 1 FROM sources WHERE fact = v.fact AND until = {FOREVER})
        OR NOT EXISTS (SELECT 1 FROM facts WHERE entry = v.fact AND until = {FOREVER})
        OR EXISTS (SELECT 1 FROM versions WHERE fact = v.fact AND +until = v.until
            AND entry < v.entry))"""


class Mismatch(NamedTuple):
    entry: int
    message: str


def underived_facts(head: View, checked: Checked, half: int) -> Iterator[Mismatch]:
    """Each version that the claims do not give, and each claim whose fact is missing.

    Only in half 0 or 1 of the timelines, though `checked` counts them all.
    """
    # Past the head, so that a `replaces` counts only if the ledger gives its claim a fact.
    view = View(head.db, head.known + 1, head.now)
    for (entry,) in () if half else view.db.execute(_UNSOURCED):
        yield Mismatch(entry, "this version of a fact rests on no claim")
    timelines = _current_timelines(view, checked)
    batches = iter(lambda: list(islice(timelines, _BATCH)), [])
    for batch in islice(batches, half, None, 2):
        yield from _compare(view, Timelines(view, {}).derive(batch))


def _current_timelines(view: View, checked: Checked) -> Iterator[Triple]:
    """One triple from each timeline that the running rules were the last to reconcile."""
    others = set(view.column("SELECT number FROM commits WHERE rules != ?", RULES_VERSION))
    scope = Timelines(view, {}).scope
    for _, group in groupby(view.db.execute(_LAST_CHANGES), lambda row: scope(*row[:3])):
        latest = max(group, key=lambda row: row[3])
        if latest[3] in others:
            checked.timelines_skipped += 1
        else:
            checked.timelines += 1
            yield latest[:3]


def _compare(view: View, found: Derivation) -> Iterator[Mismatch]:
    condition = f"fact IN {EACH} AND +until = {FOREVER}"
    versions = {one.fact: one for one in select_versions(view, condition, each(found.held))}
    holder = {claim: fact for fact, claims in found.held.items() for claim in claims}
    fact_of = {span: holder.get(span.claims[0], 0) for span in found.spans}
    for span, fact in fact_of.items():
        if (version := versions.pop(fact, None)) is None:
            yield Mismatch(span.claims[0], "this claim makes a fact that the ledger lacks")
        elif part := _differing_part(view, found, span, version, fact_of):
            yield Mismatch(version.entry, f"this fact's {part} does not follow from its claims")
    for version in versions.values():
        yield Mismatch(version.entry, "this fact does not follow from its claims")


def _differing_part(
    view: View, found: Derivation, span: Span, version: Version, fact_of: dict[Span, int]
) -> str | None:
    stated = version.subject, version.predicate, version.object
    derived = span.subject, span.predicate, span.object
    if stated != derived and not (span.predicate in view.symmetric and stated[::-1] == derived):
        return "subject, predicate or object"
    if (version.start, version.end) != (span.start, span.end):
        return "window"
    if found.held[version.fact] != set(span.claims):
        return "list of sources"
    if version.conflicts or span.conflicts:
        rivals = sorted({fact_of[other] for other in span.conflicts})
        if load(version.conflicts or "[]") != rivals:
            return "list of conflicts"
    # A `replaces` links to the fact that held its claim then, which may since have been absorbed.
    is_linked = bool(found.causes) and any(claim in found.causes for claim in span.claims)
    if not is_linked and version.replaced_by != (span.replaced_by and fact_of[span.replaced_by]):
        return "successor"
    return None
