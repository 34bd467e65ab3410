"""What each claim asserts, once its dates are read against the moment it was said."""

from dataclasses import dataclass

from hitherto.timeline.bounds import BEGINNING, Bound, instant
from hitherto.timeline.reconcile.windows import lasting, no_earlier_than, no_later_than
from hitherto.timeline.statements import Behaviour, Span, Statement

# When something was said: the moment, then the turn.
Stamp = tuple[int, int]
# Subject, predicate and object, with the ends of a symmetric predicate in numeric order.
Value = tuple[int, int, int]
# Values that share a lane are rivals: (subject, predicate), or a `Value` for two opposites.
Lane = tuple[int, ...]

LONG_AGO: Stamp = (BEGINNING, 0)


@dataclass(slots=True, eq=False)
class Assertion:
    """That a value held from `start`; or, with no start, that it was over by `end`."""

    value: Value
    said: Stamp
    sources: list[Statement]
    start: Bound | None
    end: Bound | None
    # The start before it was narrowed.
    period: Bound | None = None
    # It held when it was said.
    ongoing: bool = False
    # Its start (or, with none, its end) is only the moment at which it was said.
    undated: bool = False
    alongside: bool = False
    # An event with one date: it ends in the period in which it starts.
    brief: bool = False
    # An ending of one particular fact: the one that holds this claim.
    anchor: int | None = None
    # The rest are set by edits.
    pinned: bool = False
    reopens: bool = False
    hides_start: bool = False
    closes_nothing: bool = False


def value_of(statement: Statement | Span, behaviour: Behaviour) -> Value:
    if behaviour.symmetric and statement.object < statement.subject:
        return statement.object, statement.predicate, statement.subject
    return statement.subject, statement.predicate, statement.object


def lanes_of(value: Value, behaviour: Behaviour) -> list[Lane]:
    subject, predicate, target = value
    lanes: list[Lane] = []
    if behaviour.single:
        lanes.append((subject, predicate))
        if behaviour.symmetric and target != subject:
            lanes.append((target, predicate))
    if behaviour.opposite is not None:
        lanes.append((subject, min(predicate, behaviour.opposite), target))
    return lanes


def is_single_valued(lane: Lane) -> bool:
    return len(lane) == 2


def read(statement: Statement, behaviour: Behaviour) -> Assertion | None:
    """Read a `holds` or `ended` claim. An undated plan asserts nothing."""
    start, end, at = statement.start, statement.end, statement.at
    holds = statement.kind == "holds"
    value, said = value_of(statement, behaviour), (at, statement.turn)
    if holds and start is not None:
        return _dated(Assertion(value, said, [statement], start, end, start), behaviour)
    if end is None and statement.planned:
        return None
    if holds and _holds_now(statement, behaviour):
        now = instant(at)
        end = end and no_earlier_than(end, at)
        alongside = statement.alongside and behaviour.single
        return Assertion(value, said, [statement], now, end, now, True, True, alongside)
    ending = Assertion(value, said, [statement], None, None, anchor=statement.anchor)
    ending.undated = end is None
    ending.end = instant(at) if end is None else _cap(end, at, ahead=statement.planned)
    return ending


def event_end(start: Bound) -> Bound:
    return lasting(start, start)


def _holds_now(statement: Statement, behaviour: Behaviour) -> bool:
    if statement.end is None:
        return not behaviour.event
    return statement.ongoing and statement.at < statement.end.latest


def _dated(assertion: Assertion, behaviour: Behaviour) -> Assertion:
    statement, start, end = assertion.sources[0], assertion.start, assertion.end
    assert start is not None
    at = statement.at
    brief = behaviour.event and end is None
    if brief:
        end = start
    start = _cap(start, at, ahead=statement.planned and (end is None or at <= end.latest))
    ongoing = statement.ongoing and start.latest <= at and (end is None or at < end.latest)
    if end is not None:
        # An end cannot have happened already when its own start is still to come.
        end = _cap(end, at, ahead=statement.planned or ongoing or start.earliest > at)
        start = no_later_than(start, end.latest)
        end = no_earlier_than(end, start.earliest)
        if behaviour.event or not end.is_instant:
            end = lasting(start, end)
    assertion.start, assertion.end = start, end
    assertion.ongoing = ongoing
    assertion.brief = brief and not ongoing
    assertion.alongside = statement.alongside and behaviour.single
    return assertion


def _cap(bound: Bound, at: int, *, ahead: bool) -> Bound:
    return no_earlier_than(bound, at) if ahead else no_later_than(bound, at)
