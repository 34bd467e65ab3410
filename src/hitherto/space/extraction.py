"""Running an extractor over stored messages. A model is never called under the space's lock."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from hitherto.errors import ModelError
from hitherto.extract.protocol import Chunk, Extraction, Extractor
from hitherto.index.encoding import EACH, each
from hitherto.space.chunks import build_chunk, spoken
from hitherto.space.committing import Writer
from hitherto.space.drafting.findings import add_first_extraction
from hitherto.space.jobs.reports import unextracted
from hitherto.space.store import Store
from hitherto.timeline.results import Commit, StoredMessage

Run = dict[int, StoredMessage]

_LOADED_AT_ONCE = 2000


def by_conversation(store: Store, entries: Sequence[int]) -> dict[str, list[int]]:
    """Each conversation's entries in the order said, the oldest conversation first."""
    grouped = defaultdict(list)
    sql = f"SELECT conversation, entry FROM messages WHERE entry IN {EACH} ORDER BY at, entry"
    with store.snapshot() as view:
        for conversation, entry in view.rows(sql, each(entries)):
            grouped[conversation].append(entry)
    return grouped


def runs_of(store: Store, extractor: Extractor, entries: Sequence[int]) -> Iterator[Run]:
    """One conversation's messages, cut into the extractor's chunks."""
    for start in range(0, len(entries), _LOADED_AT_ONCE):
        with store.snapshot() as view:
            messages = spoken(view, entries[start : start + _LOADED_AT_ONCE])
        entry_of = {message.id: entry for entry, message in messages.items()}
        # All of them may have been erased by now.
        for run in extractor.split(list(messages.values())) if messages else ():
            yield {entry_of[message.id]: message for message in run}


def chunk_of(store: Store, run: Run) -> Chunk:
    with store.snapshot() as view:
        return build_chunk(view, run)


@dataclass
class Extracting:
    """Extracts messages that have not been, in order within each conversation."""

    writer: Writer
    extractor: Extractor
    # Called with the number of messages in each finished chunk.
    advance: Callable[[int], None] = lambda count: None
    with_lists: bool = True
    # Held over each conversation, so that a rival waits and then finds nothing left to pay for.
    turn: Callable[[str], AbstractContextManager[object]] = nullcontext
    commits: list[Commit] = field(default_factory=list)
    _stop: threading.Event = field(default_factory=threading.Event)

    def run(self, entries: Sequence[int]) -> list[Commit]:
        conversations = by_conversation(self.writer.store, entries)
        workers = self.writer.store.settings.model_concurrency if self.extractor.model else 1
        try:
            if min(workers, len(conversations)) <= 1:
                for conversation in conversations.items():
                    self._conversation(*conversation)
            else:
                self._in_parallel(conversations, workers)
        except ModelError as error:
            left = len(self._unextracted(entries))
            error.args = (f"{error} The messages are stored; {left:,} still await extraction.",)
            raise
        return self.commits

    def commit(self, run: Run, found: Extraction) -> None:
        commit = self.writer.commit(
            lambda draft: add_first_extraction(draft, run, found, self.extractor),
            with_lists=self.with_lists,
        )
        commit.usage = found.usage
        self.commits.append(commit)
        self.advance(len(run))

    def _in_parallel(self, conversations: dict[str, list[int]], workers: int) -> None:
        with ThreadPoolExecutor(workers, thread_name_prefix="hitherto-extract") as pool:
            try:
                for work in [
                    pool.submit(self._conversation, *one) for one in conversations.items()
                ]:
                    work.result()
            finally:
                # Calls already made are still committed, so none is paid for twice.
                self._stop.set()

    def _conversation(self, conversation: str, entries: list[int]) -> None:
        store = self.writer.store
        with self.turn(conversation):
            try:
                for run in runs_of(store, self.extractor, self._unextracted(entries)):
                    if self._stop.is_set():
                        return
                    self.commit(run, self.extractor.extract(chunk_of(store, run)))
            except BaseException:
                self._stop.set()
                raise

    def _unextracted(self, entries: Sequence[int]) -> list[int]:
        with self.writer.store.snapshot() as view:
            return unextracted(view, entries)
