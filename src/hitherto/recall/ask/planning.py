"""A question made into a typed read."""

from typing import Literal

from hitherto.recall.ask.chaining import Chainer
from hitherto.recall.ask.marking import END, marks_of
from hitherto.recall.ask.question import Dated, Question
from hitherto.recall.ask.senses import Vocabulary
from hitherto.recall.ask.words import Token, Unanswerable, is_participle
from hitherto.recall.memory import Memory
from hitherto.timeline.answers import Anchor, Chain, Query
from hitherto.timeline.dates.reading import read_as_of

Read = Literal["facts", "check", "count", "times", "when", "why", "paths", "changes"]
Relation = Literal["before", "during", "after", "since"]
_RELATIONS: dict[str, Relation] = {
    "when": "during",
    "while": "during",
    "during": "during",
    "before": "before",
    "until": "before",
    "after": "after",
    "since": "since",
}
_AUXILIARY = ("be", "do", "have", "modal")
_WITH_TARGETS = ("check", "when", "why", "times", "changes")
UNTIL_NOW = "..now"


class Planner:
    def __init__(self, memory: Memory, vocabulary: Vocabulary) -> None:
        self._view, self._chainer = memory.view, Chainer(memory, vocabulary)

    def plan(self, question: Question) -> Query:
        """Its `as_of` is left unset when the question gives no time, and its tense none either."""
        tokens, relation, clause = _split_anchor(_joined(question.tokens))
        read = _read_of(tokens)
        as_of, known_at = self._times(question.dates, tokens)
        if read == "paths":
            one, other = (list(token.entities or ()) for token in _names(question.tokens)[:2])
            query, is_event = Query(read=read, entities=one[:1], targets=other[:1]), False
        else:
            query, is_event = self._query(read, tokens)
        if relation and clause[:-1]:
            query.anchor = self._anchor(relation, clause, query)
        marks = marks_of(tokens) | ({"ever"} if relation == "before" and not clause[:-1] else set())
        if read == "when" and marks & {"when_start", "when_end"}:
            query.edge = "start" if "when_start" in marks else "end"
        if as_of := as_of or _tense(query, tokens, marks, is_event):
            query.as_of = as_of
        query.known_at = known_at
        return query

    def _times(self, dates: list[Dated], tokens: list[Token]) -> tuple[str | None, str | None]:
        """`as_of` and `known_at`. A date is the belief's if the record goes back that far."""
        marks, known_at = marks_of(tokens), None
        is_past = "past_belief" in marks or ("belief" in marks and _believed(tokens))
        if is_past and dates:
            date = next((date for date in dates if date.is_of_belief), dates[-1])
            last = read_as_of(date.period, self._view.now, self._view.zone).last
            if date.is_of_belief or self._view.commit_at(last):
                known_at = date.period.split("..")[-1] or "now"
                dates = [other for other in dates if other is not date]
        if len(dates) > 1:
            raise Unanswerable("The question gives several times; ask about one.")
        return (dates[0].period if dates else None), known_at

    def _query(self, read: Read, tokens: list[Token]) -> tuple[Query, bool]:
        tokens = [token for token in tokens if not (read == "check" and token.word == "not")]
        if read == "changes":
            tokens = [t for t in tokens if not t.is_a("preposition", *_AUXILIARY) or t.word == "of"]
        names = _names(tokens)
        if len(names) > 1 and read not in _WITH_TARGETS:
            return self._with_conditions(read, tokens, names)
        start = self._start(tokens, names)
        chain, is_event = self._chainer.chain(tokens, start, [n for n in names if n is not start])
        if read == "facts" and "both" in marks_of(tokens) and len(chain.entities) > 1:
            others = [chain.model_copy(update={"entities": [one]}) for one in chain.entities[1:]]
            return Query(
                read=read, also=others, **dict(chain) | {"entities": chain.entities[:1]}
            ), is_event
        return Query(read=read, **dict(chain)), is_event

    def _start(self, tokens: list[Token], names: list[Token]) -> Token | None:
        built_on = (n for n in names if self._chainer.is_built_on(tokens, tokens.index(n)))
        return next(built_on, names[0] if names else None)

    def _with_conditions(
        self, read: Read, tokens: list[Token], names: list[Token]
    ) -> tuple[Query, bool]:
        """A further name is a topic, a second condition, or else a place or time."""
        first, second = (tokens.index(name) for name in names[:2])
        lead = next(at for at in range(second - 1, -1, -1) if not tokens[at].is_a("determiner"))
        cut = self._chainer.phrase_end(tokens, first)
        between = tokens[cut:second]
        is_subject = any(token.is_a("do", "modal") for token in tokens[:first])
        if (
            tokens[lead].word != "about"
            and not is_subject
            and any(t.is_content or t.is_a("be") for t in between)
        ):
            left = [*tokens[:cut], Token(END)]
            query, is_event = self._query(read, [Token("who"), *tokens[cut:]])
            query.also.append(self._query("facts", left)[0].model_copy())
            query.also = [
                Chain(**{f: getattr(one, f) for f in Chain.model_fields}) for one in query.also
            ]
            return query, is_event
        rest = [*tokens[:lead], *tokens[second + 1 :]]
        if not tokens[lead].is_a("preposition") or lead < first:
            return self._targeted(read, tokens, names)
        query, is_event = self._query(read, rest)
        if tokens[lead].word in ("at", "in", "with") and query.entities:
            place = list(names[1].entities or ())
            query.anchor = Anchor(relation="during", entities=query.entities, targets=place)
        elif tokens[lead].word == "about":
            query.about = " ".join(filter(None, (query.about, names[1].said)))
        else:
            return self._targeted(read, tokens, names)
        return query, is_event

    def _targeted(self, read: Read, tokens: list[Token], names: list[Token]) -> tuple[Query, bool]:
        start = self._start(tokens, names)
        chain, is_event = self._chainer.chain(tokens, start, [n for n in names if n is not start])
        return Query(read=read, **dict(chain)), is_event

    def _anchor(self, relation: Relation, clause: list[Token], query: Query) -> Anchor:
        main = Token("and", "", tuple(query.entities))
        tokens = [token for token in clause if token.word != "there"]
        tokens = [main if token.is_a("pronoun") else token for token in tokens]
        tokens = [t for t in tokens if t.word not in ("his", "her", "their", "time", "stint")]
        names = _names(tokens)
        if len(names) == 1 and all(
            t.is_name or t.word == END or t.is_a("determiner", "label") for t in tokens
        ):
            steps = [step.model_copy(update={"pick": None}) for step in query.steps]
            targets = list(names[0].entities or ())
            return Anchor(relation=relation, entities=query.entities, steps=steps, targets=targets)
        if not names or any(
            t.is_content or t.is_a("preposition") for t in tokens[: tokens.index(names[0])]
        ):
            if main not in names and not (
                names and self._chainer.is_built_on(tokens, tokens.index(names[0]))
            ):
                tokens, names = [main, *tokens], [main, *names]
        start = self._start(tokens, names)
        targets_ = [name for name in names if name is not start]
        if not targets_ and start is not main and query.entities:
            # In "Who was on Atlas when Ben joined?", it is Atlas that he joined, if he did.
            if joined := self._chainer.holding(tokens, start, main):
                return Anchor(relation=relation, **dict(joined))
        return Anchor(relation=relation, **dict(self._chainer.chain(tokens, start, targets_).chain))


