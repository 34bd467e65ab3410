"""A clause made into a chain of steps."""

from typing import NamedTuple

from hitherto.index.entities import ambiguous
from hitherto.recall.ask.choosing import Choice, choose
from hitherto.recall.ask.marking import marks_of
from hitherto.recall.ask.matching import Clause, best_matches
from hitherto.recall.ask.senses import Vocabulary
from hitherto.recall.ask.syntax import Slot, parse
from hitherto.recall.ask.walking import Walker
from hitherto.recall.ask.words import Token, Unanswerable
from hitherto.recall.memory import Memory
from hitherto.timeline.answers import Chain, Step
from hitherto.timeline.bounds import ALL_TIME

_PICKS = ("first", "previous", "next", "last", "ended")


class Chained(NamedTuple):
    chain: Chain
    # Its last step is of a kind that stays true once it is over, such as a visit.
    is_event: bool = False


class Chainer:
    def __init__(self, memory: Memory, vocabulary: Vocabulary) -> None:
        self._view, self._vocabulary, self._walker = memory.view, vocabulary, Walker(memory)

    def is_built_on(self, tokens: list[Token], at: int) -> bool:
        """Whether the name at `at` is part of a longer phrase, as in "Ana's manager"."""
        return len(parse(tokens, at, self._vocabulary).slots) > 1

    def phrase_end(self, tokens: list[Token], at: int) -> int:
        return parse(tokens, at, self._vocabulary).end

    def chain(self, tokens: list[Token], start: Token | None, targets: list[Token]) -> Chained:
        """The steps from `start`. The `targets` are names among the tokens too."""
        tokens = _without(tokens, targets)
        if start is None:
            start = Token("", entities=())
            tokens = _with_nobody(tokens, start)
        slots = parse(tokens, tokens.index(start), self._vocabulary).slots
        ends = [name for target in targets for name in target.entities or ()]
        found = [self._through(slots, list(entities), ends) for entities in self._candidates(start)]
        held = [chained for chained, is_held in found if is_held]
        if len(held) > 1:
            nodes = self._walker.nodes(name for one in held for name in one.chain.entities)
            raise ambiguous(self._view, start.said, sorted(nodes))
        return held[0] if held else found[0][0]

    def holding(self, tokens: list[Token], start: Token | None, target: Token) -> Chain | None:
        """The chain to a target that the words leave out, if the record has it."""
        chain = self.chain([*tokens[:-1], target, tokens[-1]], start, [target]).chain
        return chain if self._walker.walk(chain, ALL_TIME) else None

    @staticmethod
    def _candidates(start: Token) -> list[tuple[str, ...]]:
        """A name that fits several entities is tried as each. "Ana and Ben" is one start."""
        entities = start.entities or ()
        return [entities] if len(entities) < 2 or start.word == "and" else [(e,) for e in entities]

    def _through(
        self, slots: list[Slot], entities: list[str], targets: list[str]
    ) -> tuple[Chained, bool]:
        chain, choice, is_held = Chain(entities=entities), None, True
        for slot in slots:
            is_main = slot is slots[-1]
            if is_main and (light := self._as_light(slot, chain, bool(targets))) is not None:
                chain.steps += light
                _apply_marks(chain.steps, marks_of(slot.tokens))
                break
            choice = self._choice(slot, chain, targets if is_main else [])
            is_held = is_held and choice.is_held
            chain.steps += choice.steps
            _apply_marks(chain.steps, marks_of(slot.tokens))
            self._narrow(chain, choice, slot)
        marks = marks_of(slots[-1].tokens)
        chain.targets += targets
        chain.edge = "start" if "start" in marks else "end" if "end" in marks else None
        chain.edge = chain.edge or (choice.edge if choice else None)
        if choice is None and entities:
            is_held = bool(self._walker.hops_of(self._walker.nodes(entities)))
        return Chained(chain, bool(choice and choice.is_event)), is_held

    def _held(self, chain: Chain) -> set[int] | None:
        if chain.steps:
            return {link.reached for link in self._walker.walk(chain, ALL_TIME)}
        return self._walker.nodes(chain.entities) if chain.entities else None

    def _as_light(self, slot: Slot, chain: Chain, has_targets: bool) -> list[Step] | None:
        """The steps for a main clause with no relation of its own; None if it has one."""
        clause = Clause(slot.tokens)
        if clause.words or clause.prepositions - {"about", "for", "of"}:
            return None
        if clause.asking == "where":
            if not chain.steps:
                return None
            # "Where is Ana's manager?" goes on, and "Where is Ana's home?" is there already.
            found = choose(
                best_matches(slot, self._vocabulary),
                self._held(chain),
                self._vocabulary,
                self._walker,
            )
            is_there = (
                any(hop in found.steps[0].hops for hop in chain.steps[-1].hops) if found else True
            )
            return found.steps if found and found.is_held and not is_there else []
        if clause.light_verb != "be" and "about" not in clause.prepositions:
            if clause.kinds or not (
                has_targets or marks_of(slot.tokens) & {"belief", "past_belief"}
            ):
                return None
        if chain.steps:
            return []
        if clause.kinds:
            return None
        if not chain.entities and not has_targets and "changes" not in marks_of(slot.tokens):
            raise Unanswerable("The question names no entity or relation that it knows.")
        return [Step()]

    def _choice(self, slot: Slot, chain: Chain, targets: list[str]) -> Choice:
        matches = best_matches(slot, self._vocabulary)
        held = self._held(chain)
        if targets and held is not None:
            # Of several relations that the words allow, those that join the two are meant.
            joining = {name for name, _ in self._walker.hops_of(self._walker.nodes(targets))}
            matches = [match for match in matches if match.sense.predicate in joining] or matches
        if choice := choose(matches, held, self._vocabulary, self._walker):
            return choice
        words = [token for token in slot.tokens if token.is_content]
        if unknown := _unknown_name(words):
            raise Unanswerable(f"It has no entity called {unknown!r}.")
        said = " ".join(token.said or token.word for token in words)
        raise Unanswerable(
            f"It has no relation like {said!r}." if said else "It has no such relation."
        )

    def _narrow(self, chain: Chain, choice: Choice, slot: Slot) -> None:
        """Words that named no relation must still be true of the answer."""
        match, step = choice.match, chain.steps[-1]
        if unknown := _unknown_name(match.left_over):
            if Clause(slot.tokens).asking is not None or not chain.entities:
                is_text = any(
                    self._vocabulary.ontology.predicate(h.predicate).value for h in step.hops
                )
                if not is_text:
                    raise Unanswerable(f"It has no entity called {unknown!r}.")
        if match.left_over:
            chain.about = " ".join(token.said or token.word for token in match.left_over)
        asked = Clause(slot.tokens).kinds[-1:] if not slot.is_noun else slot.tokens[-1:]
        if asked and asked[0].is_content:
            links = self._walker.walk(chain, ALL_TIME)
            is_light = match.sense.phrase.stems[0] in ("be", "have", "do") and match.kinds
            if is_light or self._is_a_type(asked[0], links):
                step.type = asked[0].word

    def _is_a_type(self, word: Token, links: list) -> bool:  # type: ignore[type-arg]
        """Whether the word tells apart what was reached, all of which has a stated type."""
        from hitherto.recall.ask.words import stems

        types = [kind for _, kind in self._walker.names(links).values()]
        return all(types) and any(word.stem in stems(kind or "") for kind in types)


