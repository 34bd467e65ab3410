"""Running today's extractor and ontology over messages that are already stored."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice

from hitherto.errors import InvalidInput, NotFound
from hitherto.extract.protocol import Chunk, Extractor
from hitherto.index.encoding import EACH, each
from hitherto.index.messages import message_entries
from hitherto.space.base import SpaceBase, expected_failures, operation
from hitherto.space.chunks import build_chunk
from hitherto.space.committing import Writer
from hitherto.space.drafting.refinding import Found, replace_findings
from hitherto.space.extraction import Run, by_conversation, runs_of
from hitherto.space.ingest import Progress
from hitherto.space.store import Store
from hitherto.space.summary import summed, unchanged
from hitherto.timeline.ontology import Ontology
from hitherto.timeline.results import Commit, Usage

_CHUNKS_PER_COMMIT = 100


class Reextracting(SpaceBase):
    @operation("admin")
    def reextract(
        self,
        conversation: str | None = None,
        *,
        dry_run: bool = False,
        progress: Progress | None = None,
        reason: str | None = None,
        on_behalf_of: str | None = None,
    ) -> Commit:
        """Extract stored messages again. `added` and `superseded` are the difference.

        History, retractions and people's corrections stay. A dry run calls the model too.
        """
        with expected_failures(), self._writer(reason, on_behalf_of) as writer:
            with self._read() as reading:
                entries = message_entries(reading.view, conversation)
                commits = [unchanged(reading.view)]
            if conversation is not None and not entries:
                raise NotFound(f"There is no conversation {str(conversation)[:80]!r}.")
            extractor = self._chosen_extractor(writer.store, entries)
            found = _extract_all(writer, extractor, entries, progress)
            with writer.store.lagging.held():
                # A dry run keeps nothing from one commit to the next, so it has only one.
                while runs := list(islice(found, None if dry_run else _CHUNKS_PER_COMMIT)):
                    fill = partial(replace_findings, runs=runs, by=extractor)
                    commits.append(writer.commit(fill, dry_run=dry_run))
                    commits[-1].usage = sum((one.usage for _, one in runs), Usage())
        outcome = {"extractor": extractor.name, "dry_run": dry_run}
        return _net(summed(commits)).model_copy(update=outcome)

    def _chosen_extractor(self, store: Store, entries: list[int]) -> Extractor:
        extractor = self._deployment.extractor
        if extractor is None:
            raise InvalidInput("reextract needs an extractor, and the extractor is set to none.")
        if self._settings.extractor == "auto" and extractor.name == "builtin":
            with store.snapshot() as view:
                by_model = view.scalar(
                    f"SELECT 1 FROM claims c JOIN documents d WHERE origin IN {EACH} "
                    "AND d.entry = json_extract(c.fields, '$.extraction') "
                    "AND json_extract(d.fields, '$.model') IS NOT NULL",
                    each(entries),
                )
            if by_model:
                raise InvalidInput(
                    "A model extracted these messages, and none is set now. Set OPENAI_API_KEY, "
                    "or name the builtin extractor if it should replace the model's facts."
                )
        return extractor


def _extract_all(
    writer: Writer, extractor: Extractor, entries: list[int], progress: Progress | None
) -> Iterator[Found]:
    store, ontology, done = writer.store, writer.next_ontology(), 0
    workers = store.settings.model_concurrency if extractor.model else 1
    conversations = by_conversation(store, entries).values()
    runs = (run for one in conversations for run in runs_of(store, extractor, one))
    while group := list(islice(runs, _CHUNKS_PER_COMMIT)):
        chunks = [_as_first_seen(store, run, ontology) for run in group]
        found: list[Found] = []
        with ThreadPoolExecutor(workers, thread_name_prefix="hitherto-extract") as pool:
            for run, one in zip(group, pool.map(extractor.extract, chunks), strict=True):
                found.append((run, one))
                if progress:
                    progress("extracting", done := done + len(run), len(entries))
        yield from found


def _as_first_seen(store: Store, run: Run, ontology: Ontology) -> Chunk:
    """With the facts from before its first extraction: "I quit" must not find the job ended."""
    with store.snapshot() as view:
        chunk = replace(build_chunk(view, run), ontology=ontology)
        extracted_in = view.scalar(
            "SELECT min(d.since) FROM messages m JOIN documents d ON d.entry = m.extraction "
            f"WHERE m.entry IN {EACH}",
            each(run),
        )
        if extracted_in is None:
            return chunk
        return replace(chunk, facts=build_chunk(view.at(extracted_in - 1, view.now), run).facts)


def _net(total: Commit) -> Commit:
    """Without the versions that one commit of the run added and a later one superseded."""
    added = {(fact.id, fact.commit) for fact in total.added}
    passing = added & {(fact.id, fact.commit) for fact in total.superseded}
    total.added = [fact for fact in total.added if (fact.id, fact.commit) not in passing]
    total.superseded = [fact for fact in total.superseded if (fact.id, fact.commit) not in passing]
    return total
