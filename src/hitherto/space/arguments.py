"""An operation's plain arguments, held to its annotations before it runs.

Not pydantic's `validate_call`, whose schemas would add to the start of every command.
Times, claims and other structured arguments are checked where they are read.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from inspect import Parameter, signature
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin
from uuid import UUID

from hitherto.errors import InvalidInput

Check = Callable[[str, Any], Any]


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
    if isinstance(given, str):
        return given
    if type(given) is int or isinstance(given, UUID | PathLike):
        return str(given)
    raise _wrong(name, "text", given)


def _as_strings(name: str, given: Any) -> list[str] | str:
    if isinstance(given, str | PathLike):
        return as_string(name, given)
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise _wrong(name, "a list", given)
    return [as_string(name, item) for item in given]


def _as_given(_: str, given: Any) -> Any:
    return given


def _instance_of(expected: str, *types: type) -> Check:
    def check(name: str, given: Any) -> Any:
        if not isinstance(given, types):
            raise _wrong(name, expected, given)
        return given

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


@cache
def _checks(method: Callable[..., object]) -> dict[str, Check]:
    _, *parameters = signature(method).parameters.values()
    return {parameter.name: _check_of(parameter) for parameter in parameters}


def _check_of(parameter: Parameter) -> Check:
    # An object may be a value of any type.
    check = _as_given if parameter.name == "object" else _check_of_type(parameter.annotation)
    if NoneType not in get_args(parameter.annotation):
        return check
    return lambda name, given: None if given is None else check(name, given)


def _check_of_type(annotation: Any) -> Check:
    is_union = get_origin(annotation) in (Union, UnionType)
    types = (
        [one for one in get_args(annotation) if one is not NoneType] if is_union else [annotation]
    )
    for one in types:
        if get_origin(one) is Sequence and _is_text(get_args(one)[0]):
            return _as_strings
    if len(types) > 1:
        return _as_given
    return as_string if _is_text(types[0]) else _BY_TYPE.get(types[0], _as_given)


def _is_text(annotation: Any) -> bool:
    return annotation is str or get_origin(annotation) is Literal
