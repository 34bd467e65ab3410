"""What an import would add and cost, worked out with no write and no model call."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from hitherto.extract.llm.extractor import LlmExtractor
from hitherto.extract.readers.items import Item, ReadClaim, ReadMessage
from hitherto.index.view import View
from hitherto.settings import Settings
from hitherto.space.chunks import build_chunk
from hitherto.space.drafting.messages import message_fields, stored_message
from hitherto.timeline.bounds import FOREVER
from hitherto.timeline.ontology import Ontology
from hitherto.timeline.results import StoredMessage, Usage

_HELD_CHARACTERS = 8_000_000


class Estimate:
    """Facts that the import would itself learn are missing from these prompts."""

    def __init__(
        self, view: View, ontology: Ontology, settings: Settings, extractor: object
    ) -> None:
        self.added: Counter[type] = Counter()
        self.unextracted = 0
        self.usage = Usage()
        self._view = view
        self._ontology = ontology
        self._settings = settings
        self._extractor = extractor if isinstance(extractor, LlmExtractor) else None
        self._held: dict[str, dict[str, StoredMessage]] = defaultdict(dict)

    def count(self, items: Iterable[Item]) -> None:
        characters = 0
        for item in items:
            if isinstance(item, ReadMessage):
                self._hold(item)
                characters += len(item.message.text)
            elif not (isinstance(item, ReadClaim) and self._is_stored(item)):
                self.added[type(item)] += 1
            if characters > _HELD_CHARACTERS:
                self._price_held()
                characters = 0
        self._price_held()

    def _is_stored(self, item: ReadClaim) -> bool:
        return bool(self._view.scalar("SELECT 1 FROM claims WHERE caller_id = ?", item.claim.id))

    def _hold(self, item: ReadMessage) -> None:
        zone, now = self._ontology.time_zone, self._view.now
        fields = message_fields(item.conversation, item.message, zone, now, self._settings)
        known, held = (
            stored_message(self._view, item.message, fields),
            self._held[item.conversation],
        )
        if fields["id"] not in held and not (known and known[1]):
            held[fields["id"]] = StoredMessage.model_validate(fields)
            self.added[ReadMessage] += known is None
            self.unextracted += 1

    def _price_held(self) -> None:
        for messages in self._held.values():
            if self._extractor:
                self._price(self._extractor, sorted(messages.values(), key=lambda one: one.at))
        self._held.clear()

    def _price(self, extractor: LlmExtractor, messages: list[StoredMessage]) -> None:
        earlier: list[StoredMessage] = []
        for run in extractor.split(messages):
            # They have no entries yet, and would come after all that do.
            chunk = build_chunk(self._view, dict(enumerate(run, start=FOREVER)))
            chunk = replace(chunk, ontology=self._ontology, earlier=earlier or chunk.earlier)
            self.usage += extractor.estimate(chunk)
            earlier = list(run)
