"""Matching stubs with the erasures that allow them. The chain alone cannot tell."""

from collections.abc import Iterable

from hitherto.record.commits import Entry, LedgerCommit
from hitherto.record.reading import damage


class StubCheck:
    """Show it every commit, from the first, under the ledger's lock; then call `finish`."""

    def __init__(self) -> None:
        self._unlisted: dict[int, tuple[int, int]] = {}
        self._listed: set[int] = set()
        self._unfinished: list[int] = []

    def see(self, commit: LedgerCommit) -> None:
        for entry in commit.entries:
            if entry.fields is None:
                self._unlisted[entry.number] = commit.segment, entry.line
            elif entry.kind == "erasure":
                self._list(_listed_by(entry, commit.segment))

    def finish(self) -> list[int]:
        """The listed entries that still have text. Raises LedgerDamaged for an unlisted stub."""
        for number, (segment, line) in self._unlisted.items():
            raise damage(segment, line, f"entry {number} is blank, but no erasure lists it")
        return sorted(self._unfinished)

    def _list(self, numbers: set[int]) -> None:
        for number in numbers - self._listed:
            if self._unlisted.pop(number, None) is None:
                self._unfinished.append(number)
        self._listed |= numbers


def check_stubs(commits: Iterable[LedgerCommit]) -> list[int]:
    """`StubCheck` over a whole ledger, for a caller that needs nothing else from it."""
    check = StubCheck()
    for commit in commits:
        check.see(commit)
    return check.finish()


def _listed_by(erasure: Entry, segment: int) -> set[int]:
    numbers = (erasure.fields or {}).get("entries", [])
    if not isinstance(numbers, list) or not all(isinstance(number, int) for number in numbers):
        raise damage(segment, erasure.line, "this erasure does not list entry numbers")
    return {number for number in numbers if 0 < number < erasure.number}
