"""Claims as they are cited: plain rows, so that a bulk load need not make a model of each."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from hitherto.index.encoding import EACH, each, load
from hitherto.index.view import View
from hitherto.record.commits import Fields, segment_path
from hitherto.timeline.bounds import to_datetime
from hitherto.timeline.results import Source, unchecked

# In a quote's entry, the heading, a blank line and the salt come before its text.
_QUOTE_TEXT_OFFSET = 3


class Citation(NamedTuple):
    """`message` is an entry's number. `inherited` is its message's or record's metadata."""

    fields: Fields
    kind: Literal["holds", "ended", "never"]
    reason: str | None
    path: str
    line: int
    commit: int
    at: int
    quote: str | None
    message: int | None
    message_id: str | None
    conversation: str | None
    speaker: str | None
    record_id: str | None
    inherited: str | None

    def source(self) -> Source:
        metadata = self.fields.get("metadata", {})
        fields = {
            "kind": self.kind,
            "message_id": self.message_id,
            "conversation": self.conversation,
            "speaker": self.speaker,
            "quote": self.quote,
            "at": to_datetime(self.at),
            "path": self.path,
            "line": self.line,
            "commit": self.commit,
            "source": self.fields.get("source"),
            "record_id": self.record_id,
            "reason": self.reason,
            "metadata": load(self.inherited) | metadata if self.inherited else metadata,
        }
        return unchecked(Source, fields)


def citations(view: View, claims: Iterable[int]) -> dict[int, Citation]:
    rows = view.rows(
        f"SELECT c.entry, c.fields, l.line + {_QUOTE_TEXT_OFFSET} * (q.text IS NOT NULL), "
        "c.since, c.at, q.text, m.entry, m.id, m.conversation, m.speaker, r.id, "
        "coalesce(m.metadata, r.metadata) FROM claims c "
        "LEFT JOIN quotes q ON q.owner = c.entry "
        "LEFT JOIN lines l ON l.entry = coalesce(q.entry, c.entry) "
        "LEFT JOIN messages m ON m.entry = c.origin LEFT JOIN records r ON r.entry = c.origin "
        f"WHERE c.entry IN {EACH}",
        each(claims),
    )
    commits = {number: view.commit(number) for number in {row[3] for row in rows}}
    paths = {number: segment_path(commit.segment) for number, commit in commits.items()}
    return {row[0]: _citation(row, commits[row[3]].reason, paths[row[3]]) for row in rows}


def _citation(row: tuple[Any, ...], reason: str | None, path: str) -> Citation:
    fields = load(row[1])
    head = (fields, fields.get("kind", "holds"), fields.get("reason", reason), path)
    return Citation._make(head + row[2:])
