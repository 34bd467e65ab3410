"""What `context` and `ask` return."""

from typing import Literal

from pydantic import Field

from hitherto.timeline.results import Fact, Result, Usage


class Context(Result):
    """Text for a prompt."""

    text: str
    facts: list[Fact] = Field(description="The facts that the text states, in its order.")
    tokens: int = Field(description="In o200k_base; with no table for it, an upper bound.")
    truncated: bool = Field(description="More was found than the budget holds.")
    pending: int = Field(0, description="Messages whose facts have not been extracted yet.")
    notice: str | None = None

    def __str__(self) -> str:
        return self.text


class SpaceFact(Fact):
    """A fact, with the space that holds it."""

    space: str


class JointContext(Context):
    """Text for a prompt, from several spaces."""

    facts: list[SpaceFact]  # type: ignore[assignment]


class Hop(Result):
    """A predicate, followed `out` to its objects or `in` to its subjects."""

    predicate: str
    direction: Literal["out", "in", "both"]


class Step(Result):
    """From the entities in hand to the next ones, by any of `hops`."""

    hops: list[Hop] = Field([], description="Empty means any predicate, either way.")
    transitive: bool = Field(False, description="Repeat the step as far as it leads.")
    together: bool = Field(False, description="It must overlap the previous step in time.")
    lasting: bool = Field(False, description="Leave out one-off events.")
    type: str | None = Field(None, description="A word in the type or name of what is reached.")
    pick: Literal["first", "last", "previous", "next", "ended"] | None = None


class Chain(Result):
    """Steps from some entities. With no entities, the first step reads all its facts."""

    entities: list[str] = Field([], description="Names, ids or values.")
    steps: list[Step] = []
    targets: list[str] = Field([], description="The last step must reach one of these.")
    about: str | None = Field(None, description="Words that the last step's facts must hold.")
    edge: Literal["start", "end"] | None = Field(
        None, description="Set when it is about facts beginning or ending, and not holding."
    )


class Anchor(Chain):
    """A time given by other facts, as in "when Ben joined"."""

    relation: Literal["before", "during", "after", "since"]


class Query(Chain):
    """The typed read that a question became."""

    read: Literal["facts", "check", "count", "times", "when", "why", "paths", "changes"]
    also: list[Chain] = Field([], description="Each answer must be reached by these too.")
    anchor: Anchor | None = None
    as_of: str = "now"
    known_at: str | None = None


class Answer(Result):
    """What the record says to a question."""

    text: str
    answered: bool = Field(description="False when the record does not hold the answer.")
    values: list[str] = Field([], description="The bare answer: names, dates, a count, yes or no.")
    facts: list[Fact] = Field([], description="Just those that answer.")
    via: list[Fact] = Field([], description="Those that led there, or that fixed the time.")
    query: Query | None = Field(None, description="None if the question fitted no read.")
    truncated: bool = Field(False, description="More facts answer than `limit`.")
    model: str | None = Field(None, description="The model that chose the read, if one did.")
    usage: Usage = Field(default_factory=Usage)
    commit: int = 0
    pending: int = Field(0, description="Messages whose facts have not been extracted yet.")

    def __str__(self) -> str:
        return self.text
