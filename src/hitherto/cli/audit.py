"""`hitherto audit`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from hitherto.cli.call import Call
from hitherto.cli.export import Output, write_out
from hitherto.cli.fact_views import when
from hitherto.cli.hints import empty_space, show_page, unknown_entity
from hitherto.cli.options import AsOf, Cursor, Either, KnownAt, Limit, flag, text
from hitherto.cli.output import heading, say, tell
from hitherto.cli.tables import print_hanging
from hitherto.errors import InvalidInput

if TYPE_CHECKING:
    from hitherto.timeline.reports import LoggedRead


def audit(
    call: Call,
    entity: Annotated[str | None, Either("Only what is about this entity.")] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    format: Annotated[
        Literal["markdown", "html"] | None, Option(help="markdown, unless --output ends in .html.")
    ] = None,
    output: Output = None,
    diff: Annotated[bool, flag("--diff", "Compare with now, or with a --to- time.")] = False,
    to_as_of: Annotated[str | None, text("WHEN", "The other --as-of of a diff.")] = None,
    to_known_at: Annotated[str | None, text("WHEN", "The other --known-at of a diff.")] = None,
    reads: Annotated[bool, flag("--reads", "Show the read log: who was told what.")] = False,
    since: Annotated[str | None, text("WHEN", "With --reads: from this time.")] = None,
    until: Annotated[str | None, text("WHEN", "With --reads: up to this time.")] = None,
    actor: Annotated[str | None, text("WHO", "With --reads: by this key or account.")] = None,
    operation: Annotated[str | None, text("NAME", "With --reads: such as context.")] = None,
    limit: Limit = None,
    cursor: Cursor = None,
) -> None:
    """Example: hitherto audit --known-at 2026-04-03 --entity Ana --output ana.html"""
    of_log = {"since": since, "until": until, "actor": actor, "operation": operation}
    of_diff = {"to_as_of": to_as_of, "to_known_at": to_known_at}
    if reads:
        of_report = {"as_of": as_of, "known_at": known_at, "format": format, "output": output}
        _refuse(of_report | of_diff | {"diff": diff or None}, "does not go with --reads")
        page = call.space.reads(entity=entity, limit=limit, cursor=cursor, **of_log)
        show_page(call, page, lambda: _print_reads(call, page), "logged reads")
        return
    _refuse(of_log | {"limit": limit, "cursor": cursor}, "needs --reads")
    format = format or (
        "html" if (output or "").lower().endswith((".html", ".htm")) else "markdown"
    )
    if diff or to_as_of is not None or to_known_at is not None:
        report = call.space.audit_diff(
            as_of=as_of, known_at=known_at, entity=entity, format=format, **of_diff
        )
    else:
        report = call.space.audit(as_of=as_of, known_at=known_at, entity=entity, format=format)
    if output is not None or not call.json:
        write_out(call, output, [report.text])
    call.show(report, lambda: None)
    if hint := empty_space(call) or unknown_entity(call, entity):
        tell(hint)


def _refuse(options: Mapping[str, object], why: str) -> None:
    for name, value in options.items():
        if value is not None:
            raise InvalidInput(f"--{name.replace('_', '-')} {why}.")


def _print_reads(call: Call, reads: "list[LoggedRead]") -> None:
    import json

    for read in reads:
        given = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in read.arguments.items())
        asked = f"{read.operation}({', '.join(given)})"
        heading(f"{when(read.at, call.zone)}  {read.actor}  {asked}  at commit {read.commit}")
        if read.erased or read.text:
            print_hanging("    ", read.text or "(erased)")
        if read.versions:
            versions = (f"{one.fact_id} (commit {one.commit})" for one in read.versions)
            print_hanging("    Versions: ", ", ".join(versions))
        say()
