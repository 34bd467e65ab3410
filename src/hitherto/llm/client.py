"""One call, for structured output or embeddings, to any OpenAI-compatible server."""

import json
import random
import threading
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel

from hitherto.errors import ModelError, ModelRefusedKey
from hitherto.llm.failures import Transient, Unsupported, failure
from hitherto.llm.replies import (
    Shape,
    TooLong,
    UnusableReply,
    read_completion,
    strict_schema,
    usage_of,
)
from hitherto.llm.tokens import count_tokens
from hitherto.settings import Settings
from hitherto.timeline.results import Usage

if TYPE_CHECKING:
    from openai import OpenAI

OPENAI_URL = "https://api.openai.com/v1"
FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 120
# Each unusable reply is paid for, so these get fewer tries than an outage does.
_REPLY_RETRIES = 2
_CHAT_OVERHEAD_TOKENS = 12


@dataclass(frozen=True)
class _Dialect:
    """How to ask, as far as the server has shown what it understands."""

    response_format: str | None = "json_schema"
    schema_in_prompt: bool = False
    limit_name: str = "max_completion_tokens"

    def without(self, parameter: str) -> "_Dialect":
        if parameter == "max_completion_tokens":
            return replace(self, limit_name="max_tokens")
        simpler = "json_object" if self.response_format == "json_schema" else None
        return replace(self, response_format=simpler, schema_in_prompt=True)


