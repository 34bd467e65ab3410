"""Texts to vectors: a local ONNX model, or any OpenAI-compatible endpoint."""

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from hitherto.llm.local_models import LocalModel, ModelMissing
from hitherto.settings import Settings

Floats = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256
_RETRY_SECONDS = 300
_WORTH_THREADS = 32
_MOST_THREADS = 4


class Embedder(Protocol):
    # Vectors are kept under this name, and those of two names are never compared.
    name: str

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row for each text. Raises `ModelError`."""


class LocalEmbedder:
    def __init__(self, model: str, offline: bool) -> None:
        self._model = LocalModel(model, offline, _MOST_TOKENS)
        self.name = self._model.checksum

    def embed(self, texts: Sequence[str]) -> Floats:
        if len(texts) < _WORTH_THREADS:
            return np.stack([self._one(text) for text in texts])
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            return np.stack(list(pool.map(self._one, texts)))

    def _one(self, text: str) -> Floats:
        tokens: Floats = self._model.run(text)
        return tokens.mean(axis=0) if tokens.ndim == 2 else tokens


_loading = threading.Lock()
_loaded: dict[str, LocalEmbedder] = {}
_failed: dict[tuple[str, bool], tuple[float, str]] = {}


def local_embedder(settings: Settings) -> Embedder:
    """The process's one copy of the model. A failed download is tried again after a while."""
    model = settings.embedding_model or DEFAULT_MODEL
    with _loading:
        if model not in _loaded:
            retry_at, cause = _failed.get((model, settings.offline), (0.0, ""))
            if time.monotonic() < retry_at:
                raise ModelMissing(cause)
            try:
                _loaded[model] = LocalEmbedder(model, settings.offline)
            except ModelMissing as error:
                _failed[model, settings.offline] = time.monotonic() + _RETRY_SECONDS, str(error)
                raise
        return _loaded[model]
