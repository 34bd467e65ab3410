"""Recording what an extractor found, and that it ran, so no message is paid for twice."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from hitherto.errors import Conflict, InvalidInput
from hitherto.extract.llm.naming import settled_type
from hitherto.extract.protocol import DEFAULT_SPEAKER, Extraction, Extractor, FoundClaim
from hitherto.index.encoding import EACH, each
from hitherto.index.entities import describe, find_entity, with_name
from hitherto.space.drafting.checks import ITEM_ERRORS, check_names
from hitherto.space.drafting.claims import add_claim
from hitherto.space.drafting.draft import Draft, present
from hitherto.space.drafting.identity import add_alias
from hitherto.space.drafting.notes import NewNote, add_note
from hitherto.timeline.bounds import to_moment
from hitherto.timeline.inputs import Claim
from hitherto.timeline.names import name_key, tidy_name
from hitherto.timeline.results import Rejection, StoredMessage
from hitherto.timeline.validation import validated
from hitherto.timeline.values import VALUE_TYPES


def add_first_extraction(
    draft: Draft, messages: Mapping[int, StoredMessage], found: Extraction, by: Extractor
) -> None:
    """Leaves out the messages that someone else extracted, or erased, in the meantime."""
    if waiting := still_stored(draft, messages, "extraction IS NULL"):
        messages, found = narrowed(messages, found, waiting)
        Findings(draft, messages, by, found).add_all()


def still_stored(
    draft: Draft, messages: Mapping[int, StoredMessage], condition: str = "TRUE"
) -> list[int]:
    """If the space was deleted and begun again, other messages may have these entries."""
    sql = f"SELECT entry, at, text FROM messages WHERE entry IN {EACH} AND {condition} ORDER BY 1"
    return [
        entry
        for entry, at, text in draft.view.rows(sql, each(messages))
        if (at, text) == (to_moment(messages[entry].at), messages[entry].text)
    ]


def narrowed(
    messages: Mapping[int, StoredMessage], found: Extraction, entries: list[int]
) -> tuple[dict[int, StoredMessage], Extraction]:
    """A rejection may quote its message, and one that names no message may quote any."""
    if len(entries) < len(messages):
        ids = {messages[entry].id for entry in entries}
        found = replace(found, rejected=[one for one in found.rejected if one.message_id in ids])
    return {entry: messages[entry] for entry in entries}, found


class Findings:
    """One run of an extractor over stored messages of one conversation, keyed by entry."""

    def __init__(
        self, draft: Draft, messages: Mapping[int, StoredMessage], by: Extractor, found: Extraction
    ) -> None:
        self.draft = draft
        self.found = found
        self._by_model = by.model is not None
        self.messages = {message.id: (entry, message) for entry, message in messages.items()}
        usage = found.usage.model_dump(exclude_defaults=True)
        run = present(extractor=by.name, model=by.model, usage=usage)
        self.run = draft.add("extraction", {"messages": list(messages)} | run)

    def add_all(self) -> None:
        for rejection in self.found.rejected:
            self._reject(rejection)
        self.add_aliases(of_known_entities=True)
        for found in self.found.claims:
            self.add_claim(found)
        self.add_aliases(of_known_entities=False)
        self.add_notes()

    def add_claim(self, found: FoundClaim) -> None:
        if found.message_id not in self.messages:
            return
        entry, message = self.messages[found.message_id]
        with self._reporting(found.message_id, found.claim):
            _check_quote(found.quote, message)
            links = present(message=entry, extraction=self.run, turn=self._turn(entry))
            number = add_claim(self.draft, self.as_said(found), **links)
            if number is not None:
                self._check_not_barred(entry, number)
                self.draft.add("quote", {"text": found.quote, "of": number})

    def as_said(self, found: FoundClaim) -> Claim:
        """The claim with its message's time, and with the speaker's id where it names them."""
        message = self.messages[found.message_id][1]
        update: dict[str, str | None] = {"at": message.at.isoformat()}
        for end in ("subject", "object"):
            name = getattr(found.claim, end)
            if isinstance(name, str) and (speaker_id := self._speaker_id(name, message)):
                update[f"{end}_id"] = speaker_id
            stated = getattr(found.claim, f"{end}_type")
            if self._by_model and stated and stated not in VALUE_TYPES:
                update[f"{end}_type"] = self._settled_type(str(name), stated)
        return found.claim.model_copy(update=update)

    def add_aliases(self, of_known_entities: bool) -> None:
        """Called before the claims, so that they find an entity by its alias, and again after."""
        for found in self.found.aliases:
            if found.message_id not in self.messages:
                continue
            with self._reporting(found.message_id, quietly=of_known_entities):
                check_names(self.draft.settings, alias=found.alias)
                entity, alias = find_entity(self.draft.view, found.name), tidy_name(found.alias)
                # An alias that names someone else would be a merge, which is a person's decision.
                if entity and alias and find_entity(self.draft.view, alias) is None:
                    add_alias(self.draft, entity, alias, self.messages[found.message_id][0])

    def add_notes(self) -> None:
        for found in self.found.notes:
            if found.message_id not in self.messages:
                continue
            entry, message = self.messages[found.message_id]
            with self._reporting(found.message_id):
                _check_quote(found.quote, message)
                given = {"text": found.text, "kind": found.kind, "about": list(found.about)}
                note = validated(NewNote, given | {"at": message.at}, "note")
                if number := add_note(self.draft, note, entry):
                    self.draft.add("quote", {"text": found.quote, "of": number})

    @contextmanager
    def _reporting(
        self, message_id: str, claim: Claim | None = None, quietly: bool = False
    ) -> Iterator[None]:
        try:
            with self.draft.attempt():
                yield
        except ITEM_ERRORS as error:
            if not quietly:
                said = claim.model_dump(mode="json", exclude_defaults=True) if claim else None
                self._reject(Rejection(reason=str(error), message_id=message_id, claim=said))

    def _reject(self, rejection: Rejection) -> None:
        entry, _ = self.messages.get(rejection.message_id or "", (None, None))
        fields = present(message=entry, reason=rejection.reason, claim=rejection.claim)
        self.draft.add("rejection", {"extraction": self.run} | fields)
        self.draft.rejected.append(rejection)

    def _speaker_id(self, name: str, message: StoredMessage) -> str | None:
        key = name_key(name)
        if key == name_key(message.speaker or DEFAULT_SPEAKER):
            return message.speaker_id
        others = (other for _, other in self.messages.values() if other.speaker_id)
        ids = {other.speaker_id for other in others if name_key(other.speaker or "") == key}
        return ids.pop() if len(ids) == 1 else None

    def _settled_type(self, name: str, stated: str) -> str | None:
        """Another conversation's call may have typed this name since the model was asked."""
        view = self.draft.view
        known = [one.type for one in describe(view, with_name(view, name)).values() if one.type]
        return stated if settled_type(stated, known) == stated else None

    def _turn(self, entry: int) -> int:
        return int(
            self.draft.view.scalar(
                "SELECT count(*) FROM messages a JOIN messages b USING (conversation, at) "
                "WHERE a.entry = ? AND b.entry < a.entry",
                entry,
            )
        )

    def _check_not_barred(self, message: int, claim: int) -> None:
        timeline = self.draft.fields_of(claim)["timeline"]
        sql = "SELECT subject, predicate, object FROM claims WHERE origin = ? AND barred"
        for barred in self.draft.view.rows(sql, message):
            if list(barred) in (timeline, timeline[::-1]):
                raise Conflict("a person retracted this value from this message")


def _check_quote(quote: str, message: StoredMessage) -> None:
    if not quote.strip() or quote not in message.text:
        raise InvalidInput("its quote is not in the message")
