"""In a bulk load, each commit's files are written while the next commit is being made."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hitherto.exporters.pages.apart import Written, can_write_apart, writing_apart
from hitherto.index.view import View
from hitherto.space.store import Store, head_view


@contextmanager
def earlier_pages_alongside(store: Store) -> Iterator[None]:
    """Hold the lock, and have the files that are due now written by the end of the block."""
    outcome: list[Written] = []

    def finish(head: View) -> None:
        if outcome and outcome[0].epoch == head.epoch:
            store.pages.note_done(head.at(outcome[0].commit), outcome[0].bounds)
        else:
            store.write_pages(head)

    with store.ledger.lock():
        # Another process may have written, or erased, since the last commit.
        _at_head(store, store.leave_pages_due)
        if can_write_apart():
            with writing_apart(store.folder) as outcome:
                yield
        else:
            yield
        _at_head(store, finish)


def write_due_pages(store: Store) -> None:
    with store.ledger.lock():
        _at_head(store, store.write_pages)


def _at_head(store: Store, work: Callable[[View], None]) -> None:
    def attempt() -> None:
        store.catch_up()
        with store.index.transaction(write=True) as db:
            work(head_view(db, store.state(db)))
            db.commit()

    store.repairing(attempt)
