"""Business records, as CSV, JSON or JSON Lines. They are read only when asked for."""

import re
from collections.abc import Iterator
from typing import Any

from hitherto.errors import InvalidInput
from hitherto.extract.readers.items import Item, ReadRecord
from hitherto.extract.readers.json_stream import is_json
from hitherto.extract.readers.objects import Object, as_object, field_name, objects
from hitherto.extract.readers.protocol import Format, Reading, build, each
from hitherto.extract.readers.tables import find_header, rows
from hitherto.extract.readers.times import BadRow
from hitherto.timeline.inputs import Record
from hitherto.timeline.ontology import RecordMapping

# No leading zero or plus, and few enough digits for a float: codes and phone numbers stay text.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"-?(?:0|[1-9]\d{0,12}),\d\d?", re.ASCII)
_DAY = re.compile(r"\d\d?([/.-])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d|\d{4}/\d\d?/\d\d?", re.ASCII)
_TRUTH = {"true": True, "false": False}


class _Records:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._mapping = mapping = reading.options.records or RecordMapping()
        self._used = {mapping.subject, *mapping.fields}
        self._as_text = {mapping.id, mapping.at, mapping.subject}
        self._decimal_comma = False

    def items(self) -> Iterator[Item]:
        source, mapping = self._reading.source, self._mapping
        if is_json(source):
            return each(objects(source, self._has_id), self._record)
        if not (header := find_header(source, lambda names: field_name(mapping.id) in names)):
            raise InvalidInput(
                f"{source.place(1)}: no column is called {mapping.id!r}; name the column that "
                "identifies a record as `id` in the source's mapping"
            )
        spelt = {field_name(name): name for name in self._used | self._as_text if name}
        names = [spelt.get(name, name) for name in map(field_name, header.columns)]
        if mapping.at and mapping.at not in names:
            raise InvalidInput(f"{source.place(header.line)}: no column is called {mapping.at!r}")
        self._decimal_comma = header.delimiter == ";"
        return each(rows(source, header, names), self._row)

    def _has_id(self, fields: Object) -> bool:
        return _holder(fields, self._mapping.id) is not None

    def _row(self, place: str, row: Object) -> list[Item]:
        typed = {
            name: (cell or None) if name in self._as_text else self._typed(cell, place)
            for name, cell in row.items()
        }
        return self._record(place, typed)

    def _typed(self, cell: str, place: str) -> Any:
        if self._decimal_comma and _DECIMAL_COMMA.fullmatch(cell):
            cell = cell.replace(",", ".")
        if _NUMBER.fullmatch(cell) and len(cell) <= 16:
            return float(cell) if "." in cell else int(cell)
        if _DAY.fullmatch(cell):
            try:
                return self._reading.dates.read(cell, place)
            except BadRow:
                return cell  # a code that only has a date's shape
        return _TRUTH.get(cell.lower(), cell or None)

    def _record(self, place: str, data: Object) -> list[Item]:
        fields: Object = {"id": self._take(data, self._mapping.id), "data": data}
        if self._mapping.at:
            fields["at"] = self._take(data, self._mapping.at)
        if isinstance(data.get("data"), dict) and data.keys() <= Record.model_fields.keys():
            fields |= data
        if fields["id"] is None:
            raise BadRow(f"{self._mapping.id} is empty")
        fields["at"] = self._reading.dates.read(fields.get("at"), place)
        return [ReadRecord(place, build(Record, fields))]

    def _take(self, data: Object, name: str) -> Any:
        """A field's value. It leaves the data, unless the mapping also reads it."""
        if not (found := _holder(data, name)):
            raise BadRow(f"{name} is missing")
        holder, key = found
        return holder[key] if name in self._used else holder.pop(key)


def _holder(data: Object, name: str) -> tuple[Object, str] | None:
    """The object and key that a name, perhaps dotted or in another case, points to."""
    if name in data:
        return data, name
    for key in data:
        if field_name(key) == field_name(name):
            return data, key
    outer, _, inner = name.partition(".")
    return _holder(as_object(data.get(outer)), inner) if inner else None


RECORDS = Format("records", lambda source: False, lambda reading: _Records(reading).items())
