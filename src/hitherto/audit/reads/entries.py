"""An answer as the log keeps it, and finding it again."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json, to_jsonable_python

from hitherto.errors import InvalidInput
from hitherto.record.read_log import ReadLog
from hitherto.timeline.bounds import Period, parse_bound, to_moment
from hitherto.timeline.reports import LoggedRead, ReadVersion


def plain(value: object) -> Any:
    return to_jsonable_python(value, fallback=str, inf_nan_mode="strings")


def plain_arguments(arguments: Mapping[str, object]) -> Any:
    """A query may hold broken Unicode, which the log cannot."""
    try:
        text = json.dumps(plain(dict(arguments)), ensure_ascii=False)
    except ValueError as error:
        raise InvalidInput(f"The arguments cannot be kept in the read log: {error}") from None
    return json.loads(text.encode(errors="replace"))


def with_answer(read: LoggedRead, result: object, most_bytes: int) -> LoggedRead:
    answer = plain(result)
    text = "\n".join(_texts(answer)).encode()
    cited = dict.fromkeys(_versions(answer))
    is_large = len(to_json(answer)) > most_bytes
    read.text = text[:most_bytes].decode(errors="ignore") or None
    read.answer, read.truncated = None if is_large else answer, is_large
    read.versions = [ReadVersion(fact_id=fact_id, commit=commit) for fact_id, commit in cited]
    return read


def _texts(answer: Any) -> Iterator[str]:
    """The outermost `text` of each thing returned."""
    if isinstance(answer, dict) and isinstance(answer.get("text"), str):
        yield answer["text"]
    else:
        for part in _parts(answer):
            yield from _texts(part)


def _versions(answer: Any) -> Iterator[tuple[str, int]]:
    if isinstance(answer, dict) and {"id", "predicate", "commit", "sources"} <= answer.keys():
        yield answer["id"], answer["commit"]
    else:
        for part in _parts(answer):
            yield from _versions(part)


def _parts(answer: Any) -> list[Any]:
    if isinstance(answer, dict):
        # These hold users' JSON, which could pass for a fact.
        return [part for key, part in answer.items() if key not in ("metadata", "data", "record")]
    return answer if isinstance(answer, list) else []


def parsed(line: bytes) -> LoggedRead | None:
    """None for a line that a crash cut short."""
    try:
        return LoggedRead.model_validate_json(line)
    except ValidationError:
        return None


def find_reads(
    log: ReadLog, period: Period, keep: Callable[[LoggedRead], bool]
) -> Iterator[LoggedRead | None]:
    """None stands for a line that cannot be read."""
    for day in log.days():
        if not _may_hold(day, period):
            continue
        for read in map(parsed, log.lines(day)):
            if read is None or (period.first <= to_moment(read.at) <= period.last and keep(read)):
                yield read


def _may_hold(day: str, period: Period) -> bool:
    try:
        bound = parse_bound(day)
    except InvalidInput:
        return True
    return bound.earliest <= period.last and bound.latest >= period.first
