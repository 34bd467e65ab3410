"""The embedding model that the settings name, or the reason why there is none."""

import logging

from hitherto.errors import ModelError
from hitherto.llm.embeddings import local_embedder
from hitherto.llm.remote_embeddings import RemoteEmbedder
from hitherto.search.searcher import Meaning
from hitherto.settings import Settings

log = logging.getLogger("hitherto")


class Models:
    """Shared by the spaces of one `Hitherto`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._remote = RemoteEmbedder(settings) if settings.embedder == "openai" else None
        self._told: set[str] = set()

    def meaning(self, query: str) -> Meaning | None:
        """None if the settings name no model. Raises `ModelError` if theirs cannot be used."""
        if self._settings.embedder == "none":
            return None
        embedder = self._remote or local_embedder(self._settings)
        return Meaning(embedder, embedder.embed([query])[0])

    def words_only(self, error: ModelError | None) -> str:
        """What a result says when it was ranked with no model. The log hears it once."""
        notice = f"Searched by words only. {error or 'The setting embedder is none.'}"
        if notice not in self._told:
            self._told.add(notice)
            log.log(logging.WARNING if error else logging.INFO, notice)
        return notice

    def close(self) -> None:
        if self._remote:
            self._remote.close()
