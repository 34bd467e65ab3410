"""What a failed request means: give up, wait, or ask in a way that the server knows."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from hitherto.errors import ModelError, ModelRefusedKey
from hitherto.llm.replies import TooLong

_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|prompt is too long|too many tokens|request too large", re.I
)
_FORMAT = re.compile(r"response_format|json[_ ]?(?:schema|object|mode)|structured|grammar", re.I)
_BAD_KEY = re.compile(r"api[ _]key[ _](?:not valid|invalid)|(?:invalid|incorrect) api.key", re.I)


class Transient(ModelError):
    """Waiting may help. `retry_after` is in seconds, when the server named a time."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unsupported(ModelError):
    """The server does not know one `parameter` of the request."""

    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


def failure(status: int, body: Any, headers: Mapping[str, str]) -> ModelError:
    """The error that an HTTP status and its body amount to."""
    whole = str(body)
    cause = f"HTTP {status}: {explanation(body)}"
    if status == 401 or _BAD_KEY.search(whole):
        # Servers quote part of a wrong key, so their words are left out.
        return ModelRefusedKey(f"the key was refused (HTTP {status}); check OPENAI_API_KEY")
    if status == 403:
        return ModelRefusedKey(f"the key may not do this ({cause})")
    if status == 413 or _TOO_LONG.search(whole):
        return TooLong(f"the prompt does not fit ({cause})")
    if status in (400, 422, 500, 501):
        if _FORMAT.search(whole):
            return Unsupported(cause, "response_format")
        if "max_completion_tokens" in whole and "too large" not in whole:
            return Unsupported(cause, "max_completion_tokens")
    if status == 404:
        return ModelError(f"{cause}; check HITHERTO_MODEL and OPENAI_BASE_URL")
    if (status in (408, 409, 429) or status >= 500) and "insufficient_quota" not in whole:
        return Transient(cause, _retry_after(headers))
    return ModelError(cause)


def explanation(body: Any) -> str:
    """The sentence in an error's body, on one short line."""
    for field in ("error", "message", "detail"):
        if isinstance(body, dict) and body.get(field):
            body = body[field]
    printable = "".join(c if c.isprintable() else " " for c in str(body or "no reason given")[:300])
    return " ".join(printable.split()).rstrip(".")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) / per_second
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError):
        return None