def _names(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.is_name]


def _joined(tokens: list[Token]) -> list[Token]:
    """ "Ana and Ben" as one name, unless the question is about what is between the two."""
    if len(_names(tokens)) == 2 and _read_of(tokens) in (*_WITH_TARGETS, "paths"):
        return tokens
    joined: list[Token] = []
    for token in tokens:
        at = len(joined)
        while at and joined[at - 1].word in ("and", "or", ",") and not joined[at - 1].is_name:
            at -= 1
        is_listed = token.is_name and 0 < at < len(joined) and joined[at - 1].is_name
        if is_listed and not (joined[-1].word == "," and joined[0].word in _RELATIONS):
            first = joined[at - 1]
            entities = (*(first.entities or ()), *(token.entities or ()))
            joined[at - 1 :] = [Token("and", first.said, entities, first.marks | token.marks)]
        else:
            joined.append(token)
    return joined


def _split_anchor(tokens: list[Token]) -> tuple[list[Token], Relation | None, list[Token]]:
    """The main clause, and any clause that gives its time, with how it does."""
    first, end = tokens[0], [Token(END)]
    if first.word in _RELATIONS and not tokens[1].is_a(*_AUXILIARY):
        rest = (at for at, t in enumerate(tokens) if at and (t.word == "," or t.is_a("asking")))
        if cut := next(rest, None):
            main = [token for token in tokens[cut:] if token.word != ","]
            return main, _RELATIONS[first.word], [*tokens[1:cut], *end]
    tokens = [token for token in tokens if token.word != ","]
    for at, token in enumerate(tokens):
        if token.word in _RELATIONS and any(t.is_name or t.is_content for t in tokens[:at]):
            if not (token.word == "when" and tokens[at + 1].is_a(*_AUXILIARY)):
                return (
                    [*tokens[:at], Token(END, marks=token.marks)],
                    _RELATIONS[token.word],
                    tokens[at + 1 :],
                )
    return tokens, None, []