def _without(tokens: list[Token], targets: list[Token]) -> list[Token]:
    """The tokens but for the targets and their labels, whose marks pass to the last token."""
    gone = set(targets)
    for before, token in zip(tokens, tokens[1:], strict=False):
        if before in targets and token.is_a("label"):
            gone.add(token)
    kept = [token for token in tokens if token not in gone]
    marks = kept[-1].marks | marks_of(list(gone))
    return (
        [*kept[:-1], Token(kept[-1].word, kept[-1].said, kept[-1].entities, frozenset(marks))]
        if gone and not kept[-1].is_name
        else kept
    )


def _with_nobody(tokens: list[Token], nobody: Token) -> list[Token]:
    """With no name, "Who is married?" asks for subjects and "What was decided?" for objects."""
    if any(token.word in ("who", "whose") for token in tokens):
        return [*tokens[:-1], nobody, tokens[-1]]
    at = next((at for at, t in enumerate(tokens) if t.is_content), len(tokens) - 1)
    if any(token.is_a("determiner") for token in tokens[at - 1 : at]):
        return [*tokens[:at], nobody, Token("'s"), *tokens[at:]]
    return [*tokens[:-1], Token("by"), nobody, tokens[-1]]


def _unknown_name(words: list[Token]) -> str:
    return " ".join(token.said for token in words if token.said[:1].isupper())


def _apply_marks(steps: list[Step], marks: set[str]) -> None:
    step = steps[-1]
    for pick in _PICKS:
        if pick in marks and step.pick is None:
            step.pick = pick  # type: ignore[assignment]
    if marks & {"direct", "transitive"} and step.hops:
        step.transitive = "transitive" in marks