class ModelClient:
    """Threads may share one; at most `model_concurrency` of their calls are in flight."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._base_url = (settings.openai_base_url or OPENAI_URL).strip()
        self._key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else ""
        self._key = self._key.strip()
        self._slots = threading.BoundedSemaphore(settings.model_concurrency)
        self._lock = threading.Lock()
        self._openai: OpenAI | None = None
        self._dialect = _Dialect()
        self._resume_at = 0.0

    def complete(self, system: str, user: str, shape: type[Shape]) -> tuple[Shape, Usage]:
        """The model's answer, and what every try at it cost.

        Raises `ModelRefusedKey`, `TooLong`, or `ModelError` once the retries are spent.
        """
        usage, failures, dialect = Usage(), 0, self._dialect
        while True:
            try:
                completion = self._post(self._body(system, user, shape, dialect))
                usage += usage_of(completion)
                answer = read_completion(completion, shape)
            except Unsupported as error:
                if dialect.without(error.parameter) == dialect:
                    raise ModelError(self._describe(error)) from None
                dialect = dialect.without(error.parameter)
            except (Transient, UnusableReply) as error:
                failures += 1
                self._prepare_retry(error, failures, usage.calls)
                if isinstance(error, UnusableReply):
                    # Some servers accept `response_format` and then ignore it.
                    dialect = replace(dialect, schema_in_prompt=True)
            except TooLong as error:
                raise TooLong(self._describe(error), usage) from None
            except ModelError as error:
                raise type(error)(self._describe(error)) from None
            else:
                self._remember(dialect)
                return answer, usage

    def embed(self, texts: list[str]) -> Any:
        """The server's reply to a request for embeddings. Raises as `complete` does."""
        body = {"model": self._settings.model, "input": texts, "encoding_format": "float"}
        failures = 0
        while True:
            try:
                return self._post(body)
            except Transient as error:
                failures += 1
                self._prepare_retry(error, failures, 0)
            except ModelError as error:
                raise ModelError(self._describe(error)) from None

    def request(self, system: str, user: str, shape: type[BaseModel]) -> dict[str, Any]:
        """The body that `complete` would send."""
        return self._body(system, user, shape, self._dialect)

    def estimate(self, system: str, user: str, shape: type[BaseModel]) -> Usage:
        """One call and its prompt, schema included. The answer's length cannot be known."""
        parts = (system, user, _compact(strict_schema(shape)))
        tokens = sum(count_tokens(part, self._settings) for part in parts)
        return Usage(calls=1, prompt_tokens=tokens + _CHAT_OVERHEAD_TOKENS)

    def close(self) -> None:
        with self._lock:
            if self._openai is not None:
                self._openai.close()
                self._openai = None

    def _body(
        self, system: str, user: str, shape: type[BaseModel], dialect: _Dialect
    ) -> dict[str, Any]:
        schema = strict_schema(shape)
        if dialect.schema_in_prompt:
            system += f"\n\nAnswer with one JSON object that fits this schema:\n{_compact(schema)}"
        body: dict[str, Any] = {
            "model": self._settings.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            dialect.limit_name: self._settings.max_completion_tokens,
        }
        if dialect.response_format:
            body["response_format"] = {"type": dialect.response_format}
        if dialect.response_format == "json_schema":
            named = {"name": shape.__name__, "strict": True, "schema": schema}
            body["response_format"]["json_schema"] = named
        if self._settings.temperature is not None:
            body["temperature"] = self._settings.temperature
        return body

    def _post(self, body: dict[str, Any]) -> Any:
        import openai

        client = self._connection()
        route: Any = client.embeddings if "input" in body else client.chat.completions
        headers = {} if self._key else {"Authorization": openai.omit}
        with self._slots:
            while (pause := self._resume_at - time.monotonic()) > 0:
                time.sleep(pause)
            try:
                text = route.with_raw_response.create(**body, extra_headers=headers).text
            except openai.APIStatusError as error:
                said = self._scrub(error.response.text)
                raise failure(error.status_code, _parsed(said), error.response.headers) from None
            except openai.APITimeoutError:
                seconds = self._settings.model_timeout
                raise Transient(f"no answer in {seconds:g} s (HITHERTO_MODEL_TIMEOUT)") from None
            except openai.APIConnectionError as error:
                raise Transient(f"no connection ({error.__cause__ or error})") from None
        return _parsed(text)

    def _connection(self) -> "OpenAI":
        from openai import OpenAI, Timeout

        with self._lock:
            if self._openai is None:
                self.check_settings()
                seconds = self._settings.model_timeout
                address, _, query = self._base_url.partition("?")
                self._openai = OpenAI(
                    base_url=address,
                    default_query=dict(parse_qsl(query)),
                    api_key=self._key or "none",
                    timeout=Timeout(seconds, connect=min(seconds, 10)),
                    max_retries=0,
                )
            return self._openai

    def check_settings(self) -> None:
        """Raises if no call could succeed. It makes none."""
        if not self._key and not self._settings.openai_base_url:
            raise ModelRefusedKey("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelRefusedKey("OPENAI_API_KEY holds a character that no key has")
        if _endpoint(self._base_url) is None:
            raise ModelError("OPENAI_BASE_URL must look like http://localhost:11434/v1")

    def _prepare_retry(self, error: ModelError, failures: int, replies: int) -> None:
        """Wait as long as the failure calls for, or give up."""
        if failures > self._settings.model_retries or replies > _REPLY_RETRIES:
            raise ModelError(self._describe(error, tries=failures)) from None
        if not isinstance(error, Transient):
            return
        if error.retry_after is None:
            time.sleep(min(FIRST_WAIT_SECONDS * 2 ** (failures - 1), 30) * random.uniform(0.75, 1))
        elif error.retry_after > _LONGEST_WAIT_SECONDS:
            wait = f" It asks for a wait of {error.retry_after:.0f} s."
            raise ModelError(self._describe(error) + wait) from None
        else:
            # A rate limit is the account's, so every thread waits.
            with self._lock:
                self._resume_at = max(self._resume_at, time.monotonic() + error.retry_after)

    def _remember(self, dialect: _Dialect) -> None:
        """Keep what the server refused. One stray reply is no reason to pay for a second schema."""
        self._dialect = replace(dialect, schema_in_prompt=dialect.response_format != "json_schema")

    def _describe(self, error: ModelError, tries: int = 1) -> str:
        where = _endpoint(self._base_url) or "an unreadable address"
        after = f" after {tries} tries" if tries > 1 else ""
        return self._scrub(f"Model {self._settings.model} at {where} failed{after}: {error}.")

    def _scrub(self, text: str) -> str:
        # A stand-in such as "x" or "ollama" is no secret, and hiding it would garble the text.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _endpoint(url: str) -> str | None:
    """The address without the credentials or query that it may carry. None if it is no address."""
    if " " in url or not url.isprintable():
        return None
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _compact(schema: dict[str, Any]) -> str:
    return json.dumps(schema, separators=(",", ":"))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
