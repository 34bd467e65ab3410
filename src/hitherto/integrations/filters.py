"""LangGraph's filters on an item's value."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from hitherto.errors import InvalidInput

Test = Callable[[Any], bool]

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def fields_test(wanted: Mapping[str, Any]) -> Test:
    tests = {name: _test(one) for name, one in wanted.items()}
    return lambda value: (
        isinstance(value, dict) and all(test(value.get(name)) for name, test in tests.items())
    )


def _test(wanted: Any) -> Test:
    if isinstance(wanted, list | tuple):
        items = [_test(one) for one in wanted]
        return lambda value: (
            isinstance(value, list)
            and len(value) == len(items)
            and all(test(one) for test, one in zip(items, value, strict=True))
        )
    if not isinstance(wanted, Mapping):
        return _comparison("$eq", wanted)
    if not any(str(name).startswith("$") for name in wanted):
        return fields_test(wanted)
    comparisons = [_comparison(*one) for one in wanted.items()]
    return lambda value: all(test(value) for test in comparisons)


def _comparison(name: str, bound: Any) -> Test:
    if name in _EQUALITIES:
        return lambda value: bool(_EQUALITIES[name](value, bound))
    if name not in _ORDERS:
        raise InvalidInput(f"filter: {name!r} is not one of {', '.join([*_EQUALITIES, *_ORDERS])}")

    def test(value: Any) -> bool:
        try:
            return bool(_ORDERS[name](float(value), float(bound)))
        except (TypeError, ValueError, OverflowError):
            # Text such as ISO dates is ordered as text. Nothing else has an order.
            return isinstance(value, str) and isinstance(bound, str) and _ORDERS[name](value, bound)

    return test
