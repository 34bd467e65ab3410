"""Looking at jobs, waiting for them and retrying them."""

import re
import time
from collections.abc import Sequence
from typing import get_args

from hitherto.errors import InvalidInput, NotFound
from hitherto.index.messages import pending_count
from hitherto.space.base import SpaceBase, operation
from hitherto.space.jobs.backlog import settle
from hitherto.space.jobs.reports import report
from hitherto.space.jobs.tickets import Ticket
from hitherto.space.reading import check_choice, check_count
from hitherto.timeline.jobs import Job, JobStatus
from hitherto.timeline.results import Page

LONGEST_WAIT_SECONDS = 300
_ACTIVE = ("pending", "running")


class Jobs(SpaceBase):
    @operation("reader")
    def job(self, job_id: str, *, wait: float = 0) -> Job:
        """One job. With `wait`, answer once it is done or has failed, or after so many seconds."""
        _check_wait(wait)
        return self._awaited([job_id], wait)[0]

    @operation("reader")
    def jobs(
        self,
        status: JobStatus | None = None,
        *,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[Job]:
        """The extraction jobs, oldest first. Every message that awaits extraction is in one."""
        statuses = get_args(JobStatus)
        if status is not None:
            check_choice("status", status, *statuses)
        check_count("limit", limit)
        if cursor is not None and not re.fullmatch("[0-9a-f]{1,15}", cursor):
            raise InvalidInput("cursor: pass the next_cursor of an earlier answer, unchanged")
        queue = self._deployment.queue
        with self._store() as store:
            settle(queue, store)
        if queue.tickets(self.id, _ACTIVE, limit=1):
            self._deployment.workers.resume()
        wanted, after = [status] if status else statuses, int(cursor or "0", 16)
        tickets = queue.tickets(self.id, wanted, after, limit and limit + 1)
        page = self._reports(tickets[:limit])
        page[:] = [job for job in page if job.status in wanted]
        if limit and len(tickets) > limit:
            page.next_cursor = f"{tickets[limit - 1].position:x}"
        return page

    @operation("writer")
    def retry_job(self, job_id: str | None = None, *, wait: float = 0) -> Page[Job]:
        """Try a job again now, or with no id every unfinished one. `wait` is as in `job`."""
        _check_wait(wait)
        deployment, queue = self._deployment, self._deployment.queue
        if deployment.extractor_name == "none":
            raise InvalidInput("The extractor is 'none', so no job can run. Choose another.")
        with self._store() as store:
            settle(queue, store)
        if job_id is None:
            job_ids = [one.id for one in queue.tickets(self.id, ("failed", *_ACTIVE))]
        else:
            job_ids = [self._ticket(job_id).id]
        if job_ids:
            queue.retry(self.id, job_ids, deployment.extractor_name == "llm")
            deployment.workers.wake()
        return self._awaited(job_ids, wait)

    def _awaited(self, job_ids: Sequence[str], wait: float) -> Page[Job]:
        deadline, pause = time.monotonic() + wait, 0.005
        for job_id in job_ids:
            while self._ticket(job_id).status in _ACTIVE:
                self._deployment.workers.resume()
                if (
                    left := deadline - time.monotonic()
                ) <= 0 or self._deployment.workers.is_stopped:
                    break
                time.sleep(min(pause := min(pause * 1.5, 0.2), left))
        self._deployment.queue.recover()
        page = self._reports([self._ticket(job_id) for job_id in job_ids])
        if len(page) < len(job_ids):
            raise self._no_job(next(one for one in job_ids if one not in {j.id for j in page}))
        return page

    def _ticket(self, job_id: str) -> Ticket:
        is_plausible = isinstance(job_id, str) and job_id.isascii() and job_id.isalnum()
        if not is_plausible or not (ticket := self._deployment.queue.get(self.id, job_id)):
            raise self._no_job(job_id)
        return ticket

    def _no_job(self, job_id: str) -> NotFound:
        days = self._settings.job_keep_days
        return NotFound(
            f"There is no job {str(job_id)[:80]!r} in this space. "
            f"Finished jobs are kept for {days:g} days."
        )

    def _reports(self, tickets: Sequence[Ticket]) -> Page[Job]:
        with self._store() as store, store.snapshot() as view:
            jobs = [report(view, ticket) for ticket in tickets if ticket.is_in(view)]
            return Page(jobs, commit=view.known, pending=pending_count(view))


def _check_wait(wait: float) -> None:
    if not isinstance(wait, int | float) or not 0 <= wait <= LONGEST_WAIT_SECONDS:
        raise InvalidInput(f"wait: must be 0 to {LONGEST_WAIT_SECONDS} seconds, not {wait!r}")
