"""The file of the MCP reference memory server, or what its `read_graph` returns. No times."""

from hitherto.extract.readers.ids import observation_key
from hitherto.extract.readers.items import Item, ReadClaim, ReadEntity, ReadNote
from hitherto.extract.readers.objects import Object, as_list, as_string, is_list, object_format
from hitherto.extract.readers.protocol import Reading, build
from hitherto.extract.readers.times import BadRow
from hitherto.timeline.inputs import Claim
from hitherto.timeline.names import tidy_name


def _kind(fields: Object) -> str:
    if "entityType" in fields:
        return "entity"
    return "relation" if "relationType" in fields else as_string(fields.get("type"))


def _fits(fields: Object) -> bool:
    return fields.keys() >= {"name", "entityType"} or fields.keys() >= {"from", "relationType"}


def _required(fields: Object, name: str) -> str:
    if not (text := tidy_name(as_string(fields.get(name)))):
        raise BadRow(f"{name} is missing or empty")
    return text


def _entity(place: str, fields: Object) -> list[Item]:
    name, given = _required(fields, "name"), fields.get("observations") or []
    if not is_list(given) or not all(isinstance(text, str) for text in given):
        raise BadRow("observations: must be a list of strings")
    notes = [
        ReadNote(place, text, observation_key(name, text), "observation", [name])
        for text in dict.fromkeys(as_list(given))
        if text.strip()
    ]
    return [ReadEntity(place, name, as_string(fields.get("entityType")).strip() or None), *notes]


def _read(reading: Reading, place: str, fields: Object) -> list[Item]:
    if _kind(fields) == "entity":
        return _entity(place, fields)
    if _kind(fields) != "relation":
        return []  # as the server does
    ends = {"subject": "from", "predicate": "relationType", "object": "to"}
    claim = build(Claim, {field: _required(fields, name) for field, name in ends.items()})
    return [ReadClaim(place, claim)]


MCP_MEMORY = object_format("mcp-memory", _fits, _read)
