"""The `builtin` extractor."""

from collections.abc import Sequence

from hitherto.extract.builtin.memory import REACH, Finding
from hitherto.extract.builtin.reader import Reader
from hitherto.extract.protocol import Chunk, Extraction, FoundClaim
from hitherto.timeline.inputs import Claim
from hitherto.timeline.names import name_key
from hitherto.timeline.results import StoredMessage

_MESSAGES_IN_A_CHUNK = 200


class BuiltinExtractor:
    """Reads English with no key, network or model. When unsure, it says nothing."""

    name = "builtin"
    model = None

    def split(self, messages: Sequence[StoredMessage]) -> list[Sequence[StoredMessage]]:
        starts = range(0, len(messages), _MESSAGES_IN_A_CHUNK)
        return [messages[start : start + _MESSAGES_IN_A_CHUNK] for start in starts]

    def extract(self, chunk: Chunk) -> Extraction:
        reader = Reader(chunk.ontology)
        for entity in chunk.entities:
            names = [entity.name, *entity.aliases]
            reader.beliefs.names.update(name_key(name) for name in names if not name.islower())
        reader.beliefs.load(chunk.facts)
        # Their claims are stored already. They are read again for who "she" is and what was asked.
        for message in chunk.earlier[-REACH:]:
            reader.read(message)
        reader.beliefs.load(chunk.facts)
        return Extraction(
            [
                _found(message, finding)
                for message in chunk.messages
                for finding in reader.read(message)
            ]
        )


def _found(message: StoredMessage, finding: Finding) -> FoundClaim:
    claim = Claim(
        subject=finding.subject,
        predicate=finding.predicate,
        object=finding.object,
        kind=finding.kind,
        valid_from=finding.valid_from,
        valid_to=finding.valid_to,
        ongoing=finding.ongoing,
        alongside=finding.alongside,
        planned=finding.planned,
        reason=finding.reason,
    )
    return FoundClaim(message.id, message.text[slice(*finding.span)], claim)
