"""Turning pydantic's errors into ours."""

from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from hitherto.errors import InvalidInput

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], given: Any, place: str) -> Model:
    """`given` as a `model`, or an error that names `place` and the field."""
    if isinstance(given, model):
        return given
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InvalidInput(f"{place}: {_explain(error, model)}") from None


def _explain(error: ValidationError, model: type[BaseModel]) -> str:
    problems = error.errors(include_url=False)
    # A misspelt field is also a missing one; the misspelling is the cause.
    first = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    field = ".".join(str(part)[:80] for part in first["loc"])
    if first["type"] == "extra_forbidden":
        close = get_close_matches(field, model.model_fields, n=1)
        return f"unknown field {field!r}" + (f"; did you mean {close[0]!r}?" if close else "")
    if first["type"] == "missing":
        return f"{field} is missing"
    if first["type"] == "model_type":
        reason = f"expected a mapping of fields, not {type(first['input']).__name__}"
    else:
        reason = first["msg"].removeprefix("Value error, ")
    return f"{field}: {reason}" if field else reason
