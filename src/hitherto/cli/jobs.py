"""`jobs` and `worker`: extraction that goes on in the background."""

import signal
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from hitherto.cli.call import Call
from hitherto.cli.fact_views import describe_usage, warn_of_rejected, when
from hitherto.cli.options import Cursor, Either, Extractor, Limit, flag, text
from hitherto.cli.output import say, tell
from hitherto.cli.tables import print_fields, print_table
from hitherto.errors import InvalidInput

if TYPE_CHECKING:
    from hitherto.timeline.jobs import Job

Status = Annotated[
    Literal["pending", "running", "done", "failed"] | None, Option(help="Only jobs like this.")
]


def list_jobs(
    call: Call, status: Status = None, limit: Limit = None, cursor: Cursor = None
) -> None:
    from hitherto.cli.hints import empty_space

    call.settings["job_workers"] = 0
    page = call.space.jobs(status, limit=limit, cursor=cursor)
    call.show(page, lambda: _print_jobs(call, page))
    if not page:
        tell(empty_space(call) or "No jobs found.")
    if page.next_cursor and not call.json:
        tell(f"There are more: add --cursor {page.next_cursor}")
    if any(job.status in ("failed", "pending") for job in page):
        tell(f"To finish them now: {call.command('jobs', 'retry')}")


def show_job(
    call: Call,
    job_id: Annotated[str, Either("A job's id.")],
    wait: Annotated[float, text("SECONDS", "Wait this long for a server or worker to end it.")] = 0,
) -> None:
    call.settings["job_workers"] = 0
    job = call.space.job(job_id, wait=wait)
    call.show(job, lambda: _print_job(call, job))


def retry_job(
    call: Call,
    job_id: Annotated[str | None, Either("A job's id. Default: every unfinished job.")] = None,
    no_wait: Annotated[bool, flag("--no-wait", "Leave the work to a server or worker.")] = False,
    extractor: Extractor = None,
) -> int:
    """Waits until each job is done or has failed once more, and exits with 1 if any has."""
    call.settings |= {"extractor": extractor, "job_workers": 0 if no_wait else None}
    if call.db.settings.job_workers:
        call.db.start_workers(call.space.id)
    page = call.space.retry_job(job_id)
    for place, job in enumerate(page if call.db.settings.job_workers else ()):
        while job.status == "running" or (job.status == "pending" and not job.error):
            page[place] = job = call.space.job(job.id, wait=1)
    page.pending = call.space.jobs(limit=1).pending
    call.show(page, lambda: _print_jobs(call, page) if page else say("No job is unfinished."))
    return int(any(job.error for job in page))


def worker(call: Call, extractor: Extractor = None) -> None:
    """It serves every space, or only --space, until SIGTERM or Ctrl-C."""
    call.settings["extractor"] = extractor
    db, stopping = call.db, threading.Event()
    if db.extractor == "none" or not db.settings.job_workers:
        raise InvalidInput("A worker needs an extractor, and HITHERTO_JOB_WORKERS of 1 or more.")
    # A wrong database or folder ends the command, where the workers would wait for it for ever.
    db._deployment.queue.counts()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    db.start_workers(None if call.named_space is None else call.space.id)
    tell(f"Running jobs with the {db.extractor} extractor.")
    while not stopping.wait(1):
        pass
    if not db.stop_workers():
        tell("A model call was still under way. Its job stays queued.")


def _print_jobs(call: Call, jobs: Sequence["Job"]) -> None:
    print_table(
        ["id", "status", "created", "conversation", "messages", "claims", "rejected", "tokens"],
        (
            [
                *(job.id, job.status, when(job.created_at, call.zone), job.conversation),
                *(_progress(job), job.claims, len(job.rejected) or None),
                job.usage.prompt_tokens + job.usage.completion_tokens or None,
            ]
            for job in jobs
        ),
        whole=("id", "status", "created"),
        remarks=[job.error or "" for job in jobs],
    )


def _print_job(call: Call, job: "Job") -> None:
    print_fields(
        [
            ("Job", job.id),
            ("Status", job.status),
            ("Created", when(job.created_at, call.zone)),
            ("Conversation", job.conversation),
            ("Messages", _progress(job)),
            ("Claims", job.claims),
            ("Model", describe_usage(job.usage) if job.usage.calls else None),
            ("Commit", job.commit),
            ("Failed tries", job.attempts or None),
            ("Next try", when(job.retry_at, call.zone)),
            ("Error", job.error),
        ]
    )
    warn_of_rejected(job.rejected, "Rejected")


def _progress(job: "Job") -> str:
    return f"{job.messages - job.pending} of {job.messages}" if job.pending else str(job.messages)
