"""The `llm` extractor: one call a chunk, and every answer checked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hitherto.extract.llm import batch, chunking
from hitherto.extract.llm.checks import checked
from hitherto.extract.llm.instructions import instructions
from hitherto.extract.llm.prompt import Prompt
from hitherto.extract.llm.schema import Reply
from hitherto.extract.protocol import Chunk, Extraction
from hitherto.llm.client import ModelClient
from hitherto.llm.replies import TooLong, read_completion, usage_of
from hitherto.settings import Settings
from hitherto.timeline.results import StoredMessage, Usage


class LlmExtractor:
    name = "llm"

    def __init__(self, settings: Settings, client: ModelClient | None = None) -> None:
        self._settings = settings
        self._client = client or ModelClient(settings)
        self._prompt = Prompt(settings)

    @property
    def model(self) -> str:
        return self._settings.model

    def split(self, messages: Sequence[StoredMessage]) -> list[Sequence[StoredMessage]]:
        return chunking.runs(messages, self._settings)

    def parts(self, chunk: Chunk) -> list[Chunk]:
        """One chunk for each call: none if no user spoke, several for a very long message."""
        return chunking.parts(chunk, self._settings)

    def extract(self, chunk: Chunk) -> Extraction:
        return joined(self._ask(part) for part in self.parts(chunk))

    def estimate(self, chunk: Chunk) -> Usage:
        """The calls and prompt tokens that `extract` takes if nothing has to be asked again."""
        each = (self._client.estimate(*self._texts(part), Reply) for part in self.parts(chunk))
        return sum(each, Usage())

    def batch_request(self, chunk: Chunk, custom_id: str) -> dict[str, Any]:
        """A line of a Batch input file, for one of the chunks that `parts` gives."""
        return batch.request_line(custom_id, self._client.request(*self._texts(chunk), Reply))

    def read_batch_result(self, chunk: Chunk, line: Mapping[str, Any]) -> Extraction:
        """What the answer to `batch_request` holds. Raises `ModelError` if it failed."""
        completion = batch.completion_in(line)
        found = checked(read_completion(completion, Reply), chunk)
        found.usage = usage_of(completion)
        return found

    def close(self) -> None:
        self._client.close()

    def _ask(self, chunk: Chunk) -> Extraction:
        try:
            reply, usage = self._client.complete(*self._texts(chunk), Reply)
        except TooLong as error:
            if not (halves := chunking.halves(chunk)):
                raise
            return joined([Extraction(usage=error.usage), *map(self.extract, halves)])
        found = checked(reply, chunk)
        found.usage = usage
        return found

    def _texts(self, chunk: Chunk) -> tuple[str, str]:
        return instructions(chunk.ontology), self._prompt.write(chunk)


def joined(extractions: Iterable[Extraction]) -> Extraction:
    whole = Extraction()
    for part in extractions:
        whole.claims += part.claims
        whole.notes += part.notes
        whole.aliases += part.aliases
        whole.rejected += part.rejected
        whole.usage += part.usage
    return whole
