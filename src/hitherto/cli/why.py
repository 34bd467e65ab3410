"""The `why` command: a fact's evidence."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hitherto.cli.call import Call
from hitherto.cli.fact_views import span, when
from hitherto.cli.hints import finding_fact, warn_of_edits
from hitherto.cli.options import AsOf, Cursor, FactId, KnownAt
from hitherto.cli.output import heading, say, tell
from hitherto.cli.tables import print_fields, print_hanging, print_table
from hitherto.timeline.wording import triple

if TYPE_CHECKING:
    from hitherto.timeline.results import Evidence, Fact, Testimony

_KINDS = {"holds": "", "ended": "it ended: ", "never": "never true: "}


def why(
    call: Call,
    fact_id: FactId,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    limit: Annotated[int, Option(metavar="N", help="Show at most this many sources.")] = 100,
    cursor: Cursor = None,
) -> None:
    with finding_fact(call, fact_id):
        found = call.space.why(fact_id, as_of=as_of, known_at=known_at, limit=limit, cursor=cursor)
    call.show(found, lambda: _print_evidence(call, found))
    if found.next_cursor and not call.json:
        tell(f"There are more sources: add --cursor {found.next_cursor}")
    warn_of_edits(call, [found.fact])


def _print_evidence(call: Call, evidence: "Evidence") -> None:
    fact = evidence.fact
    heading(fact.text)
    print_fields(
        [
            ("Fact", f"{fact.id}  {triple(fact)}"),
            ("Valid", _valid(call, fact)),
            ("Status", fact.status),
            ("Reason", fact.reason),
            ("Closed", fact.end_reason),
            *(("Replaces", _mention(call, other)) for other in evidence.replaces),
            ("Replaced by", evidence.replaced_by and _mention(call, evidence.replaced_by)),
            ("Conflicts with", ", ".join(fact.conflicts_with)),
            ("Metadata", _json(fact.metadata)),
            ("File", call.file(fact.path)),
        ],
        indent="  ",
    )
    _print_testimonies(call, "Sources", evidence.sources)
    _print_testimonies(call, "Also said, without authority", evidence.support)
    _print_testimonies(call, "Disputed, without authority", evidence.disputes)
    _print_testimonies(call, "Corrected", evidence.corrections)
    if len(evidence.versions) > 1:
        say()
        heading("Versions")
        print_table(
            ["commit", "recorded", "believed until", "valid"],
            (
                [v.commit, when(v.recorded_at, call.zone), when(v.superseded_at, call.zone), valid]
                for v in evidence.versions
                for valid in [_valid(call, v)]
            ),
            whole=("commit", "recorded", "believed until"),
        )


def _print_testimonies(call: Call, title: str, testimonies: Sequence["Testimony"]) -> None:
    for number, one in enumerate(testimonies):
        say()
        if not number:
            heading(title)
        place = f" in {one.conversation}" if one.conversation else ""
        print_hanging("  ", f"{when(one.at, call.zone)}  {_teller(one)}{place}")
        claim = f"{_KINDS[one.kind]}{one.subject} {one.predicate} {one.object}"
        print_fields(
            [
                ("Quote", one.quote and f'"{one.quote}"'),
                ("Record", one.record and _json(one.record)),
                ("Claim", ", ".join(filter(None, [claim, _valid(call, one)]))),
                ("Reason", one.reason),
                ("Read by", " ".join(filter(None, [one.extractor, one.model]))),
                ("Ledger", f"{call.file(one.path)}:{one.line} (commit {one.commit})"),
            ],
            indent="    ",
        )


def _teller(one: "Testimony") -> str:
    if one.record_id:
        return f"{one.source} record {one.record_id}"
    actor = f"{one.actor} for {one.on_behalf_of}" if one.on_behalf_of else one.actor
    return one.speaker or one.source or actor


def _valid(call: Call, dated: "Fact | Testimony") -> str:
    return span(when(dated.valid_from, call.zone), when(dated.valid_to, call.zone))


def _mention(call: Call, fact: "Fact") -> str:
    return ", ".join(filter(None, [f"{fact.id}  {triple(fact)}", _valid(call, fact)]))


def _json(mapping: object) -> str:
    return json.dumps(mapping, ensure_ascii=False) if mapping else ""
