"""From a request's path, query and body to a function's keyword arguments."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from pydantic import create_model

from hitherto.api.bodies import Nesting, parse_json
from hitherto.errors import InvalidInput
from hitherto.service.problems import TooLarge
from hitherto.service.routes import REQUIRED, Argument, Route
from hitherto.settings import Settings
from hitherto.timeline.inputs import Input
from hitherto.timeline.validation import validated

PAGE_SIZE = 1000
# Their values are single words, so `kinds=fact,note` can only be a list.
_COMMA_SEPARATED = ("kinds", "predicates")


class Binder:
    """Checks what one route is sent. A name that the route does not know is an error."""

    def __init__(self, route: Route) -> None:
        self._route = route
        self._query = {one.wire_name: one for one in route.arguments_in("query")}
        self._names = {one.wire_name: one.name for one in route.arguments.values()}

    @cached_property
    def query_model(self) -> type[Input]:
        return _model(self._route, "Query", self._route.arguments_in("query"))

    @cached_property
    def body_model(self) -> type[Input]:
        return _model(self._route, "Body", self._route.arguments_in("body"))

    def bind(
        self, path: Mapping[str, str], query: bytes, body: bytes, settings: Settings
    ) -> dict[str, Any]:
        given: dict[str, Any] = {name: value for name, value in path.items() if name in self._names}
        given |= _given(validated(self.query_model, self._read_query(query, settings), "query"))
        if self._route.method in ("POST", "PUT"):
            fields = parse_json(body, "body") if body.strip() else {}
            given |= _given(validated(self.body_model, fields, "body"))
        for name, value in given.items():
            if isinstance(value, list) and len(value) > settings.max_items:
                raise TooLarge(
                    f"{name} has {len(value):,} items; "
                    f"the limit is {settings.max_items:,} (max_items)"
                )
        if "cursor" in self._query and "limit" in self._query:
            limit = given.get("limit", self._query["limit"].default)
            given["limit"] = min(PAGE_SIZE if limit is None else limit, settings.max_items)
        return {self._names[name]: value for name, value in given.items()}

    def _read_query(self, query: bytes, settings: Settings) -> dict[str, Any]:
        try:
            pairs = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
        except UnicodeDecodeError:
            raise InvalidInput("query: not percent-encoded UTF-8") from None
        values = defaultdict(list)
        for name, value in pairs:
            values[name].append(value)
        return {
            name: _read_value(self._query[name], texts, settings) if name in self._query else texts
            for name, texts in values.items()
        }


def _model(route: Route, suffix: str, arguments: list[Argument]) -> type[Input]:
    fields: dict[str, Any] = {
        one.wire_name: (one.type, ... if one.default is REQUIRED else one.default)
        for one in arguments
    }
    return create_model(route.name.title().replace("_", "") + suffix, __base__=Input, **fields)


def _given(model: Input) -> dict[str, Any]:
    return {name: getattr(model, name) for name in model.model_fields_set}


def _read_value(argument: Argument, texts: list[str], settings: Settings) -> Any:
    place, shape = f"query: {argument.wire_name}", argument.shape
    if shape == "scalar":
        if len(texts) > 1:
            raise InvalidInput(f"{place}: given {len(texts)} times, but takes one value")
        return texts[0]
    if len(texts) == 1 and texts[0].lstrip().startswith("[" if shape == "list" else "{"):
        Nesting(settings.max_body_depth).feed(texts[0].encode())
        return parse_json(texts[0].encode(), place)
    if shape == "list":
        if argument.wire_name in _COMMA_SEPARATED:
            return [word.strip() for text in texts for word in text.split(",")]
        return texts
    pairs = [text.partition("=") for text in texts]
    if not all(key and sign for key, sign, _ in pairs):
        raise InvalidInput(f"{place}: write key=value, or a JSON object")
    mapping = {key: value for key, _, value in pairs}
    if len(mapping) < len(pairs):
        raise InvalidInput(f"{place}: a key is given twice")
    return mapping
