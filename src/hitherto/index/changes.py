"""Versions as changes, along either axis of time."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hitherto.index.encoding import EACH, each
from hitherto.index.facts import build_facts
from hitherto.index.versions import Version
from hitherto.index.view import View
from hitherto.timeline.bounds import Period, format_moment
from hitherto.timeline.results import Change


class Event(NamedTuple):
    order: tuple[int, ...]
    kind: Literal["began", "ended", "added", "revised", "superseded", "retracted"]
    at: str
    version: Version


def valid_changes(versions: Sequence[Version], period: Period) -> list[Event]:
    """The starts and ends that may fall in `period`. What ends comes before what replaces it."""
    events = []
    for version in versions:
        start, end = version.start, version.end
        if start and start.earliest <= period.last and start.latest >= period.first:
            events.append(Event((start.latest, 1, version.entry), "began", start.said, version))
        if end and end.earliest <= period.last and end.latest >= period.first:
            rank = 2 if start and start.latest >= end.latest else 0
            events.append(Event((end.latest, rank, version.entry), "ended", end.said, version))
    return sorted(events)


def recorded_changes(
    view: View, versions: Sequence[Version], after: int, last: int, held: Period
) -> list[Event]:
    """What commits `after` + 1 to `last` did to facts that may have held in `held`."""
    versions = [v for v in versions if v.start_earliest <= held.last and v.end_latest > held.first]
    facts = {
        row[0]: row[1:]
        for row in view.rows(
            f"SELECT entry, since, until, outcome FROM facts WHERE entry IN {EACH}",
            each({version.fact for version in versions}),
        )
    }
    events = []
    for version in versions:
        born, dropped, outcome = facts[version.fact]
        moments = [(version.since, "added" if version.since == born else "revised")]
        if version.until == dropped:
            moments.append((dropped, outcome))
        for commit, kind in moments:
            if after < commit <= last:
                at = format_moment(view.commit(commit).time)
                events.append(Event((commit, version.entry), kind, at, version))  # type: ignore[arg-type]
    return sorted(events)


def build_changes(view: View, events: Sequence[Event], facing: int | None) -> list[Change]:
    facts = build_facts(view, [event.version for event in events], facing=facing)
    return [Change(kind=e.kind, at=e.at, fact=fact) for e, fact in zip(events, facts, strict=True)]