def _read_of(tokens: list[Token]) -> Read:
    marks = marks_of(tokens)
    asking = next((token.word for token in tokens if token.is_a("asking")), None)
    words = [token for token in tokens if token.is_content]
    if len(_names(tokens)) == 2 and all(token.is_a("connecting") for token in words):
        is_knowing = all(token.stem == "know" for token in words) and asking != "how"
        is_between = any(token.word == "between" for token in tokens)
        is_common = "both" in marks and not words
        if (
            (words and not is_knowing)
            or is_between
            or is_common
            or (asking == "how" and "do" not in words)
        ):
            return "paths"
    for read in ("changes", "why", "times", "count"):
        if read in marks and not (read == "changes" and asking == "when"):
            return read  # type: ignore[return-value]
    opening = next(token for token in tokens if token.word != ",")
    is_indirect = any(token.word in ("if", "whether") for token in tokens)
    is_told = bool(marks & {"belief", "past_belief"}) and asking is not None
    if (opening.is_a(*_AUXILIARY) and not is_told) or is_indirect:
        return "check"
    if asking == "when":
        return "when"
    return "check" if asking is None and len(_names(tokens)) > 1 else "facts"


def _believed(tokens: list[Token]) -> bool:
    """Whether it is "did we believe", and not "do we believe"."""
    at = next(at for at, token in enumerate(tokens) if "belief" in token.marks)
    return at > 0 and tokens[at - 1].is_a("past")


def _tense(query: Query, tokens: list[Token], marks: set[str], is_event: bool) -> str | None:
    if query.anchor or query.read in ("when", "why", "times", "changes"):
        return "all"
    if "now" in marks and not is_event:
        return None
    if any(token.word in ("will", "shall") for token in tokens):
        if query.read != "check" and query.steps and query.edge != "end":
            return "now.."
        return "now.."
    if any(step.pick for step in query.steps):
        return "all" if query.steps[-1].pick else None
    if "ever" in marks or is_event or query.edge:
        return UNTIL_NOW
    if marks & {"belief", "past_belief"} and (_believed(tokens) if "belief" in marks else True):
        return None
    return UNTIL_NOW if _is_past(tokens) else None


def _is_past(tokens: list[Token]) -> bool:
    """The first auxiliary gives the tense; with none, the verb does. "Has lived" looks back."""
    helpers = [token for token in tokens if token.is_a(*_AUXILIARY)]
    has_participle = any(is_participle(token.word) for token in tokens if not token.is_name)
    if not helpers:
        verbs = [token for token in tokens if token.is_content]
        return has_participle and not any(token.word.endswith("s") for token in verbs[-1:])
    if helpers[0].is_a("have") and (has_participle or any(t.is_a("past") for t in helpers)):
        return not any(token.word.endswith("ing") or token.word == "got" for token in tokens)
    return helpers[0].is_a("past")
