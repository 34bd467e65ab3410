"""A claim's object as a typed value, spelled as it was when it was first said."""

import re
from contextlib import suppress

from hitherto.errors import InvalidInput
from hitherto.extract.llm.amounts import plain_amount
from hitherto.extract.llm.schema import SaidClaim
from hitherto.extract.llm.timing import date_value
from hitherto.extract.protocol import Chunk
from hitherto.timeline.names import name_key
from hitherto.timeline.values import VALUE_TYPES, Value, read_value

_INCIDENTAL = re.compile(r"^to |\bthe |[.!。]+$")


class Values:
    """The values of one chunk: those known before it, then those that its reply brings."""

    def __init__(self, chunk: Chunk) -> None:
        self._ontology = chunk.ontology
        self._linking = {fact.predicate for fact in chunk.facts if fact.object_id is not None}
        self._known: dict[str, list[Value]] = {}
        for fact in chunk.facts:
            if fact.object_id is None and fact.object_type:
                value = Value(fact.object_type, fact.object)
                self._known.setdefault(fact.predicate, []).append(value)

    def value(self, said: SaidClaim, at: int) -> Value | None:
        """None for an entity. The ontology decides, then known facts, and only then the model."""
        defined = self._ontology.predicates.get(said.predicate)
        is_link = defined.value is None if defined else said.predicate in self._linking
        if is_link:
            return None
        known = self._known.setdefault(said.predicate, [])
        for earlier in known:
            if defined is None or defined.value == earlier.type:
                with suppress(InvalidInput):  # Then it is not that value.
                    if _gist(self._read(said, earlier.type, at)) == _gist(earlier):
                        return earlier
        value_type = defined.value if defined else said.object_type.lower()
        if value_type not in VALUE_TYPES:
            return None
        try:
            value = self._read(said, value_type, at)
        except InvalidInput:
            # "15%" and "900 EUR a month" are worth keeping, and no type was promised.
            if defined or not re.search(r"\d", said.object):
                raise
            value = Value("text", said.object)
        known.append(value)
        return value

    def _read(self, said: SaidClaim, value_type: str, at: int) -> Value:
        text, zone = said.object, self._ontology.time_zone
        if value_type == "date":
            text = date_value(said, at, zone)
        elif value_type in ("number", "money"):
            text = plain_amount(text, is_money=value_type == "money")
        return read_value(text, value_type, zone)


def _gist(value: Value) -> str:
    return _INCIDENTAL.sub("", name_key(value.text))
