"""Copying a ledger between stores byte for byte, for backups and migration."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from hitherto.errors import Conflict
from hitherto.record.commits import Position, StoredCommit
from hitherto.record.read_log import ReadLog
from hitherto.record.store import START, Ledger
from hitherto.record.stubs import StubCheck


def copy_ledger(source: Ledger, target: Ledger) -> Position:
    """Bring `target` level with `source`, erasures included, and give the head that they share.

    The source is checked whole before anything is written, and its writers wait meanwhile.
    The target must be empty or an earlier copy, so a copy that was cut short can be run again.
    """
    with source.lock(), target.lock():
        head = target.head()
        to_erase = _check(source, head)
        for commits in by_segment(source.stored_from(head)):
            target.extend(head, commits)
            head = commits[-1].commit.end
        target.redact(to_erase)
        return target.refresh(head)


def move_reads(source: ReadLog, target: ReadLog) -> None:
    """No copy stays behind, where no erasure would reach it. Safe to run again."""
    if not source.exists():
        return
    with source.lock(), target.lock():
        cleared = min(source.cleared, target.cleared) if target.exists() else source.cleared
        for day in source.days():
            present = set(target.lines(day)) if day in target.days() else set()
            for line in (line for line in source.lines(day) if line not in present):
                target.append(day, line.removesuffix(b"\n"))
        target.mark_cleared(cleared)
        source.delete()


def by_segment(commits: Iterable[StoredCommit]) -> Iterator[list[StoredCommit]]:
    return (list(group) for _, group in groupby(commits, lambda stored: stored.commit.segment))


def _check(source: Ledger, head: Position) -> list[int]:
    """The erased entries whose text the target may have after the copy."""
    stubs, erased, is_found = StubCheck(), [], head.hash == START.hash
    for commit in source.read_from():
        stubs.see(commit)
        is_found = is_found or commit.end.hash == head.hash
        if commit.number <= head.commit:
            erased += [entry.number for entry in commit.entries if entry.fields is None]
    unfinished = stubs.finish()
    if not is_found:
        raise Conflict(
            f"The target's commit {head.commit} is not in the ledger being copied, "
            "so nothing was copied."
        )
    return erased + unfinished
