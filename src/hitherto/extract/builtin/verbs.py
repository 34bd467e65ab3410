"""The verb group: tense, aspect and negation."""

from collections.abc import Sequence
from dataclasses import dataclass

from hitherto.extract.builtin.lexicon import length_at
from hitherto.extract.builtin.tokens import Token, said

_BE = Token("be", "be", 0, 0, "be", "base")
_PHASES = ("formerly", "intending", "starting", "stopping", "managing")


@dataclass
class VerbGroup:
    """`rest` starts at the main verb, or after a copula. `phase` is one of `_PHASES`."""

    rest: Sequence[Token]
    tense: str = ""
    perfect: bool = False
    copula: bool = False
    negated: bool = False
    never: bool = False
    modal: bool = False
    phase: str = ""
    # "She's moved" looks like "she is moved".
    contracted: bool = False

    @property
    def form(self) -> str:
        return self.rest[0].form if self.rest else ""

    def readings(self) -> list[Sequence[Token]]:
        """The ways in which a frame may see the words: as a verb, or after `be`."""
        as_verb = not self.copula or self.form == "ing" or self.contracted
        after_be = self.copula or not self.tense
        return [*([self.rest] if as_verb else []), *([[_BE, *self.rest]] if after_be else [])]


def verb_group(tokens: Sequence[Token]) -> VerbGroup:
    group, words, at = VerbGroup(tokens), said(tokens), 0
    while at < len(tokens) and (taken := _take(group, tokens, words, at)):
        at += taken
    group.rest = tokens[at:]
    if group.contracted and group.form == "past":
        group.perfect = True
    return group


def _take(group: VerbGroup, tokens: Sequence[Token], words: Sequence[str], at: int) -> int:
    """Note what the auxiliary at `at` says, and return how many words it is."""
    token = tokens[at]
    if token.name:
        return 0
    if length := length_at("negation", words, at):
        group.negated, group.never = True, group.never or token.word == "never"
        return length
    if token.word in ("all", "both") and at + 1 < len(tokens) and not tokens[at + 1].name:
        return 1
    for phase in _PHASES:
        length = length_at(phase, words, at)
        after = tokens[at + length : at + length + 1]
        if length and after and (after[0].form == "ing" or _is_base(after[0])):
            if phase == "formerly" and group.copula:
                return 0
            pending = group.copula and token.form == "ing" and group.tense != "past"
            group.phase, group.copula = phase, False
            group.tense = "future" if pending else group.tense or _tense_of(token)
            return length
    return int(_take_auxiliary(group, token, tokens[at + 1] if at + 1 < len(tokens) else _BE))


def _take_auxiliary(group: VerbGroup, token: Token, after: Token) -> bool:
    if token.word in ("will", "shall"):
        group.tense = "future"
    elif token.among("modal"):
        group.modal = True
    elif token.among("be"):
        group.copula, group.contracted = True, token.text == "'s"
        group.perfect = group.perfect or token.word == "been"
        group.tense = group.tense or ("past" if token.word in ("was", "were") else "present")
    elif token.word in ("have", "has", "had"):
        if not (after.form == "past" or after.word == "been" or after.among("negation")):
            return False
        group.perfect = True
        group.tense = group.tense or ("past" if token.word == "had" else "present")
    elif token.word in ("do", "does", "did") and (after.form or after.among("negation")):
        group.tense = group.tense or ("past" if token.word == "did" else "present")
    else:
        return False
    return True


def _tense_of(token: Token) -> str:
    return {"past": "past", "ing": "future"}.get(token.form, "present")


def _is_base(token: Token) -> bool:
    return token.word in ("be", "being") or (bool(token.form) and token.word == token.lemma)
