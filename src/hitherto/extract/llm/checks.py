"""Models propose, code decides: each item of a reply is accepted or rejected by itself."""

from collections.abc import Callable
from typing import Any

from hitherto.errors import InvalidInput
from hitherto.extract.llm.naming import Names, is_pronoun
from hitherto.extract.llm.prompt import fact_label, is_evidence, numbered
from hitherto.extract.llm.quotes import find_quote
from hitherto.extract.llm.schema import Reply, SaidAlias, SaidClaim, SaidNote
from hitherto.extract.llm.timing import date_value, timings
from hitherto.extract.protocol import Chunk, Extraction, FoundAlias, FoundClaim, FoundNote
from hitherto.extract.secrets import MASK
from hitherto.timeline.bounds import to_moment
from hitherto.timeline.inputs import Claim, Message
from hitherto.timeline.names import name_key
from hitherto.timeline.results import Rejection, StoredMessage
from hitherto.timeline.validation import validated
from hitherto.timeline.values import VALUE_TYPES, read_value


def checked(reply: Reply, chunk: Chunk) -> Extraction:
    checker = _Checker(chunk)
    checker.check_each(reply.claims, checker.add_claim)
    checker.check_each(reply.notes, checker.add_note)
    checker.check_each(reply.aliases, checker.add_alias)
    return checker.found


class _Checker:
    def __init__(self, chunk: Chunk) -> None:
        self.found = Extraction()
        self._chunk = chunk
        self._ontology = chunk.ontology
        self._messages = numbered(chunk)
        self._names = Names(chunk)
        self._facts = {fact_label(fact): fact for fact in chunk.facts}

    def check_each(self, items: list[Any], add: Callable[[Any], None]) -> None:
        # A model that loops says one thing many times.
        for item in {repr(item): item for item in items}.values():
            try:
                add(item)
            except InvalidInput as error:
                self.found.rejected.append(self._rejection(item, str(error)))

    def add_claim(self, item: Any) -> None:
        said = validated(SaidClaim, item, "claim")
        message, quote = self._evidence(said.message, said.quote)
        zone = self._ontology.time_zone
        at = to_moment(message.at, zone)
        fields = self._triple(said, message, at)
        is_event = self._ontology.predicate(fields["predicate"]).event
        fields["reason"] = said.reason or None
        claims = [
            validated(Claim, fields | timing, "claim")
            for timing in timings(said, is_event, at, zone)
        ]
        for claim in claims:
            if claim.kind == "holds":
                claim.alongside = said.also and self._ontology.predicate(claim.predicate).single
                claim.replaces = self._replaced(said, claim)
            self.found.claims.append(FoundClaim(message.id, quote, claim))

    def add_note(self, item: Any) -> None:
        said = validated(SaidNote, item, "note")
        message, quote = self._evidence(said.message, said.quote)
        text = validated(Message, {"text": said.text}, "note").text
        if not text:
            raise InvalidInput("the note is empty")
        about = [self._names.name(name, message) for name in said.about if name]
        self.found.notes.append(FoundNote(message.id, quote, text, about=about))

    def add_alias(self, item: Any) -> None:
        said = validated(SaidAlias, item, "alias")
        message, alias = self._evidence(said.message, said.alias)
        name = self._names.name(said.name, message)
        if not name or is_pronoun(alias):
            raise InvalidInput(f"{alias!r} cannot be another name for {name!r}")
        if name_key(name) != name_key(alias):
            self.found.aliases.append(FoundAlias(message.id, name, alias))

    def _evidence(self, number: int, quote: str) -> tuple[StoredMessage, str]:
        """The cited message and its own words. With no number, the quote must pick one out."""
        cited = [self._messages[number]] if number in self._messages else self._messages.values()
        matches = [(m, words) for m in cited if (words := find_quote(quote, m.text))]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InvalidInput("it does not say which message it quotes")
        for message in self._chunk.messages:
            if not is_evidence(message) and find_quote(quote, message.text):
                raise InvalidInput(f"the quote is the {message.role}'s, and only a user's counts")
        if any(find_quote(quote, message.text) for message in self._chunk.earlier):
            raise InvalidInput("the quote is from an earlier message, shown only as context")
        raise InvalidInput("the quote is not in its message")

    def _triple(self, said: SaidClaim, message: StoredMessage, at: int) -> dict[str, Any]:
        predicate, swapped = self._ontology.canonical(said.predicate)
        if self._ontology.strict and predicate not in self._ontology.predicates:
            raise InvalidInput(f"the ontology is strict, and has no predicate {predicate!r}")
        if MASK in (said.subject, said.object):
            raise InvalidInput("it would record only a masked secret")
        ends = [(said.subject, said.subject_type), (said.object, said.object_type)]
        (subject, subject_type), (target, target_type) = ends[::-1] if swapped else ends
        subject = self._names.name(subject, message)
        if value_type := self._value_type(predicate, target_type.lower()):
            zone = self._ontology.time_zone
            target = date_value(said, at, zone) if value_type == "date" else target
            target = read_value(target, value_type, zone).text
        else:
            target = self._names.name(target, message)
        return {
            "subject": subject,
            "subject_type": self._names.type(subject, subject_type),
            "predicate": predicate,
            "object": target,
            "object_type": value_type or self._names.type(target, target_type),
        }

    def _value_type(self, predicate: str, said: str) -> str | None:
        """The ontology decides, then the predicate's known facts, and only then the model."""
        if defined := self._ontology.predicates.get(predicate):
            return defined.value
        for fact in self._chunk.facts:
            if fact.predicate == predicate and fact.object_id is not None:
                return None
        return said if said in VALUE_TYPES else None

    def _replaced(self, said: SaidClaim, claim: Claim) -> str | None:
        """The known fact that the claim reverses, where the time rules would not see to it."""
        fact = self._facts.get(said.replaces.upper())
        if fact is None or said.also or not (claim.ongoing or claim.valid_from):
            return None
        same_subject = name_key(fact.subject) == name_key(claim.subject)
        if fact.predicate != claim.predicate:
            return fact.id if same_subject else None
        restated = name_key(fact.object) == name_key(str(claim.object))
        if same_subject and (restated or self._ontology.predicate(claim.predicate).single):
            return None
        return fact.id

    def _rejection(self, item: Any, reason: str) -> Rejection:
        fields = item if isinstance(item, dict) else {"item": item}
        number = fields.get("message")
        message = self._messages.get(number) if isinstance(number, int) else None
        shown = {_printable(name): _printable(value) for name, value in fields.items() if value}
        return Rejection(
            reason=_printable(reason), message_id=message.id if message else None, claim={**shown}
        )


def _printable(said: object) -> str:
    """JSON can spell half a character, which no file can hold."""
    return str(said)[:500].encode(errors="replace").decode()
