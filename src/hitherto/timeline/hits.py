"""What a search returns."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from hitherto.timeline.results import Entity, Fact, Note, Result

Kind = Literal["fact", "message", "note", "entity"]


class Hit(Result):
    """One thing found. Of `fact`, `note` and `entity`, the one that `kind` names is set."""

    kind: Kind
    text: str
    score: float = Field(description="Higher is better. The scale is the same in every space.")
    space: str
    passage: str | None = Field(None, description="The part of a long text that matched best.")
    message_id: str | None = Field(None, description="The message, or the latest that said it.")
    conversation: str | None = None
    speaker: str | None = None
    role: str | None = None
    at: datetime | None = Field(None, description="When it was said.")
    fact: Fact | None = None
    note: Note | None = None
    entity: Entity | None = None
    stale: bool = Field(False, description="The fact has gone unconfirmed for a half-life.")
    outdated: bool = Field(False, description="A fact that the message stated has since changed.")
    explanation: dict[str, float] | None = Field(
        None, description="With `explain`, each signal's part of the score."
    )
