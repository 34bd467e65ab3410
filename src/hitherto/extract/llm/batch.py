"""The lines of OpenAI Batch files."""

from collections.abc import Mapping
from typing import Any

from hitherto.errors import ModelError
from hitherto.llm.failures import explanation

MAX_REQUESTS = 50_000
MAX_BYTES = 200_000_000


def request_line(custom_id: str, body: dict[str, Any]) -> dict[str, Any]:
    return {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def completion_in(line: Mapping[str, Any]) -> Any:
    """The chat completion in a line of an output or error file."""
    response = line.get("response")
    if line.get("error"):
        raise ModelError(f"the request failed: {explanation(line)}")
    if not isinstance(response, dict):
        raise ModelError("the line holds no response; is this the file of requests?")
    if (status := response.get("status_code", 200)) != 200:
        raise ModelError(f"the request failed: HTTP {status}: {explanation(response.get('body'))}")
    return response.get("body")
