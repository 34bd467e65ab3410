"""Times, facts and commits, as people read them."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from hitherto.cli.call import Call
from hitherto.cli.hints import head_commit
from hitherto.cli.output import say, tell, warn
from hitherto.cli.tables import print_table
from hitherto.timeline.wording import counted, triple

if TYPE_CHECKING:
    from hitherto.timeline.results import Commit, Fact, Rejection, Usage

_DAY = len("2026-03-14")


def when(time: datetime | str | None, zone: str = "UTC") -> str:
    """An instant to the minute in `zone`. A year, month or day stays as it is.

    >>> when("2026-03-14T23:30:05Z", "Asia/Tokyo"), when("2026-03")
    ('2026-03-15 08:30', '2026-03')
    >>> when("2026-03-14T09:00..2026-03-15", "Asia/Tokyo")
    '2026-03-14 09:00..2026-03-15'
    """
    from hitherto.timeline.bounds import parse_bound, time_zone, to_datetime

    if isinstance(time, str) and ".." in time:
        return "..".join(when(end.strip(), zone) for end in time.split(".."))
    if isinstance(time, str) and "T" in time:
        time = to_datetime(parse_bound(time, zone).earliest)
    if not isinstance(time, datetime):
        return time or ""
    try:
        return time.astimezone(time_zone(zone)).isoformat(" ")[:16]
    except OverflowError:  # The zone would put it outside years 1 to 9999.
        return time.isoformat(" ")[:16]


def window(fact: "Fact", zone: str) -> tuple[str, str]:
    """Its bounds to the day, or to the minute if they share a day."""
    start, end = when(fact.valid_from, zone), when(fact.valid_to, zone)
    return (start, end) if start[:_DAY] == end[:_DAY] else (start[:_DAY], end[:_DAY])


def span(start: str | None, end: str | None) -> str:
    """
    >>> span("2022", None), span(None, "2024"), span("2022", "2024")
    ('from 2022', 'until 2024', '2022 to 2024')
    """
    if start and end:
        return start if start == end else f"{start} to {end}"
    return f"from {start}" if start else f"until {end}" if end else ""


def remark(fact: "Fact") -> str:
    """What its bounds do not say about a fact."""
    is_retracted = fact.status == "retracted"
    ending = "retracted" if is_retracted else "closed"
    remarks = [
        "planned" if fact.status == "planned" else "",
        f"conflicts with {', '.join(fact.conflicts_with)}" if fact.conflicts_with else "",
        f"reason: {fact.reason}" if fact.reason else "",
        f"{ending}: {fact.end_reason}" if fact.end_reason else ending if is_retracted else "",
    ]
    return "; ".join(filter(None, remarks))


def print_facts(facts: Iterable["Fact"], zone: str = "UTC", remarks: Sequence[str] = ()) -> None:
    facts = list(facts)
    print_table(
        ["id", "subject", "predicate", "object", "from", "to"],
        ([f.id, f.subject, f.predicate, f.object, *window(f, zone)] for f in facts),
        whole=("id", "from", "to"),
        remarks=remarks or [remark(fact) for fact in facts],
    )


def print_changes(changes: Sequence[tuple[str, "Fact"]], zone: str, header: str = "change") -> None:
    """Facts, each after a few words on what happened to it."""
    print_table(
        [header, "id", "fact", "from", "to"],
        ([what, fact.id, triple(fact), *window(fact, zone)] for what, fact in changes),
        whole=(header, "id", "from", "to"),
        remarks=[remark(fact) for _, fact in changes],
    )


def print_commit(call: Call, commit: "Commit", done: str = "") -> None:
    """What a write did to the facts, then `done` and the commit's number."""
    before, after = ({fact.id for fact in facts} for facts in (commit.superseded, commit.added))
    changes = [("changed" if f.id in before else "new", f) for f in commit.added]
    changes += [("dropped", fact) for fact in commit.superseded if fact.id not in after]
    if changes:
        print_changes(changes, call.zone)
    if commit.dry_run:
        say(f"Dry run: {counted(len(changes), 'fact')} would change. Nothing was written.")
    else:
        done = done or ("Recorded." if changes else "Recorded. No fact changed.")
        say(f"{done} Commit {commit.number}.")


def show_commit(
    call: Call, write: Callable[[], "Commit"], done: str | Callable[["Commit"], str] = ""
) -> "Commit":
    """Make a write and report it, or say that it changed nothing."""
    head = None if call.json else head_commit(call)
    commit = write()
    if commit.number == head and not commit.dry_run:
        say("Nothing changed: the space already says so.")
    else:
        call.show(
            commit, lambda: print_commit(call, commit, done(commit) if callable(done) else done)
        )
    warn_of_rejected(commit.rejected, "Rejected")
    return commit


def warn_of_rejected(rejections: Sequence["Rejection"], verb: str) -> None:
    if rejections:
        warn(f"{verb.lower()} {len(rejections):,}:")
    for one in rejections:
        place = one.place or (one.message_id and f"message {one.message_id}")
        tell(f"  {place}: {one.reason}" if place else f"  {one.reason}")


def describe_usage(usage: "Usage") -> str:
    prompt = counted(usage.prompt_tokens, "prompt token")
    completion = usage.completion_tokens and counted(usage.completion_tokens, "completion token")
    return ", ".join(filter(None, [counted(usage.calls, "model call"), prompt, completion or ""]))
