"""A clause made into a chain of steps."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from hitherto.index.entities import ambiguous
from hitherto.recall.ask.choosing import Choice, choose
from hitherto.recall.ask.marking import marks_of
from hitherto.recall.ask.matching import LIGHT_VERBS, Clause, best_matches
from hitherto.recall.ask.senses import DERIVED, Vocabulary, sorts
from hitherto.recall.ask.syntax import Slot, parse
from hitherto.recall.ask.walking import Walker
from hitherto.recall.ask.words import Token, Unanswerable, stems
from hitherto.recall.memory import Memory
from hitherto.timeline.answers import Chain, Hop, Step
from hitherto.timeline.bounds import ALL_TIME

_PICKS: tuple[Literal["first", "previous", "next", "last", "ended"], ...]
_PICKS = ("first", "previous", "next", "last", "ended")


class Chained(NamedTuple):
    chain: Chain
    # Its last step is of a kind that stays true once it is over, such as a visit.
    is_event: bool = False
    # The word for its last step, if that says more than the predicate: "dog" for `has_pet`.
    sort: str | None = None


class Chainer:
    def __init__(self, memory: Memory, vocabulary: Vocabulary) -> None:
        self._view, self._vocabulary, self._walker = memory.view, vocabulary, Walker(memory)

    def is_built_on(self, tokens: list[Token], name: Token) -> bool:
        """Whether the name is part of a longer phrase, as in "Ana's manager"."""
        return len(parse(tokens, tokens.index(name), self._vocabulary).slots) > 1

    def phrase_end(self, tokens: list[Token], name: Token) -> int:
        return parse(tokens, tokens.index(name), self._vocabulary).end

    def one_entity(self, name: Token) -> str:
        if not name.entities:
            raise Unanswerable(f"It does not say who {name.said!r} is.")
        if len(name.entities) > 1:
            raise ambiguous(self._view, name.said, sorted(self._walker.nodes(name.entities)))
        return name.entities[0]

    def chain(self, tokens: list[Token], start: Token | None, targets: list[Token]) -> Chained:
        """The steps from `start`. The `targets` are names among the tokens too."""
        tokens = _without(tokens, targets)
        if start is None:
            start = Token("", entities=())
            tokens = _with_nobody(tokens, start)
        slots = parse(tokens, tokens.index(start), self._vocabulary).slots
        ends = [name for target in targets for name in target.entities or ()]
        entities = list(start.entities or ())
        if len(entities) < 2 or start.word == "and":
            return self._through(slots, entities, ends)
        # Of several entities with one name, only one may have such facts.
        found = [self._through(slots, [entity], ends) for entity in entities]
        held = [one for one in found if self._walker.walk(one.chain, ALL_TIME)] or found[:1]
        self.one_entity(replace(start, entities=tuple(one.chain.entities[0] for one in held)))
        return held[0]

    def holding(self, tokens: list[Token], start: Token | None, target: Token) -> Chain | None:
        """The chain to a target that the words leave out, if the record has it."""
        chain = self.chain([*tokens[:-1], target, tokens[-1]], start, [target]).chain
        return chain if self._walker.walk(chain, ALL_TIME) else None

    def steps_taken(self, chain: Chain) -> list[Step]:
        """One step, by the predicates whose facts the chain reaches."""
        names = self._view.predicates()
        taken = {names[link.version.predicate] for link in self._walker.walk(chain, ALL_TIME)}
        return [Step(hops=[Hop(predicate=name, direction="out") for name in sorted(taken)])]

    def _through(self, slots: list[Slot], entities: list[str], targets: list[str]) -> Chained:
        chain, choice = Chain(entities=entities), None
        for slot in slots:
            is_main = slot is slots[-1]
            if is_main and (light := self._as_light(slot, chain, bool(targets))) is not None:
                chain.steps += light
            else:
                choice = self._choice(slot, chain, targets if is_main else [])
                chain.steps += choice.steps
                self._narrow(chain, choice, slot)
            _apply_marks(chain.steps[-1], marks_of(slot.tokens))
        marks = marks_of(slots[-1].tokens)
        chain.targets += targets
        chain.edge = "start" if "start" in marks else "end" if "end" in marks else None
        chain.edge = chain.edge or (choice.edge if choice else None)
        return Chained(chain, bool(choice and choice.is_event), _sort(choice, slots[-1]))

    def _held(self, chain: Chain) -> set[int] | None:
        if chain.steps:
            return {link.reached for link in self._walker.walk(chain, ALL_TIME)}
        return self._walker.nodes(chain.entities) if chain.entities else None

    def _as_light(self, slot: Slot, chain: Chain, has_targets: bool) -> list[Step] | None:
        """The steps for a main clause with no relation of its own; None if it has one."""
        clause, marks = Clause(slot.tokens), marks_of(slot.tokens)
        if clause.words or clause.prepositions - {"about", "for", "of"}:
            return None
        if clause.asking == "where":
            return self._whereabouts(slot, chain) if chain.steps else None
        is_general = has_targets or "about" in clause.prepositions or "belief" in marks
        if clause.light_verb != "be" and not is_general:
            return None
        if chain.steps or clause.kinds:
            return [] if chain.steps else None
        if not (chain.entities or has_targets or "changes" in marks):
            raise Unanswerable("The question names no entity or relation that it knows.")
        if marks & {"start", "end"} and not has_targets:
            return None
        return [Step()]

    def _whereabouts(self, slot: Slot, chain: Chain) -> list[Step]:
        """One more step for "Where is Ana's manager?", and none for "Where is Ana's home?"."""
        matches = best_matches(slot, self._vocabulary)
        found = choose(matches, self._held(chain), self._vocabulary, self._walker)
        places = {match.sense.predicate for match in matches}
        is_there = any(hop.predicate in places for hop in chain.steps[-1].hops)
        return found.steps if found and found.is_held and not is_there else []

    def _choice(self, slot: Slot, chain: Chain, targets: list[str]) -> Choice:
        matches, held = best_matches(slot, self._vocabulary), self._held(chain)
        if targets and held is not None:
            # Of several relations that the words allow, those that the target has are meant.
            its = {None, *(name for name, _ in self._walker.hops_of(self._walker.nodes(targets)))}
            fitting = [match for match in matches if match.sense.predicate in its]
            matches = fitting if any(match.sense.predicate for match in fitting) else matches
        if choice := choose(matches, held, self._vocabulary, self._walker):
            return choice
        words = [token for token in slot.tokens if token.is_content]
        if (unknown := _capitalised(words)) and not chain.entities:
            raise Unanswerable(f"It has no entity called {unknown!r}.")
        if any(token.word == "not" for token in slot.tokens):
            raise Unanswerable("It holds what is so, and cannot list what is not.")
        like = f"relation like {_said(words)!r}" if words else "such relation"
        raise Unanswerable(f"It has no {like}.")

    def _narrow(self, chain: Chain, choice: Choice, slot: Slot) -> None:
        """Words that named no relation must still be true of the answer."""
        match, step, clause = choice.match, chain.steps[-1], Clause(slot.tokens)
        is_text = any(self._vocabulary.ontology.predicate(h.predicate).value for h in step.hops)
        if (unknown := _capitalised(match.left_over)) and not is_text:
            if clause.asking or not chain.entities:
                raise Unanswerable(f"It has no entity called {unknown!r}.")
            chain.targets.append(unknown)
        elif match.left_over:
            chain.about = _said(match.left_over)
        for asked in slot.tokens[-1:] if slot.is_noun else clause.kinds[-1:]:
            is_all_it_says = match.sense.phrase.stems[0] in LIGHT_VERBS and match.kinds
            if is_all_it_says or self._is_a_type(asked, chain):
                step.type = asked.word

    def _is_a_type(self, word: Token, chain: Chain) -> bool:
        """Whether the word is among the types of what is reached, all of which has one."""
        if not self._view.scalar("SELECT 1 FROM names WHERE type IS NOT NULL LIMIT 1"):
            return False
        reached = self._walker.names(self._walker.walk(chain, ALL_TIME))
        types = [kind for _, kind in reached.values()]
        return all(types) and any(word.stem in stems(kind or "") for kind in types)


def _without(tokens: list[Token], targets: list[Token]) -> list[Token]:
    """The tokens but for the targets and their labels, whose marks pass to the end."""
    labels = [
        after for token, after in pairwise(tokens) if token in targets and after.is_a("label")
    ]
    *kept, end = (token for token in tokens if token not in targets + labels)
    return [*kept, replace(end, marks=end.marks | marks_of(targets + labels))]


def _with_nobody(tokens: list[Token], nobody: Token) -> list[Token]:
    """With no name, "Who is married?" asks for subjects and "What was decided?" for objects."""
    at = next((at for at, token in enumerate(tokens) if token.is_content), None)
    if at is None or any(token.word in ("who", "whose") for token in tokens):
        return [*tokens[:-1], nobody, tokens[-1]]
    if at == 0 or tokens[at - 1].is_a("determiner"):
        return [*tokens[:at], nobody, Token("'s"), *tokens[at:]]
    return [*tokens[:-1], Token("by"), nobody, tokens[-1]]


def _sort(choice: Choice | None, slot: Slot) -> str | None:
    if choice is None or choice.match.sense.nearness >= DERIVED:
        return None
    narrower = sorts().intersection(choice.match.sense.phrase.stems)
    return next((token.word for token in slot.tokens if token.stem in narrower), None)


def _said(words: list[Token]) -> str:
    return " ".join(token.said or token.word for token in words)


def _capitalised(words: list[Token]) -> str:
    return _said([token for token in words if token.said[:1].isupper()])


def _apply_marks(step: Step, marks: set[str]) -> None:
    step.pick = step.pick or next((pick for pick in _PICKS if pick in marks), None)
    if marks & {"direct", "transitive"} and step.hops:
        step.transitive = "transitive" in marks
