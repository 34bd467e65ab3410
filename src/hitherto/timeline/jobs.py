"""What a job reports."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from hitherto.timeline.results import Rejection, Result, Usage

JobStatus = Literal["pending", "running", "done", "failed"]


class Job(Result):
    """The extraction of some stored messages of one conversation."""

    id: str
    status: JobStatus
    conversation: str | None = Field(description="None if it has no messages.")
    messages: int = Field(description="How many messages it covers.")
    pending: int = Field(description="How many of them still await extraction.")
    claims: int = Field(description="How many claims were accepted.")
    rejected: list[Rejection] = Field(description="Extracted claims that failed a check.")
    usage: Usage
    commit: int = Field(description="The last commit that stored or extracted its messages.")
    attempts: int = Field(description="How many tries in a row have failed.")
    error: str | None = Field(description="Why the last try failed.")
    created_at: datetime
    retry_at: datetime | None = Field(description="When it will be tried again by itself.")
