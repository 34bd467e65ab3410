"""The words of a clause that its frame leaves over, which may undo what the frame says."""

from collections.abc import Sequence
from itertools import takewhile

from hitherto.extract.builtin.frames import Frame
from hitherto.extract.builtin.lexicon import is_a, occurs
from hitherto.extract.builtin.tokens import Token, said

# In these, "in the test suite" and "on the ticket" are real places.
_PUT_TO_USE = ("uses", "depends_on", "deploys_to", "works_on", "status", "led_by", "owned_by")
_MEDIA = ("in", "on", "inside", "via", "through", "within")


def leaves_it_standing(frame: Frame, rest: Sequence[Token]) -> bool:
    if not rest or frame.effect == "end":
        return True
    spoken = said(list(takewhile(lambda token: token.word not in ("that", "to", ","), rest)))
    if rest[0].word == "or" and "noun" not in frame.flags:
        return False
    if rest[0].word == "not" and len(rest) > 1 and rest[1].form == "ing":
        return False
    if occurs("hedging_tail", said(rest[:3])):
        return False
    # "For five minutes" is too short for a fact, but "five minutes from the river" is a place.
    if occurs("brief", said(rest[:3])) and "from" not in said(rest[:5]) and rest[0].is_word:
        return False
    if "noun" not in frame.flags and _is_talked_about(rest):
        return False
    if frame.predicate == "owns" and frame.effect == "start" and _is_a_gift(rest):
        return False
    if frame.predicate in _PUT_TO_USE or "noun" in frame.flags:
        return True
    return not any(
        word in _MEDIA and _names_a_medium(spoken[at + 1 : at + 5])
        for at, word in enumerate(spoken)
    )


def _is_talked_about(rest: Sequence[Token]) -> bool:
    """`I live in Rome | is what I'd like to say`."""
    asks = len(rest) > 1 and (rest[1].among("subject") or rest[1].word in ("there", "that"))
    return rest[0].among("predicating") and not asks


def _is_a_gift(rest: Sequence[Token]) -> bool:
    spoken = said(rest[:4])
    if "gift" in spoken or "present" in spoken:
        return spoken[0] == "as" and "from" not in said(rest)
    return spoken[0] == "for" and any(t.name or is_a(t.word, "person") for t in rest[1:4])


def _names_a_medium(spoken: Sequence[str]) -> bool:
    """`In my head`, `on TV`; but `on the customer team` is a place in the world."""
    for at, word in enumerate(spoken):
        if is_a(word, "wording") or is_a(word, "app") or occurs("medium", spoken[at : at + 3]):
            after = spoken[at + 1 : at + 3]
            modifies = is_a(word, "workaday") and bool(after) and after[0] not in ("and", "only")
            return not modifies and not any(
                is_a(w, "real_field") or is_a(w, "field") for w in after
            )
        if at and is_a(word, "preposition"):
            break
    return False
