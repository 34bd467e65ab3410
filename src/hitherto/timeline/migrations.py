"""What a migration between folders and PostgreSQL did."""

from typing import Literal

from pydantic import Field

from hitherto.timeline.backups import SpaceCopy
from hitherto.timeline.results import Result

Destination = Literal["postgres", "folders"]


class Migration(Result):
    to: Destination
    spaces: list[SpaceCopy] = Field([], description="Each with the head that both stores have.")
    refused: dict[str, str] = Field({}, description="The spaces that were not moved, and why.")
    keys: int = Field(0, description="How many were added or revoked.")
    jobs: int = 0
    warnings: list[str] = []
