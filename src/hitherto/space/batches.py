"""Extraction through OpenAI Batch files.

A request's `custom_id` names its messages, so nothing is stored between the two steps, and
results can come back in any order, in any number of files.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from hitherto.errors import ModelError
from hitherto.extract.llm.batch import ResultLine, read_lines, write_requests
from hitherto.extract.llm.extractor import LlmExtractor, joined
from hitherto.extract.protocol import Chunk, Extraction
from hitherto.index.encoding import EACH, each
from hitherto.space.chunks import spoken
from hitherto.space.committing import Writer
from hitherto.space.extraction import Extracting, Run, by_conversation, chunk_of, runs_of
from hitherto.timeline.results import Commit, Rejection, Usage

_CUSTOM_ID = re.compile(r"hitherto" + r"-(\d{1,15})" * 3 + r"-([0-9a-f]{12})-(\d{1,6})of(\d{1,6})")


class _RunId(NamedTuple):
    """`length` messages of a conversation from entry `first`, of those stored by `newest`."""

    first: int
    length: int
    newest: int
    digest: str
    parts: int

    def custom_id(self, part: int) -> str:
        return (
            f"hitherto-{self.first}-{self.length}-{self.newest}-{self.digest}-{part}of{self.parts}"
        )


def _digest(run: Run) -> str:
    said = [(message.conversation, message.id, message.text) for message in run.values()]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:12]


class Batching:
    def __init__(self, writer: Writer) -> None:
        self.commits: list[Commit] = []
        self.failed: list[Rejection] = []
        self.estimate = Usage()
        self.lines_read = 0
        self._writer = writer
        self._store = writer.store
        self._extractor = LlmExtractor(writer.store.settings)

    def write(self, entries: Sequence[int] | None, path: Path) -> list[Path]:
        """Write the requests for these messages, or else for all that have no extraction."""
        entries = self.unextracted() if entries is None else entries
        return write_requests(self._requests(entries), path)

    def unextracted(self) -> list[int]:
        """Those that were only stored count too, since a batch's own messages are."""
        with self._store.snapshot() as view:
            return view.column("SELECT entry FROM messages WHERE extraction IS NULL")

    def apply(self, paths: Sequence[Path]) -> None:
        """A line that failed is listed in `failed`, and its messages stay unextracted."""
        runs: dict[_RunId, dict[int, list[ResultLine]]] = defaultdict(lambda: defaultdict(list))
        for line in read_lines(paths, self._store.settings.max_file_bytes):
            self.lines_read += 1
            if line.custom_id is None:
                self._fail(line, "it is not a Batch result")
            elif match := _CUSTOM_ID.fullmatch(line.custom_id):
                first, length, newest, digest, part, parts = match.groups()
                run_id = _RunId(int(first), int(length), int(newest), digest, int(parts))
                runs[run_id][int(part)].append(line)
            else:
                self._fail(line, f"custom_id {line.custom_id[:80]!a} is not one of Hitherto's")
        for run_id in sorted(runs):
            self._apply_run(run_id, runs[run_id])

    def _requests(self, entries: Sequence[int]) -> Iterator[dict[str, Any]]:
        for stretch in self._stretches(entries):
            for run in runs_of(self._store, self._extractor, stretch):
                parts = self._extractor.parts(chunk_of(self._store, run))
                run_id = _RunId(next(iter(run)), len(run), max(run), _digest(run), len(parts))
                if not parts:
                    self._commit(run, Extraction(), self._extractor)
                for number, part in enumerate(parts, start=1):
                    self.estimate += self._extractor.estimate(part)
                    yield self._extractor.batch_request(part, run_id.custom_id(number))

    def _stretches(self, entries: Sequence[int]) -> Iterator[list[int]]:
        """Messages with no other between them, so that a first and a length can name them."""
        sql = "SELECT entry FROM messages WHERE conversation = ? ORDER BY at, entry"
        for conversation, wanted in by_conversation(self._store, entries).items():
            with self._store.snapshot() as view:
                everything = view.column(sql, conversation)
            for is_wanted, stretch in groupby(everything, set(wanted).__contains__):
                if is_wanted:
                    yield list(stretch)

    def _apply_run(self, run_id: _RunId, parts: dict[int, list[ResultLine]]) -> None:
        lines = [line for tries in parts.values() for line in tries]
        run = self._messages(run_id)
        if _digest(run) != run_id.digest:
            for line in lines:
                self._fail(line, "its messages are not in this space, or some were erased")
        elif self._is_pending(run):
            chunk = chunk_of(self._store, run)
            found = [one for _, tries in sorted(parts.items()) for one in self._read(chunk, tries)]
            if len(found) == run_id.parts:
                self._commit(run, joined(found), self._as_answered(lines[-1]))
            elif len(parts) < run_id.parts:
                self._fail(lines[0], f"its message needs all {run_id.parts} results at once")

    def _messages(self, run_id: _RunId) -> Run:
        with self._store.snapshot() as view:
            entries = view.column(
                "SELECT b.entry FROM messages a JOIN messages b USING (conversation) "
                "WHERE a.entry = ? AND b.at >= a.at AND (b.at > a.at OR b.entry >= a.entry) "
                "AND +b.entry <= ? ORDER BY b.at, b.entry LIMIT ?",
                run_id.first,
                run_id.newest,
                run_id.length,
            )
            return spoken(view, entries)

    def _is_pending(self, run: Run) -> bool:
        sql = f"SELECT 1 FROM messages WHERE entry IN {EACH} AND extraction IS NULL"
        with self._store.snapshot() as view:
            return bool(view.scalar(sql, each(run)))

    def _read(self, chunk: Chunk, tries: list[ResultLine]) -> list[Extraction]:
        """The first usable answer to one request, if any. It may have been sent twice."""
        failures = []
        for line in tries:
            try:
                return [self._extractor.read_batch_result(chunk, line.fields())]
            except ModelError as error:
                failures.append((line, str(error)))
        for line, reason in failures:
            self._fail(line, reason)
        return []

    def _as_answered(self, line: ResultLine) -> LlmExtractor:
        """The ledger names the model that answered, whatever the settings say by now."""
        settings = self._store.settings
        return LlmExtractor(settings.model_copy(update={"model": line.model() or settings.model}))

    def _commit(self, run: Run, found: Extraction, by: LlmExtractor) -> None:
        extracting = Extracting(self._writer, by, with_lists=False)
        extracting.commit(run, found)
        self.commits += extracting.commits

    def _fail(self, line: ResultLine, reason: str) -> None:
        self.failed.append(Rejection(place=line.place, reason=reason))
