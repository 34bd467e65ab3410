"""The ledger's commits, as a list."""

from collections.abc import Sequence

from hitherto.index.encoding import EACH, each, load
from hitherto.index.view import View
from hitherto.record.commits import segment_path
from hitherto.timeline.bounds import Period, to_datetime
from hitherto.timeline.results import LogEntry

_COMMITS = "commits LEFT JOIN purposes ON since = number"


def commit_numbers(
    view: View, after: int, recorded: Period, actor: str | None, on_behalf_of: str | None
) -> list[int]:
    return view.column(
        f"SELECT number FROM {_COMMITS} WHERE number > ? AND number <= ? AND time BETWEEN ? AND ? "
        "AND (?5 IS NULL OR actor = ?5) AND (?6 IS NULL OR on_behalf_of = ?6) ORDER BY number",
        after,
        view.known,
        *recorded,
        actor,
        on_behalf_of,
    )


def log_entries(view: View, numbers: Sequence[int]) -> list[LogEntry]:
    rows = view.rows(
        "SELECT number, time, actor, on_behalf_of, reason, kinds, hash, segment, line "
        f"FROM {_COMMITS} WHERE number IN {EACH} ORDER BY number",
        each(numbers),
    )
    return [
        LogEntry(
            number=number,
            recorded_at=to_datetime(time),
            actor=actor,
            on_behalf_of=on_behalf_of,
            reason=reason,
            entries=load(kinds),
            hash=digest,
            path=segment_path(segment),
            line=line,
        )
        for number, time, actor, on_behalf_of, reason, kinds, digest, segment, line in rows
    ]
