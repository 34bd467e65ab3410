"""What `verify` finds."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from hitherto.timeline.results import Result

ProblemKind = Literal[
    "ledger", "head", "erasure", "fact", "quote", "index", "graph", "page", "edit"
]


class Problem(Result):
    """One place where the record is not as it should be."""

    kind: ProblemKind
    message: str
    path: str = Field(description="The file, relative to the space's folder.")
    line: int | None = Field(None, description="None in a file that has no lines.")
    command: str | None = Field(None, description="What settles it. None if only a backup can.")


class Receipt(Result):
    """An erasure that the ledger records."""

    commit: int
    recorded_at: datetime
    actor: str
    target: str
    entries: int
    path: str
    line: int


class Checked(Result):
    """How much was checked."""

    commits: int = 0
    entries: int = 0
    claims: int = 0
    facts: int = 0
    quotes: int = 0
    timelines: int = 0
    timelines_skipped: int = Field(0, description="Last reconciled under other time rules.")
    index: bool = Field(False, description="Whether SQLite was compared with the ledger.")
    graph: bool = False
    pages: bool = False


class Verification(Result):
    """Whether a space's ledger, facts, quotes, indexes and pages agree."""

    ok: bool
    head: str | None = Field(description="The hash of the last sound commit. Keep it elsewhere.")
    commit: int
    matched_commit: int | None = Field(None, description="The commit that has the hash given.")
    problems: list[Problem] = Field([], description="The first 100, the ledger's first.")
    problem_count: int = 0
    erasures: list[Receipt] = []
    torn: list[str] = Field([], description="Files with a write that was never acknowledged.")
    notices: list[str] = []
    checked: Checked
