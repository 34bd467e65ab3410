"""A public method's plain arguments, held to its annotations before it runs.

Not pydantic's `validate_call`, whose schemas would add to the start of every command.
Times, claims and other structured arguments are checked where they are read.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache, wraps
from inspect import Parameter, signature
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin
from uuid import UUID

from hitherto.errors import InvalidInput

Check = Callable[[str, Any], Any]
Method = TypeVar("Method", bound=Callable[..., object])

# No list is this long, and a cursor's offset can still be added to it.
_LARGEST_LIMIT = 2**61
# Python refuses even to print a number of some thousand digits.
_MOST_BITS = 1024


def checking(method: Method) -> Method:
    """For a public method that is no `operation`."""

    @wraps(method)
    def call(self: object, /, *args: Any, **kwargs: Any) -> object:
        given, named = checked(method, args, kwargs)
        return method(self, *given, **named)

    return cast(Method, call)


def checked(
    method: Callable[..., object], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """The arguments after `self`, tidied."""
    checks = _checks(method)
    positional = [checks[name](name, given) for name, given in zip(checks, args, strict=False)]
    named = {name: checks.get(name, _as_given)(name, given) for name, given in kwargs.items()}
    return [*positional, *args[len(positional) :]], named


def as_string(name: str, given: Any) -> str:
    """Ids often come as numbers or UUIDs, and files as paths."""
    text = _as_any_string(name, given)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidInput(f"{name}: character {error.start + 1} is not valid Unicode") from None
    return text


def as_path(name: str, given: Any) -> str:
    if not isinstance(given, str | PathLike):
        raise _wrong(name, "a path", given)
    path = os.fsdecode(given)
    with suppress(UnicodeEncodeError):
        if b"\0" not in os.fsencode(path):
            return path
    raise InvalidInput(f"{name}: {path[:200]!a} is not a path")


def _as_any_string(name: str, given: Any) -> str:
    if isinstance(given, str):
        return given
    if type(given) is int or isinstance(given, UUID | PathLike):
        return str(_as_given(name, given))
    raise _wrong(name, "text", given)


def _as_paths(name: str, given: Any) -> list[str]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    return [] if given is None else [as_path(name, p) for p in (given if is_several else [given])]


def _as_strings(name: str, given: Any) -> list[str] | str:
    if isinstance(given, str | PathLike):
        return as_string(name, given)
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise _wrong(name, "a list", given)
    return [as_string(name, item) for item in given]


def _as_given(name: str, given: Any) -> Any:
    if isinstance(given, int) and given.bit_length() > _MOST_BITS:
        raise InvalidInput(f"{name}: the number is too large")
    return given


def _as_limit(name: str, given: Any) -> Any:
    return min(_BY_TYPE[int](name, given), _LARGEST_LIMIT)


def _instance_of(expected: str, *types: type) -> Check:
    def check(name: str, given: Any) -> Any:
        if not isinstance(given, types):
            raise _wrong(name, expected, given)
        return _as_given(name, given)

    return check


def _wrong(name: str, expected: str, given: Any) -> InvalidInput:
    return InvalidInput(f"{name}: expected {expected}, not {type(given).__name__}")


_BY_TYPE: dict[object, Check] = {
    str: as_string,
    int: _instance_of("a whole number", int),
    float: _instance_of("a number", int, float),
    bool: _instance_of("True or False", bool),
    Mapping[str, Any]: _instance_of("a mapping", Mapping),
}
_AS_TIME = _instance_of("a time", str, date, int)
_BY_NAME: dict[str, Check] = {
    # An object may be a value of any type, and any string is a query.
    "object": _as_given,
    "query": _as_any_string,
    "question": _as_any_string,
    "limit": _as_limit,
    "at": _AS_TIME,
    "space_id": _as_given,
}


@cache
def _checks(method: Callable[..., object]) -> dict[str, Check]:
    _, *parameters = signature(method).parameters.values()
    return {parameter.name: _check_of(parameter) for parameter in parameters}


def _check_of(parameter: Parameter) -> Check:
    check = _BY_NAME.get(parameter.name) or _check_of_type(parameter.annotation)
    if NoneType not in get_args(parameter.annotation):
        return check
    return lambda name, given: None if given is None else check(name, given)


def _check_of_type(annotation: Any) -> Check:
    is_union = get_origin(annotation) in (Union, UnionType)
    types = (
        [one for one in get_args(annotation) if one is not NoneType] if is_union else [annotation]
    )
    origins = {get_origin(one) for one in types}
    if PathLike in origins:
        return _as_paths if Sequence in origins else as_path
    if Callable in origins:
        return _instance_of("a function", cast(type, Callable))
    if date in types:
        return _AS_TIME
    for one in types:
        if get_origin(one) is Sequence and _is_text(get_args(one)[0]):
            return _as_strings
    if len(types) > 1:
        return _as_given
    return as_string if _is_text(types[0]) else _BY_TYPE.get(types[0], _as_given)


def _is_text(annotation: Any) -> bool:
    return annotation is str or get_origin(annotation) is Literal
