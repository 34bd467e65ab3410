"""`Space.doctor` and `Space.duplicates`."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hitherto.audit.commands import command
from hitherto.errors import LedgerDamaged
from hitherto.space.base import operation
from hitherto.space.jobs.operations import Jobs
from hitherto.space.reading import When, check_count
from hitherto.space.syncing import Syncing
from hitherto.timeline.diagnoses import Diagnosis, Duplicate, Finding
from hitherto.timeline.results import Page

if TYPE_CHECKING:
    from hitherto.audit.doctor.facts import Found


class Doctoring(Jobs, Syncing):
    @operation("reader")
    def duplicates(
        self,
        entity: str | None = None,
        *,
        as_of: When = None,
        known_at: When = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[Duplicate]:
        """Pairs of entities that may be one, likeliest first. It suggests, and never merges."""
        from hitherto.audit.doctor.duplicates import build_duplicates, likely_duplicates

        with self._read("all" if as_of is None else as_of, known_at, cursor) as reading:
            number = None if entity is None else reading.entity(entity) or 0
            pairs = likely_duplicates(reading.view, number)
            return reading.page(pairs, limit, lambda some: build_duplicates(reading.view, some))

    @operation("reader")
    def doctor(self, *, limit: int = 20) -> Diagnosis:
        """What needs attention, each with the command that fixes it. `limit` is for each kind."""
        from hitherto.audit.doctor.setup import setup_faults

        check_count("limit", limit)
        listed = list(setup_faults(self._settings, self._deployment.extractor_name))
        groups: list[Found] = []
        try:
            listed += self._backlog()
            groups = self._doubtful_facts(limit)
        except LedgerDamaged as error:
            fix = command(self.id, "verify")
            listed.insert(0, Finding(kind="ledger", message=str(error), command=fix, is_error=True))
        counts: Counter[str] = Counter()
        findings = []
        for finding in listed:
            counts[finding.kind] += 1
            findings += [finding] if counts[finding.kind] <= limit else []
        for first, total in groups:
            findings += first
            counts.update({finding.kind: total for finding in first})
        is_ok = not any(finding.is_error for finding in listed)
        return Diagnosis(ok=is_ok, findings=findings, counts=counts)

    def _backlog(self) -> Iterator[Finding]:
        from hitherto.audit.doctor.backlog import unfinished_jobs, unsynced_files

        with self._read() as reading:
            if not reading.head.known:
                return
        failed = self.jobs("failed")
        yield from unfinished_jobs(self.id, failed, failed.pending)
        if not self._settings.database_url:
            yield from unsynced_files(self.id, self.sync(dry_run=True))

    def _doubtful_facts(self, limit: int) -> "list[Found]":
        from hitherto.audit.doctor.duplicates import build_duplicates, likely_duplicates
        from hitherto.audit.doctor.facts import Found, conflicts, old_follow_ups, stale_facts

        with self._read() as reading:
            view = reading.view
            pairs = likely_duplicates(view)
            alike = [
                Finding(
                    kind="duplicate",
                    message=f"“{one.entity.name}” may be “{one.into.name}”: {one.reason}.",
                    command=one.command,
                )
                for one in build_duplicates(view, pairs[:limit])
            ]
            aged = stale_facts(view, limit), old_follow_ups(view, limit)
            return [conflicts(view, limit), Found(alike, len(pairs)), *aged]
