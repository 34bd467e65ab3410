"""The file of the MCP reference memory server, or what its `read_graph` returns. No times."""

from collections import Counter

from hitherto.extract.readers.ids import observation_key, stand_in_key
from hitherto.extract.readers.items import Item, ReadClaim, ReadEntity, ReadNote
from hitherto.extract.readers.objects import Object, as_list, as_string, holds, is_list, objects
from hitherto.extract.readers.protocol import Format, build, each
from hitherto.extract.readers.times import BadRow
from hitherto.index.mcp_graph import (
    ENTITY_NOTE,
    OBSERVATION_NOTE,
    OWNER,
    is_plain,
    numbered_key,
    relation_claim,
    stand_in,
)
from hitherto.timeline.inputs import Claim, Metadata
from hitherto.timeline.names import name_key, tidy_name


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


class _Graph:
    """Remembers the names so far, since that server tells `Ana` from `ana` and we do not."""

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._keys: Counter[str] = Counter()

    def read(self, place: str, fields: Object) -> list[Item]:
        if _kind(fields) == "entity":
            return self._entity(place, fields)
        if _kind(fields) != "relation":
            return []  # as the server does
        names = ("from", "relationType", "to")
        tidy, said = [_required(fields, name) for name in names], [fields[name] for name in names]
        return [ReadClaim(place, build(Claim, relation_claim(tidy, list(map(as_string, said)))))]

    def _entity(self, place: str, fields: Object) -> list[Item]:
        name, given = _required(fields, "name"), fields.get("observations") or []
        if not is_list(given) or not all(isinstance(text, str) for text in given):
            raise BadRow("observations: must be a list of strings")
        exact, entity_type = as_string(fields["name"]), as_string(fields.get("entityType"))
        owner: Metadata | None = None
        first: Item = ReadEntity(place, name, entity_type)
        if name_key(name) in self._names or not is_plain(exact, entity_type):
            owner = {OWNER: (key := self._unused(stand_in_key(exact)))}
            text, metadata = stand_in(exact, entity_type)
            first = ReadNote(place, text, key, ENTITY_NOTE, [name], None, metadata)
        else:
            self._names.add(name_key(name))
        keyed = ((text, self._unused(observation_key(exact, text))) for text in as_list(given))
        return [
            first,
            *(
                ReadNote(place, text, key, OBSERVATION_NOTE, [name], None, owner)
                for text, key in keyed
                if text.strip()
            ),
        ]

    def _unused(self, key: str) -> str:
        self._keys[key] += 1
        return numbered_key(key, self._keys[key])


MCP_MEMORY = Format(
    "mcp-memory",
    lambda source: holds(source, _fits),
    lambda reading: each(objects(reading.source, _fits), _Graph().read),
)
