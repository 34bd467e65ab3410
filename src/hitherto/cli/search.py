"""The `search` command."""

from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

from hitherto.cli import hints
from hitherto.cli.call import Call
from hitherto.cli.fact_views import remark, span, when, window
from hitherto.cli.options import (
    AsOf,
    Cursor,
    Either,
    KnownAt,
    Where,
    flag,
    pairs,
    split_commas,
    text,
)
from hitherto.cli.tables import print_table

if TYPE_CHECKING:
    from hitherto.timeline.hits import Hit, Kind

Kinds = Annotated[
    list[str] | None,
    Option("--kinds", "--kind", metavar="KINDS", help="Any of fact,message,note,entity."),
]


def search(
    call: Call,
    query: Annotated[str, Either("A question, or any words.")],
    limit: Annotated[int, text("N", "Show at most this many. 10 by default.")] = 10,
    kinds: Kinds = None,
    conversation: Annotated[str | None, text("ID", "Only what this conversation said.")] = None,
    speaker: Annotated[str | None, text("WHO", "Only what this speaker said.")] = None,
    predicate: Annotated[str | None, text("NAME", "Only facts with this predicate.")] = None,
    where: Where = None,
    near: Annotated[list[str] | None, text("ENTITY", "Favour what is close to this.")] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    explain: Annotated[bool, flag("--explain", "Show each signal's part of the score.")] = False,
    cursor: Cursor = None,
) -> None:
    """Example: hitherto search "where does Ana live" --as-of 2026-03"""
    hits = call.space.search(
        query,
        limit,
        cast("list[Kind] | None", split_commas(kinds)),
        conversation=conversation,
        speaker=speaker,
        predicate=predicate,
        where=pairs("--where", where),
        near=near,
        as_of=as_of,
        known_at=known_at,
        explain=explain,
        cursor=cursor,
    )
    if not call.json:
        # There are nearly always weaker matches, so their cursor is for programs only.
        hits.next_cursor = None
        if call.db.settings.embedder != "none":
            hits.notice = None  # The log has said it.
    hints.show_page(call, hits, lambda: _print_hits(hits, call.zone), "matches")
    hints.warn_of_edits(call, filter(None, (hit.fact or hit.note for hit in hits)))


def _print_hits(hits: "list[Hit]", zone: str) -> None:
    print_table(
        ["score", "kind", "text", "when", "id"],
        ([f"{h.score:.2f}", h.kind, _text(h), _when(h, zone), _id(h)] for h in hits),
        whole=("score", "kind", "when"),
        remarks=[_remark(hit) for hit in hits],
    )


def _text(hit: "Hit") -> str:
    shown = f"… {hit.passage} …" if hit.passage else hit.text
    return f"{hit.speaker}: {shown}" if hit.kind == "message" and hit.speaker else shown


def _when(hit: "Hit", zone: str) -> str:
    return span(*window(hit.fact, zone)) if hit.fact else when(hit.at, zone)


def _id(hit: "Hit") -> str:
    if found := hit.fact or hit.entity:
        return found.id
    return hit.note.key if hit.note else f"{hit.conversation} {hit.message_id}"


def _remark(hit: "Hit") -> str:
    remarks = [
        "stale" if hit.stale else "",
        "outdated" if hit.outdated else "",
        remark(hit.fact) if hit.fact else "",
        ", ".join(f"{name} {part:+.2f}" for name, part in (hit.explanation or {}).items()),
    ]
    return "; ".join(filter(None, remarks))
