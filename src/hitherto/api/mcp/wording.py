"""Results as short lines for a model. Users' text stays on its line, and is cut to a length."""

import json
from datetime import datetime
from functools import singledispatch

from hitherto.timeline.hits import Hit
from hitherto.timeline.jobs import Job
from hitherto.timeline.results import (
    Change,
    Entity,
    Fact,
    Note,
    Path,
    Rejection,
    Source,
    StoredMessage,
    Testimony,
)
from hitherto.timeline.shapes import Community

LONGEST_TEXT = 400


def clipped(text: str, most: int = LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[:most]}… (+{len(text) - most:,} characters)"


def bare(text: str) -> str:
    return " ".join(clipped(text).split())


def quoted(text: str) -> str:
    return json.dumps(bare(text), ensure_ascii=False)


def day(time: datetime | str) -> str:
    return str(time)[:10]


def triple(fact: Fact | Testimony) -> str:
    """`Ana works_at Brio (2022 to 2024)`"""
    start, end = fact.valid_from and day(fact.valid_from), fact.valid_to and day(fact.valid_to)
    span = f"{start} to {end}" if start and end else f"from {start}" if start else f"until {end}"
    said = " ".join(map(bare, (fact.subject, fact.predicate, fact.object)))
    return f"{said} ({span})" if start or end else said


@singledispatch
def line(item: object) -> str:
    raise TypeError(f"{type(item).__name__} has no wording")


@line.register
def _fact(fact: Fact) -> str:
    remarks = [
        "" if fact.status == "active" else fact.status,
        "an earlier version" if fact.superseded_at else "",
        "" if fact.certain else "uncertain at that time",
        f"conflicts with {', '.join(fact.conflicts_with[:5])}" if fact.conflicts_with else "",
        f"reason: {quoted(fact.reason)}" if fact.reason else "",
        f"closed: {quoted(fact.end_reason)}" if fact.end_reason not in (None, fact.reason) else "",
        f"source: {line(fact.sources[-1])}" if fact.sources else "",
        f"{fact.source_count:,} sources in all" if fact.source_count > 1 else "",
    ]
    return "; ".join(filter(None, [f"[{fact.id}] {triple(fact)}", *remarks]))


@line.register
def _source(source: Source) -> str:
    who = bare(source.speaker or source.source or "recorded")
    quote = f" {quoted(source.quote)}" if source.quote else ""
    return f"{who} {day(source.at)}{quote} ({source.path}:{source.line})"


@line.register
def _testimony(said: Testimony) -> str:
    claim = {"holds": "", "ended": "ended: ", "never": "never: "}[said.kind] + triple(said)
    reason = f"; reason: {quoted(said.reason)}" if said.reason else ""
    message = f"; message {quoted(said.message_id)}" if said.message_id else ""
    return f"{claim}; {_source(said)}{message}; by {bare(said.extractor or said.actor)}{reason}"


@line.register
def _note(note: Note) -> str:
    about = f" about {bare(', '.join(note.about))}" if note.about else ""
    return (
        f"{bare(note.kind)} [{bare(note.key)}]{about}, {day(note.valid_from)}: {quoted(note.text)}"
    )


@line.register
def _message(message: StoredMessage) -> str:
    place = f"{bare(message.id)} in {bare(message.conversation)}"
    who = bare(message.speaker or message.role)
    return f"message [{place}] {who} {day(message.at)}: {quoted(message.text)}"


@line.register
def _entity(entity: Entity) -> str:
    kind = f" ({bare(entity.type)})" if entity.type else ""
    aliases = f", also {bare(', '.join(entity.aliases))}" if entity.aliases else ""
    return f"entity [{bare(entity.id)}] {bare(entity.name)}{kind}{aliases}"


@line.register
def _community(group: Community) -> str:
    names = bare(", ".join(entity.name for entity in group.entities))
    return f"{group.size:,} entities: {names}" + (", …" if group.size > len(group.entities) else "")


@line.register
def _hit(hit: Hit) -> str:
    if hit.note:
        return line(hit.note.model_copy(update={"text": hit.passage or hit.text}))
    if found := hit.fact or hit.entity:
        return line(found) + ("; stale: not confirmed for long" if hit.stale else "")
    place = f"{bare(hit.message_id or '')} in {bare(hit.conversation or '')}"
    said = f"{bare(hit.speaker or hit.role or '')} {day(hit.at or '')}"
    outdated = "; outdated: what it states has since changed" if hit.outdated else ""
    return f"message [{place}] {said}: {quoted(hit.passage or hit.text)}{outdated}"


@line.register
def _change(change: Change) -> str:
    return f"{day(change.at)} {change.kind}: {line(change.fact)}"


@line.register
def _path(path: Path) -> str:
    return "\n  ".join([" > ".join(map(bare, path.entities)), *map(line, path.facts)])


@line.register
def _rejection(rejection: Rejection) -> str:
    return f"rejected: {bare(rejection.reason)}"


@line.register
def _job(job: Job) -> str:
    done = f"{job.messages - job.pending} of {job.messages} messages, {job.claims} claims"
    return f"job [{job.id}] {job.status}: {done}" + (f"; {bare(job.error)}" if job.error else "")
