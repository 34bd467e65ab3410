"""What the grammar's modules share: lists of rules, and the context that a phrase is read in."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from hitherto.timeline.dates.spans import ONE_DAY, Span, around
from hitherto.timeline.dates.words import compiled

Result = TypeVar("Result")
Reader = Callable[..., Result | None]

# How many turns of a cycle to search: a "Sunday the 31st" can be 20 months away.
_TURNS = 22


class Rules(Generic[Result]):
    """Patterns over normalised text, each with a function of the context and its groups.

    The first rule that matches the whole text and returns something wins. Patterns spell
    words in full, because `find` takes its vocabulary from them.
    """

    def __init__(self, *others: "Rules[Result]") -> None:
        self.entries: list[tuple[str, Reader[Result]]] = [
            entry for other in others for entry in other.entries
        ]

    def on(self, pattern: str) -> Callable[[Reader[Result]], Reader[Result]]:
        def register(reader: Reader[Result]) -> Reader[Result]:
            self.entries.append((pattern, reader))
            return reader

        return register

    def read(self, text: str, context: "Context") -> Result | None:
        for pattern, reader in self.entries:
            if match := compiled(pattern).fullmatch(text):
                try:
                    result = reader(context, *match.groups())
                except (ValueError, OverflowError):
                    continue  # The calendar has no such day, so this is not the reading.
                if result is not None:
                    return result
        return None


class Context(NamedTuple):
    periods: Rules[Span]
    now: int
    zone: str
    today: date
    # A period that repeats is the nearest one to `pivot`, looking forward or back...
    pivot: date
    forward: bool
    day_first: bool = False
    # ...unless the phrase names the year, month or week that it is in.
    inside: Span | None = None

    def period(self, text: str) -> Span | None:
        return _period(text, self)

    def looking(self, pivot: date, *, forward: bool) -> "Context":
        return self._replace(pivot=pivot, forward=forward, inside=None)

    def nearest(self, cycle: str, make: Callable[[Span], Span]) -> Span | None:
        """Choose one of the periods that `make` gives for each year, month or week."""
        if self.inside:
            fits = self.inside.unit == cycle
            return make(self.inside)._replace(repeats=cycle) if fits else None
        for turn in range(-1, _TURNS):
            try:
                span = make(around(self.pivot, cycle, turn if self.forward else -turn))
            except (ValueError, OverflowError):
                continue  # This month or year has no such day.
            if self._is_on_side(span):
                return span._replace(repeats=cycle)
        return None

    def derive(self, text: str, change: Callable[[Span], Span | None]) -> Span | None:
        """Read `text` and change it. On 5 March, a past "late March" is last year's."""
        whole = self.period(text)
        part = change(whole) if whole else None
        if whole is None or part is None:
            return None
        if whole.repeats and not self.inside and not self._is_on_side(part):
            pivot = whole.last + ONE_DAY if self.forward else whole.first - ONE_DAY
            other = self.looking(pivot, forward=self.forward).period(text)
            part = change(other) if other else None
        return part._replace(repeats=whole.repeats) if part else None

    def _is_on_side(self, span: Span) -> bool:
        return span.last >= self.pivot if self.forward else span.first <= self.pivot


@lru_cache(maxsize=4096)
def _period(text: str, context: Context) -> Span | None:
    return context.periods.read(text, context)


def splits(text: str, joint: str) -> Iterator[tuple[str, str]]:
    """Each way to cut `text` in two at the pattern `joint`."""
    for match in compiled(joint).finditer(text):
        yield text[: match.start()], text[match.end() :]
