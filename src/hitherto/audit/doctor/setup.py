"""Faults in the set-up that can be seen without a network call."""

import shlex
from collections.abc import Iterator

from hitherto.errors import ModelError
from hitherto.llm.client import ModelClient
from hitherto.llm.embeddings import DEFAULT_MODEL
from hitherto.llm.local_models import LocalModel
from hitherto.llm.tokens import has_table
from hitherto.settings import Settings
from hitherto.timeline.diagnoses import Finding

_TABLE = "import tiktoken; tiktoken.get_encoding('o200k_base')"
_MODEL = "import sys, hitherto.llm.local_models as m; m.LocalModel(sys.argv[1], False, 8)"


def setup_faults(settings: Settings, extractor: str) -> Iterator[Finding]:
    if extractor == "llm" or settings.embedder == "openai":
        yield from _model(settings)
    if not has_table():
        message = "Token counts are estimates: tiktoken's o200k_base table is not downloaded."
        yield Finding(kind="setup", message=message, command=_python(_TABLE))
    if settings.embedder == "local":
        name = settings.embedding_model or DEFAULT_MODEL
        try:
            LocalModel(name, offline=True, most_tokens=8)
        except ModelError:
            until = "" if settings.offline else ", until it downloads its model"
            yield Finding(
                kind="setup",
                message=f"Search has words only{until}: the model {name} cannot be loaded.",
                command=_python(_MODEL, name),
                alternative="export HITHERTO_EMBEDDER=none",
            )


def _model(settings: Settings) -> Iterator[Finding]:
    try:
        ModelClient(settings).check_settings()
    except ModelError as error:
        variable = "OPENAI_API_KEY" if "OPENAI_API_KEY" in str(error) else "OPENAI_BASE_URL"
        yield Finding(
            kind="setup",
            message=f"No model can be called: {str(error).rstrip('.')}.",
            command=f"read -r {variable} && export {variable}",
            alternative="export HITHERTO_EXTRACTOR=builtin HITHERTO_EMBEDDER=local",
            is_error=True,
        )


def _python(*words: str) -> str:
    """Any reader may ask, so it does not say where this interpreter is."""
    return shlex.join(["python", "-c", *words])
