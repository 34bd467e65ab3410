"""A write's idempotency key. It goes into the write's own commit, so both last or neither does."""

from dataclasses import dataclass, field

from hitherto.errors import Conflict
from hitherto.index.encoding import load
from hitherto.index.view import View
from hitherto.record.commits import Fields


class AlreadyWritten(Exception):
    """An earlier call with the same key has committed. Only `repeating` sees this."""


@dataclass
class Once:
    """One call. `key` and `request` are keyed hashes, which give away nothing that was sent."""

    key: str
    request: str
    # Whether this call may commit although the ledger already has its key.
    has_begun: bool = False
    # What a repeat must answer, and could not work out from the commit.
    kept: Fields = field(default_factory=dict)

    def commits(self, view: View) -> dict[int, Fields]:
        """The commits made with this key, each with its entry."""
        sql = "SELECT since, fields FROM documents WHERE kind = 'idempotency' AND key = ?"
        found = {number: load(fields) for number, fields in view.rows(sql, self.key)}
        if any(fields["request"] != self.request for fields in found.values()):
            raise Conflict(
                f"This Idempotency-Key was used for another request, in commit {min(found)}."
            )
        return found

    def check(self, view: View) -> None:
        """Call it under the space's lock."""
        if self.commits(view) and not self.has_begun:
            raise AlreadyWritten

    def entry(self) -> Fields:
        return {"key": self.key, "request": self.request, **self.kept}
