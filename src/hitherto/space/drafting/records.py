"""Business records. Each snapshot claims only how it differs from the one before it in time."""

import re
from collections.abc import Collection

from hitherto.errors import InvalidInput
from hitherto.extract.records import flattened, record_claims, record_subject
from hitherto.index.encoding import load
from hitherto.index.timelines import Triple
from hitherto.index.view import View
from hitherto.record.commits import Fields
from hitherto.settings import Settings
from hitherto.space.drafting.checks import (
    at_place,
    check_data,
    check_metadata,
    check_names,
    moment_of,
)
from hitherto.space.drafting.claims import claim_fields, with_timeline
from hitherto.space.drafting.draft import Draft, present
from hitherto.space.drafting.endings import retract_claims, same_triple
from hitherto.space.drafting.identity import Mention, resolve
from hitherto.timeline.bounds import FOREVER, format_moment
from hitherto.timeline.inputs import Record
from hitherto.timeline.names import tidy_name
from hitherto.timeline.ontology import Ontology, RecordMapping
from hitherto.timeline.values import read_value

# A claim that a person retracted still counts as said, so an unchanged record does not revive it.
_SAID = f"(c.until = {FOREVER} OR c.barred)"
_PLAIN_NUMBER = r"-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?"
_KIND = "coalesce(json_extract(c.fields, '$.kind'), 'holds')"


def check_record(
    source: str, record: Record, ontology: Ontology, now: int, settings: Settings
) -> list[Fields]:
    """The record's claims. Raises for all that is wrong whatever is stored."""
    check_names(settings, source=source, id=record.id)
    check_data(settings, "data", record.data)
    check_metadata(settings, record.metadata)
    claims = []
    for field, claim in record_claims(source, record, ontology):
        with at_place(f"field {field}"):
            claims.append(claim_fields(claim, ontology, now, settings))
    return claims


def check_mapping(view: View, source: str, mapping: RecordMapping, sent: Collection[str]) -> None:
    """A field may disappear, but one that the source has never sent is a mistake in the mapping."""
    missing = set(mapping.fields).difference(sent, mapping.optional)
    if missing:
        for (data,) in view.db.execute("SELECT data FROM records WHERE source = ?", (source,)):
            if not (missing := missing.difference(flattened(load(data)))):
                return
        raise InvalidInput(
            f"records.{source}.fields names {min(missing)!r}, which no record of {source} has had; "
            f"correct the mapping, or list the field under records.{source}.optional"
        )


def add_record(draft: Draft, source: str, record: Record) -> int | None:
    """Returns its entry, or None if it changes nothing."""
    at = moment_of(record.at, draft.time, draft.view.zone)
    record = record.model_copy(update={"at": format_moment(at)})
    draft.flush()
    changes = _changes(draft, source, record, _held(draft, source, record.id, at))
    if not changes:
        return None
    head = {"source": source, "id": record.id, "at": record.at, "data": record.data}
    sql = "SELECT count(*) FROM records WHERE source = ? AND id = ? AND at = ?"
    turn = present(turn=draft.view.scalar(sql, source, record.id, at))
    entry = draft.add("record", head | present(metadata=record.metadata))
    for fields in changes.values():
        draft.add_claim(fields | turn | {"record": entry})
    _revise_next(draft, source, record.id, at)
    return entry


def _held(draft: Draft, source: str, record_id: str, at: int) -> dict[Triple, int]:
    """What the record's snapshots up to `at` leave standing, each with the claim that says so."""
    held: dict[Triple, int] = {}
    snapshot_of: dict[Triple, int] = {}
    rows = draft.view.rows(
        f"SELECT r.entry, c.entry, c.subject, c.predicate, c.object, {_KIND}, t.text "
        "FROM records r JOIN claims c ON c.origin = r.entry "
        "JOIN terms t ON t.entry = c.predicate "
        f"WHERE r.source = ? AND r.id = ? AND r.at <= ? AND {_SAID} ORDER BY r.at, r.entry",
        source,
        record_id,
        at,
    )
    for snapshot, claim, subject, predicate, object_, kind, name in rows:
        triple = subject, predicate, object_
        if kind == "ended":
            held.pop(triple, None)
            continue
        if draft.view.ontology.predicate(name).single:
            for other in [t for t in held if t[:2] == triple[:2] and snapshot_of[t] != snapshot]:
                del held[other]
        held[triple], snapshot_of[triple] = claim, snapshot
    return held


def _changes(
    draft: Draft, source: str, record: Record, held: dict[Triple, int]
) -> dict[tuple[str, Triple], Fields]:
    ontology = draft.view.ontology
    claims = check_record(source, record, ontology, draft.time, draft.settings)
    mapping = ontology.records.get(source, RecordMapping())
    name = tidy_name(record_subject(source, record, mapping))
    check_names(draft.settings, subject=name)
    at = moment_of(record.at, draft.time, draft.view.zone)
    resolve(draft, Mention(name, record.id, mapping.subject_type, source), at)
    claims = [_as_held_number(draft.view, one, held) for one in claims]
    wanted = {
        tuple(f["timeline"]): f for f in (with_timeline(draft, one, source) for one in claims)
    }
    # A new value of a single-valued predicate closes the old ones, so the others are said again.
    replaced = {
        triple[:2]
        for triple, fields in wanted.items()
        if triple not in held
        and ontology.predicate(ontology.canonical(fields["predicate"])[0]).single
    }
    changes = {
        ("holds", triple): fields
        for triple, fields in wanted.items()
        if triple not in held or triple[:2] in replaced
    }
    still_listed = {triple[:2] for triple, fields in wanted.items() if fields.get("alongside")}
    ending = {"kind": "ended", "at": record.at, "source": source}
    for triple, claim in held.items():
        if triple not in wanted and triple[:2] not in replaced - still_listed:
            changes["ended", triple] = same_triple(draft, claim) | ending
    return changes


def _as_held_number(view: View, fields: Fields, held: Collection[Triple]) -> Fields:
    """A field that was 50 and now reads "50" has not changed. "050" has."""
    if fields.get("object_type") == "text" and re.fullmatch(_PLAIN_NUMBER, fields["object"]):
        number = view.term(read_value(fields["object"], "number").key)
        predicate = view.predicate(view.ontology.canonical(fields["predicate"])[0])
        if any(triple[1:] == (predicate, number) for triple in held):
            return fields | {"object_type": "number"}
    return fields


def _revise_next(draft: Draft, source: str, record_id: str, at: int) -> None:
    """A snapshot that arrives late changes what the one after it has to claim."""
    for entry, later, data in draft.view.rows(
        "SELECT entry, at, data FROM records WHERE source = ? AND id = ? AND at > ? "
        "ORDER BY at, entry LIMIT 1",
        source,
        record_id,
        at,
    ):
        draft.flush()
        record = Record(id=record_id, data=load(data), at=format_moment(later))
        changes = _changes(draft, source, record, _held(draft, source, record_id, at))
        sql = f"SELECT {_KIND}, subject, predicate, object, entry FROM claims c WHERE origin = ?"
        said = {(row[0], row[1:4]): row[4] for row in draft.view.rows(f"{sql} AND {_SAID}", entry)}
        retract_claims(draft, [claim for change, claim in said.items() if change not in changes])
        for change, fields in changes.items():
            if change not in said:
                draft.add_claim(fields | {"record": entry})
