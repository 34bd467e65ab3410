"""Audit reports, the read log and exports."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from hitherto.errors import InvalidInput
from hitherto.timeline.results import Fact, Result

ReportFormat = Literal["markdown", "html"]
ExportFormat = Literal["jsonl", "csv", "graphml", "mermaid", "neo4j", "mcp-memory"]
DifferenceKind = Literal["began", "ended", "added", "revised", "superseded", "retracted"]


class Difference(Result):
    """A fact that two answers do not share, or hold in different versions."""

    kind: DifferenceKind = Field(
        description="began and ended are in the world; the rest in belief."
    )
    before: Fact | None
    after: Fact | None = Field(description="Its last version, even if that is outside the answer.")
    commit: int | None = Field(None, description="The commit that changed the belief.")
    recorded_at: datetime | None = None
    actor: str | None = None
    on_behalf_of: str | None = None
    reason: str | None = None


class Report(Result):
    """An audit: `text` is a whole document, and the other fields are what it shows."""

    format: ReportFormat
    text: str
    as_of: str
    commit: int = Field(description="The commit whose beliefs it shows.")
    head: str | None = Field(description="The hash of the latest commit.")
    facts: list[Fact]
    differences: list[Difference] = Field(description="Corrections since, or the diff.")


class ReadVersion(Result):
    fact_id: str
    commit: int = Field(description="The commit that recorded the version.")


class LoggedRead(Result):
    """One question, and what the asker was told."""

    at: datetime
    actor: str
    operation: str
    arguments: dict[str, JsonValue] = {}
    commit: int = Field(description="The head when it was asked.")
    text: str | None = None
    answer: JsonValue = Field(None, description="All that was returned, unless it was too large.")
    versions: list[ReadVersion] = []
    truncated: bool = False
    erased: bool = Field(False, description="An erasure took its answer, or its arguments too.")


class Export(Result):
    """An export's files, by name. Only `neo4j` has more than one."""

    format: ExportFormat
    files: dict[str, str]
    commit: int
    as_of: str

    @property
    def text(self) -> str:
        """The one file's content."""
        if len(self.files) > 1:
            raise InvalidInput(f"This export has several files: {', '.join(self.files)}.")
        return "".join(self.files.values())
