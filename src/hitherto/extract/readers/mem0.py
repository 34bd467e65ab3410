"""Mem0's memories. Each sentence is a note, and a message for the extractor to read."""

from hitherto.extract.readers.ids import digest
from hitherto.extract.readers.items import Item, ReadNote
from hitherto.extract.readers.objects import Object, as_object, as_string, first_of, object_format
from hitherto.extract.readers.protocol import Reading, said
from hitherto.extract.readers.times import BadRow

_SCOPES = ("user_id", "agent_id", "run_id")


def _fits(fields: Object) -> bool:
    return isinstance(fields.get("memory"), str) and not fields.keys() & {"text", "content"}


def _read(reading: Reading, place: str, fields: Object) -> list[Item]:
    if not (text := as_string(fields.get("memory")).strip()):
        raise BadRow("memory is missing or empty")
    user, own = as_string(fields.get("user_id")), as_string(fields.get("id"))
    speaker = reading.options.speaker or user
    at = reading.dates.read(first_of(fields, ("updated_at", "created_at")), place)
    kept = {name: fields[name] for name in (*_SCOPES, "expiration_date") if fields.get(name)}
    metadata = as_object(fields.get("metadata")) | kept
    # Mem0 rewrites a memory in place, under the same id.
    rewritten = fields.get("updated_at") not in (None, fields.get("created_at"))
    message = said(
        place,
        as_string(first_of(fields, _SCOPES)) or reading.source.stem,
        text,
        id=f"{own}@{at}" if own and rewritten else own,
        speaker=speaker,
        at=at,
        metadata=metadata,
    )
    key, about = f"mem0/{own or digest(user + text)}", [speaker] if speaker else []
    return [ReadNote(place, text, key, "memory", about, at, metadata or None), *message]


MEM0 = object_format("mem0", _fits, _read)
