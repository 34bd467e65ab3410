"""Keeping one entity one entity, whatever the model calls it this time."""

import re

from hitherto.errors import InvalidInput
from hitherto.extract.llm.instructions import GENERAL_TYPES, entity_types
from hitherto.extract.protocol import DEFAULT_SPEAKER, Chunk
from hitherto.timeline.names import name_key
from hitherto.timeline.results import StoredMessage

TEAM = "Team"
_SPEAKER_WORDS = frozenset(
    {"i", "me", "myself", "user", "the user", "speaker", "the speaker"}
    # Not "io", "eu" or "yo", which are also names.
    | {"ich", "je", "я", "我", "私", "僕", "나", "저", "أنا", "मैं", "tôi"}
)
_TEAM_WORDS = frozenset({"we", "us", "team", "the team", "our team"})
_PRONOUNS = frozenset({"he", "she", "it", "they", "him", "her", "them", "you", "this", "that"})


def is_pronoun(name: str) -> bool:
    return _as_word(name) in _SPEAKER_WORDS | _TEAM_WORDS | _PRONOUNS


def settled_type(stated: str | None, known: list[str]) -> str | None:
    """The type for a name that already has the `known` types.

    Models waver between organization and thing for one vendor, which would split it in two.
    They do not waver over Jordan the person and Jordan the place.
    """
    if stated is None:
        return known[0] if len(known) == 1 else None
    for kind in known:
        if kind.casefold() == stated.casefold():
            return kind
    alike = (kind for kind in known if not _surely_differ(kind.casefold(), stated.casefold()))
    return next(alike, stated)


def _surely_differ(one: str, other: str) -> bool:
    both = {one, other}
    return "person" in both and "thing" not in both and both <= set(GENERAL_TYPES)


def _as_word(name: str) -> str:
    # US and IT are names.
    return name if len(name) > 1 and name.isupper() else name_key(name)


class Names:
    """The entities of one chunk: those known before it, then those that its reply brings."""

    def __init__(self, chunk: Chunk) -> None:
        self._strict = chunk.ontology.strict and bool(chunk.ontology.entity_types)
        self._allowed = {name_key(kind): kind for kind in entity_types(chunk.ontology)}
        self._speakers = {name_key(m.speaker) for m in chunk.messages if m.speaker}
        self._turns = [*chunk.earlier, *chunk.messages]
        self._types: dict[str, list[str]] = {}
        for entity in chunk.entities:
            for name in (entity.name, *entity.aliases):
                types = self._types.setdefault(name_key(name), [])
                if entity.type and entity.type not in types:
                    types.append(entity.type)
        self._known = set(self._types)

    def is_someone(self, said: str) -> bool:
        word = _as_word(said)
        return bool(word) and (
            word not in _PRONOUNS or word in self._types or word in self._speakers
        )

    def name(self, said: str, message: StoredMessage, kind: str = "") -> str:
        word = _as_word(said)
        if word in self._speakers:
            return said
        may_be_person = kind.lower() in ("", "person")
        if word in _SPEAKER_WORDS or (may_be_person and self._is_first_name(word, message)):
            return message.speaker or DEFAULT_SPEAKER
        if word and not self.is_someone(said):
            raise InvalidInput(f"{said!r} names nobody")
        return TEAM if word in _TEAM_WORDS else said

    def _is_first_name(self, word: str, message: StoredMessage) -> bool:
        """The speaker's, cut short by the model. One that they wrote may be a namesake's."""
        if name_key(message.speaker or "").split()[:1] != [word] or word in self._known:
            return False
        written = re.compile(rf"\b{re.escape(word)}\b")
        own = (turn.text for turn in self._turns if turn.speaker == message.speaker)
        return not any(written.search(name_key(text)) for text in own)

    def type(self, name: str, said: str) -> str | None:
        known = self._types.setdefault(name_key(name), [])
        stated = (self._allowed | {name_key(kind): kind for kind in known}).get(name_key(said))
        if self._strict and said and not (stated or known or name_key(name) in self._speakers):
            raise InvalidInput(f"the ontology is strict, and has no entity type {said!r}")
        kind = settled_type(stated, known)
        if kind and kind not in known:
            known.append(kind)
        # A type from before the ontology became strict cannot be stated again.
        return None if self._strict and name_key(kind or "") not in self._allowed else kind
