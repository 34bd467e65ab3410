"""From a question to its answer, with no model."""

from collections.abc import Callable, Iterator

from hitherto.recall.ask.planning import Planner
from hitherto.recall.ask.question import readings
from hitherto.recall.ask.replies import Replier, refusal
from hitherto.recall.ask.running import Runner
from hitherto.recall.ask.senses import Vocabulary
from hitherto.recall.ask.words import Unanswerable
from hitherto.recall.memory import Memory
from hitherto.timeline.answers import Answer, Query, Step


def answer_question(
    memory: Memory, question: str, speaker: str | None, run: Callable[[Query], Answer]
) -> Answer:
    """The first reading of the question that the record answers; else why the likeliest fails."""
    failures = []
    try:
        for answer in _answers(memory, question, speaker, run):
            if answer.answered:
                return answer
            failures.append(answer)
    except Unanswerable as error:
        failures.append(refusal(str(error)))
    return next((answer for answer in failures if answer.query), failures[0])


def answer_query(memory: Memory, query: Query, limit: int) -> Answer:
    try:
        return Replier(memory, query, Runner(memory).run(query), limit).answer()
    except Unanswerable as error:
        return refusal(str(error), query)


def _answers(
    memory: Memory, question: str, speaker: str | None, run: Callable[[Query], Answer]
) -> Iterator[Answer]:
    vocabulary = Vocabulary(memory.view.ontology, memory.view.predicates().values())
    planner, is_understood = Planner(memory, vocabulary), False
    for reading in readings(memory.view, question, speaker, vocabulary):
        # A question that named something and found nothing is not tried again about everything.
        if is_understood and not any(token.is_name for token in reading.tokens):
            return
        try:
            query = planner.plan(reading)
        except Unanswerable as error:
            yield refusal(str(error))
        else:
            is_understood = True
            yield from map(run, _attempts(query))


def _attempts(query: Query) -> list[Query]:
    """A question about the future looks for a plan first. One about an entity ends in its past."""
    if query.read != "facts" or query.edge:
        return [query]
    if query.as_of == "now.." and query.steps[-1].pick is None:
        planned = query.model_copy(deep=True)
        planned.steps[-1].pick = "next"
        return [planned, query]
    if query.as_of == "now" and query.steps == [Step()]:
        return [query, query.model_copy(update={"as_of": "all"})]
    return [query]
