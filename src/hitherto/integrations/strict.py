"""OpenAI's strict mode: every field is required, and no object is open.

So an optional field becomes nullable, and free-form JSON travels as a string.
"""

import json
from typing import Any

from hitherto.api.mcp.tools import Json
from hitherto.errors import InvalidInput


def strict_schema(schema: Json) -> Json:
    strict = {name: value for name, value in schema.items() if name != "default"}
    if "default" in schema:
        strict = _remarked(strict, f"Default: {json.dumps(schema['default'])}.")
    if "const" in schema:
        strict["enum"] = [strict.pop("const")]
    if _is_open(schema):
        del strict["additionalProperties"]
        return _remarked(strict | {"type": "string"}, "A JSON object, written as a string.")
    if "anyOf" in schema:
        strict["anyOf"] = [strict_schema(option) for option in schema["anyOf"]]
    if "items" in schema:
        strict["items"] = strict_schema(schema["items"])
    if "properties" in schema:
        fields = {name: strict_schema(field) for name, field in schema["properties"].items()}
        optional = fields.keys() - set(schema.get("required", ()))
        strict["properties"] = fields | {name: _nullable(fields[name]) for name in optional}
        strict |= {"required": list(fields), "additionalProperties": False}
    return strict


def plain_arguments(given: Any, schema: Json, place: str) -> Any:
    """Undoes `strict_schema`. What fits neither form is left for the tool to refuse."""
    if isinstance(given, str) and _is_open(schema):
        return parsed(given, place)
    if isinstance(given, list) and "items" in schema:
        return [plain_arguments(item, schema["items"], place) for item in given]
    if isinstance(given, dict) and "properties" in schema:
        return {
            name: plain_arguments(value, schema["properties"].get(name, {}), f"{place}.{name}")
            for name, value in given.items()
            if value is not None
        }
    return given


def parsed(text: str, place: str) -> Any:
    try:
        return json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{place} is not valid JSON: {error}") from None


def _is_open(schema: Json) -> bool:
    return schema.get("additionalProperties") is True


def _remarked(schema: Json, remark: str) -> Json:
    return schema | {"description": f"{schema.get('description', '')} {remark}".lstrip()}


def _nullable(schema: Json) -> Json:
    rest = {name: value for name, value in schema.items() if name != "description"}
    described = {"description": schema["description"]} if "description" in schema else {}
    return {"anyOf": [*rest.get("anyOf", [rest]), {"type": "null"}]} | described
