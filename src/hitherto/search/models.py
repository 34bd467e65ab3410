"""The models that the settings name, or the reason why a search goes without them."""

import logging
import re

import numpy as np

from hitherto.errors import ModelError
from hitherto.llm.embeddings import DEFAULT_MODEL, Embedder, local_embedder
from hitherto.llm.remote_embeddings import RemoteEmbedder
from hitherto.search.searcher import Meaning
from hitherto.settings import Settings

log = logging.getLogger("hitherto")

# Some models give 0 to texts such as these, and some 0.7.
UNRELATED = (
    "Which ferry leaves first?",
    "My aunt plays the oboe.",
    "Copper prices fell sharply.",
    "Simmer for ten minutes.",
)
_HIGHEST_BASELINE = 0.95
_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")


class Models:
    """Shared by the spaces of one `Hitherto`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._remote = RemoteEmbedder(settings) if settings.embedder == "openai" else None
        self._is_default = not self._remote and settings.embedding_model in (None, DEFAULT_MODEL)
        self._baseline = 0.0 if self._is_default else None
        self._told: set[str] = set()
        self._probed: Meaning | None = None

    def notice_for(self, query: str) -> str | None:
        """Why this query is to be searched by words alone, if it is."""
        if self._settings.embedder == "none":
            return self.words_only("The setting embedder is none.", logging.INFO)
        # To that model, all texts in another script look alike.
        if self._is_default and 2 * len(_LATIN_LETTER.findall(query)) < sum(
            map(str.isalpha, query)
        ):
            cause = "The default model reads English; set embedding_model to a multilingual one."
            return self.words_only(cause)
        return None

    def meaning(self, query: str) -> Meaning | None:
        """None with no model, or no word to embed. Raises `ModelError` if the model fails."""
        if self._settings.embedder == "none" or not any(map(str.isalnum, query)):
            return None
        embedder = self._remote or local_embedder(self._settings)
        if self._baseline is None:
            self._baseline = _baseline_of(embedder)
        return Meaning(embedder, embedder.embed([query])[0], self._baseline)

    def any_meaning(self) -> Meaning | None:
        """For embedding with no query. Any text shows how wide the model's vectors are."""
        # A server may change the model behind a name, so it is asked each time.
        if self._remote or self._probed is None:
            self._probed = self.meaning(UNRELATED[0])
        return self._probed

    def words_only(self, cause: ModelError | str, level: int = logging.WARNING) -> str:
        """What a result says when it was ranked with no model. The log hears it once."""
        notice = f"Searched by words only. {cause}"
        if notice not in self._told:
            self._told.add(notice)
            log.log(level, notice)
        return notice

    def close(self) -> None:
        if self._remote:
            self._remote.close()


def _baseline_of(embedder: Embedder) -> float:
    vectors = embedder.embed(UNRELATED)
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    cosines = (units @ units.T)[np.triu_indices(len(units), 1)]
    return float(np.clip(cosines.mean(), 0, _HIGHEST_BASELINE))
