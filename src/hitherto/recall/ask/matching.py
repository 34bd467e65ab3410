"""Which senses a slot's words have, and which way round."""

from typing import NamedTuple

from hitherto.recall.ask.senses import Sense, Vocabulary
from hitherto.recall.ask.syntax import Slot
from hitherto.recall.ask.words import AUXILIARY, Token, is_participle

_PLACING = frozenset(("in", "at", "to"))
LIGHT_VERBS = ("have", "do", "be")


class Match(NamedTuple):
    sense: Sense
    # Whether what is in hand is the phrase's front. None if the wording does not say.
    is_front: bool | None
    fit: float
    left_over: list[Token]
    # Nouns for what is asked for, which the sense does not account for.
    kinds: list[Token]


class Clause:
    """A clause's words, by the part that they play."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = next((at for at, token in enumerate(tokens) if token.is_name), len(tokens))
        self.asking = next((token.word for token in tokens if token.is_a("asking")), None)
        self.kinds = self._asked_for()
        self.words = [
            t for t in tokens if (t.is_content or t.word == "not") and t not in self.kinds
        ]
        self.prepositions = {token.word for token in tokens if token.is_a("preposition")}
        self.light_verb = self._light_verb()

    def _asked_for(self) -> list[Token]:
        """The nouns after "which", less the last if it may be the verb."""
        tokens = self.tokens
        first = next(
            (at for at, t in enumerate(tokens) if t.word in ("what", "which", "whose")), -1
        )
        if first < 0:
            return []
        end = first + 1
        while end < len(tokens) and (
            tokens[end].is_content or tokens[end].is_a("generic", "determiner")
        ):
            end += 1
        run, rest = [token for token in tokens[first:end] if token.is_content], tokens[end:]
        is_whole = any(t.is_a(*AUXILIARY) for t in rest[:1])
        if is_whole or (rest and rest[0].is_name and any(t.is_content for t in rest)):
            return run
        return run[:-1]

    def _light_verb(self) -> str:
        """What stands for the verb when there is no other: "Who is on Atlas?"."""
        if any(token.word == "been" for token in self.tokens):
            return "be"
        if any(token.is_a("have") for token in self.tokens):
            return "have"
        return "do" if any(token.is_a("do") for token in self.tokens[self.at :]) else "be"

    def matches(self, vocabulary: Vocabulary) -> list[Match]:
        said = {token.stem for token in (*self.words, *self.kinds)} | {self.light_verb}
        found = (self._match(sense, vocabulary) for sense in vocabulary.senses(said))
        return [match for match in found if match]

    def _match(self, sense: Sense, vocabulary: Vocabulary) -> Match | None:
        phrase = sense.phrase
        covered = [token for token in self.words if token.stem in phrase.stems]
        asked = [token for token in self.kinds if token.stem in phrase.stems]
        left_over = [token for token in self.words if token not in covered]
        # In "Is Ana an engineer?", the light verb is the relation and the rest its object.
        is_object = self.asking is None and not covered and self._is_noun_phrase()
        if self.words and self.words[0] not in covered and not is_object:
            return None
        if asked and not covered and not phrase.is_noun:
            return None
        is_light = not covered and not asked
        if (sense.is_partial and left_over) or (is_light and phrase.stems[0] not in LIGHT_VERBS):
            return None
        if (linked := self._link_fit(sense, is_light)) is None:
            return None
        hints = vocabulary.hints(sense)
        kinds = [t for t in self.kinds if t not in asked and t.stem not in hints]
        hinted = len(self.kinds) > len(kinds)
        main = [token for token in covered if token.word != "not"]
        is_noun_here = not main or self._is_noun(main[0])
        fit = 2 * len(covered) + (len(asked) - 1) * bool(asked) + linked + 0.75 * hinted
        fit += 0.5 * (is_light or phrase.is_noun == is_noun_here)
        return Match(sense, self._is_front(sense, main, asked), fit, left_over, kinds)

    def _is_noun_phrase(self) -> bool:
        at = self.tokens.index(self.words[0]) if self.words else 0
        is_after = at > self.at and self.tokens[at - 1].is_a("determiner", "preposition", "have")
        return is_after and not is_participle(self.words[0].word)

    def _link_fit(self, sense: Sense, is_light: bool) -> float | None:
        """How well the prepositions agree. "Work on" is not "work at"."""
        wanted, said = sense.phrase.prepositions, self._links()
        if sense.phrase.is_noun:
            return 0.5 if "of" in said or not said else 0.25
        if wanted & said:
            return 1
        if self.asking == "where" and not said:
            if is_light:
                return 1 if "in" in wanted or self._is_perfect(wanted) else None
            return 1 if wanted & _PLACING else 0.25
        if not wanted:
            return 0.5 if not said - {"by", "of"} else (None if is_light else 0)
        return None if is_light or said - {"by"} else 0.25

    def _is_perfect(self, wanted: frozenset[str]) -> bool:
        return "to" in wanted and any(token.word == "been" for token in self.tokens)

    def _links(self) -> set[str]:
        """The prepositions, but for those that lead into further words, as in "about hiring"."""
        links: set[str] = set()
        for at, token in enumerate(self.tokens):
            after = [t for t in self.tokens[at + 1 :] if not t.is_a("determiner")][:1]
            is_aside = token.word in ("about", "to", "for") and after and after[0] in self.words[1:]
            if token.is_a("preposition") and not (is_aside and links):
                links.add(token.word)
        return links - {"about"}

    def _is_noun(self, word: Token) -> bool:
        at = self.tokens.index(word)
        before, after = self.tokens[max(at - 1, 0)], self.tokens[at + 1 : at + 2]
        if before.is_a("determiner") or before.word == "'s" or [t.word for t in after] == ["of"]:
            return True
        if is_participle(word.word) or word.word.endswith("ing"):
            return False
        is_had = any(token.is_a("have") for token in self.tokens[:at])
        return is_had or any(token.is_a("be") for token in self.tokens)

    def _is_front(self, sense: Sense, covered: list[Token], asked: list[Token]) -> bool | None:
        tokens, phrase = self.tokens, sense.phrase
        if not covered:
            if asked:
                return self.asking == "whose" or (self.light_verb == "have" and not self._leads())
            return self._leads()
        at = tokens.index(covered[0])
        follows = at > self.at
        if phrase.is_noun:
            if any(token.is_a("have") for token in tokens[:at]) and self.light_verb == "have":
                return any(token.is_a("have") for token in tokens[1 : self.at])
            is_said_of_it = tokens[at - 1].is_a("determiner", "be") or self.prepositions
            return True if follows and is_said_of_it else None
        is_passive = is_participle(covered[0].word) and (
            "by" in self.prepositions or any(token.is_a("be") for token in tokens[:at])
        )
        if at == self.at + 1 and self.asking is None and self.at == 0 and len(tokens) < 4:
            return None if not self.prepositions else follows != is_passive
        return follows != (is_passive and not phrase.is_state)

    def _leads(self) -> bool:
        """Whether what is in hand is the subject of a light verb."""
        before = self.tokens[self.at - 1] if self.at else None
        if self.light_verb == "have" and before and before.is_a("have"):
            return False
        return not (before and before.is_a("preposition"))


def best_matches(slot: Slot, vocabulary: Vocabulary) -> list[Match]:
    """The senses that fit the words best, whether or not the space has a predicate for them."""
    found = (
        _noun(slot.tokens, vocabulary) if slot.is_noun else Clause(slot.tokens).matches(vocabulary)
    )
    best = max((match.fit for match in found), default=0)
    return [match for match in found if match.fit == best]


def _noun(tokens: list[Token], vocabulary: Vocabulary) -> list[Match]:
    """Every word must be accounted for: a "dream job" is not a job."""
    words = [token for token in tokens if token.is_content]
    said = {token.stem for token in words}
    return [
        Match(sense, False, sense.phrase.is_noun, [], [])
        for sense in vocabulary.senses(said)
        if said == set(sense.phrase.stems)
    ]
