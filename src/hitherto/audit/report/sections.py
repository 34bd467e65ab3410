"""The sections of a report."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from hitherto.audit.report.blocks import Block, Fields, Heading, Paragraph, Quote, Table
from hitherto.audit.report.comparing import Side
from hitherto.exporters.pages.markdown import bound, window
from hitherto.index.notes import build_notes, note_versions
from hitherto.index.sources import shown_claims, testimonies
from hitherto.index.versions import Version
from hitherto.index.view import View
from hitherto.timeline.reports import Difference
from hitherto.timeline.results import Fact, Testimony
from hitherto.timeline.wording import counted, triple

_CHANGES = {
    "began": "Began",
    "ended": "Ended",
    "added": "Learnt later",
    "revised": "Revised",
    "superseded": "Absorbed by another fact",
    "retracted": "Retracted",
}
_SAYS = {"holds": "", "ended": "Says that it ended.", "never": "Says that it was never true."}


def instant(time: datetime) -> str:
    return f"{time.isoformat(' ')[:19]} UTC"


def period(as_of: str) -> str:
    """
    >>> period("2026-03-01T00:00:00Z..2026-03-31T23:59:59.999999Z"), period("all")
    ('2026-03-01 00:00 UTC to 2026-03-31 23:59 UTC', 'any time')
    """
    ends = zip(as_of.split(".."), ("the beginning", "the end of time"), strict=False)
    return "any time" if as_of == "all" else " to ".join(bound(end) or open_ for end, open_ in ends)


def belief(view: View) -> str:
    if not view.known:
        return "before the first commit"
    return f"commit {view.known}, recorded {instant(view.commit(view.known).recorded_at)}"


def fact_table(facts: Sequence[Fact], changes: Sequence[Difference]) -> Block:
    since = {one.before.id: _CHANGES[one.kind] for one in changes if one.before}
    rows = [[triple(fact), _held(fact), since.get(fact.id, ""), fact.id] for fact in facts]
    return Table(["Fact", "Held", "Since then", "Id"], rows) if rows else Paragraph("No facts.")


def change_table(changes: Sequence[Difference]) -> Block:
    rows = []
    for one in changes:
        shown = one.after or one.before
        assert shown is not None
        was = _held(one.before) if one.before and one.commit else ""
        now = "" if one.kind in ("retracted", "superseded") else _held(shown)
        if one.kind == "revised" and one.before and triple(one.before) != triple(shown):
            was = f"{triple(one.before)}, {was}"
        now += f" See {shown.replaced_by}." if shown.replaced_by else ""
        fact = f"{triple(shown)} ({shown.id})"
        rows.append([_CHANGES[one.kind], fact, was, now.strip(), _blame(one)])
    return (
        Table(["Change", "Fact", "Was", "Is", "Recorded"], rows) if rows else Paragraph("Nothing.")
    )


def evidence(view: View, versions: Sequence[Version], facts: Sequence[Fact]) -> Iterator[Block]:
    for version, fact in zip(versions, facts, strict=True):
        known = min(view.known, version.until - 1)
        claims, count = shown_claims(view, [version.fact], known)[version.fact]
        yield Heading(3, triple(fact))
        yield Fields(
            [
                ("Held", _held(fact)),
                ("Version", f"{fact.id} of commit {fact.commit}, {instant(fact.recorded_at)}"),
                ("Closed because", fact.end_reason),
            ]
        )
        yield from map(_testimony, testimonies(view, claims))
        if more := count - len(claims):
            yield Paragraph(f"{counted(more, 'more source')}: hitherto why {fact.id}")


def notes(side: Side, is_filtered: bool) -> Iterator[Block]:
    about = (side.entity or 0) if is_filtered else None
    found = build_notes(side.view, note_versions(side.view, side.asked, about=about))
    if found:
        yield Heading(2, f"Notes ({len(found):,})")
    for note in found:
        commit = side.view.commit(note.commit)
        who = _who(commit.actor, commit.on_behalf_of)
        recorded = f"Recorded by {who} in commit {note.commit}, {instant(note.recorded_at)}."
        yield Quote(note.text, f"The {note.kind} {note.key}. {recorded}")


def _testimony(one: Testimony) -> Quote:
    claim = f"{one.subject} {one.predicate} {one.object}, {window(one.valid_from, one.valid_to)}"
    where = one.message_id and f"message {one.message_id} of {one.conversation}"
    where = where or (one.record_id and f"record {one.record_id}")
    origin = ", ".join(filter(None, (one.speaker or one.source, instant(one.at), where)))
    how = f"Extracted by {one.extractor}" if one.extractor else "Given as a claim"
    sentences = (
        f"Said: {origin}.",
        _SAYS[one.kind],
        "A person's edit." if one.pinned else how + (f", model {one.model}." if one.model else "."),
        f"Recorded by {_who(one.actor, one.on_behalf_of)} in commit {one.commit},",
        f"{instant(one.recorded_at)}: {one.path}, line {one.line}.",
        one.reason and f"Reason: {one.reason}",
    )
    return Quote(one.quote or f"(No quote.) {claim}", " ".join(filter(None, sentences)))


def _held(fact: Fact) -> str:
    rivals = f" Conflicts with {', '.join(fact.conflicts_with)}." if fact.conflicts_with else ""
    held = window(fact.valid_from, fact.valid_to)
    return f"{held[0].upper()}{held[1:]}.{rivals}"


def _who(actor: str | None, on_behalf_of: str | None) -> str:
    return f"{actor} for {on_behalf_of}" if on_behalf_of else str(actor)


def _blame(one: Difference) -> str:
    if one.recorded_at is None:
        return "Known at both times."
    who = f"Commit {one.commit}, {instant(one.recorded_at)}, by {_who(one.actor, one.on_behalf_of)}"
    return f"{who}: {one.reason}" if one.reason else f"{who}."
