"""Clauses that hand the floor to a fiction, to a text or to someone else."""

from collections.abc import Sequence

from hitherto.extract.builtin.clauses import Clause
from hitherto.extract.builtin.lexicon import is_a, length_at, occurs, position, words
from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.shapes import verb_of_order
from hitherto.extract.builtin.tokens import Token, said


def invents(clause: Clause, found: Sequence[Finding]) -> bool:
    named = {word for each in found for word in each.object.lower().split()}
    spoken = [word for word in clause.said if word not in named]
    return occurs("invention", spoken) and not clause.has("negation")


def stands_in(clause: Clause) -> bool:
    """`A form for my mother`, `Lou wants to talk to you`: the next words are someone else's."""
    spoken = clause.said
    if occurs("taking_over", spoken) and spoken[0] != "i":
        return True
    if "for" not in spoken:
        return False
    at = spoken.index("for")
    # "An email for my colleague" is more likely to them than by them.
    texts = [w for w in spoken[:at] if is_a(w, "first_person_text") and not is_a(w, "mail")]
    written = bool(texts) or occurs("go_between", spoken[:at])
    whom = spoken[at + 1 : at + 4]
    return written and any(is_a(w, "person") or is_a(w, "pet") or w == "someone" for w in whom)


def arranges_the_talk(clause: Clause) -> bool:
    """`I'll paste it`, `ask me as a guard would`, `you be the clerk`."""
    spoken = said(clause.core)
    if length_at("arranging", spoken, 0):
        return True
    if spoken[:2] == ["i", "play"]:
        # A habit, such as the piano, unless it names a part.
        return any(w == "one" or is_a(w, "person") or is_a(w, "title") for w in spoken[2:5])
    for lead in (("i", "will"), ("i", "am", "going", "to"), ("i", "am"), ("let", "me"), ("i",)):
        if tuple(spoken[: len(lead)]) == lead:
            return _relays(spoken[len(lead) :])
    joint = spoken[:2] in (["let", "us"], ["can", "we"], ["shall", "we"], ["time", "for"])
    return joint and any(is_a(word, "wording") for word in spoken)


def _relays(spoken: Sequence[str]) -> bool:
    """`Paste it` and `give you some statements` do; `give you an update` does not."""
    if not (length := length_at("passing_on", spoken, 0)):
        return bool(length_at("relaying", spoken, 0))
    passed = spoken[length:]
    if not passed or passed[0] == "what" or passed[-1] in ("it", "this", "him", "her", "here"):
        return True
    return passed[0] not in ("my", "our") and any(
        is_a(word, "wording") and not is_a(word, "workaday") for word in passed
    )


def presents_a_text(clause: Clause) -> bool:
    """`Count the words in the next line`, `I found a diary`, `she handed this in`."""
    tokens = clause.core
    for at, token in enumerate(tokens):
        if token.word in words("pointer"):
            after = tokens[at + 1 : at + 3]
            if any(is_a(each.word, "wording") for each in after):
                return said(tokens[-2:]) != ["for", "me"] or "form" not in said(after)
            alone = not after or after[0].among("preposition") or after[0].word == "more"
            if token.word in ("this", "these") and alone and at and _handles(tokens[:at]):
                return True
        elif is_a(token.word, "first_person_text") and occurs("coming_upon", said(tokens[:at])):
            return not {"my", "our"} & set(said(tokens[max(0, at - 2) : at]))
    return False


def _handles(before: Sequence[Token]) -> bool:
    last = before[-1]
    return not last.among("coping") and (not last.among("preposition") or last.word == "at")


def gives_the_floor(clause: Clause) -> bool:
    """`The man on the phone goes, …`: someone else speaks, and it is not said what about."""
    spoken = said(clause.core)
    at = position("voicing", spoken)
    if at is None or at == 0 or clause.question or {"i", "we", "you", "to"} & set(spoken[:at][-2:]):
        return False
    if spoken[at - 1] in words("determiner") or verb_of_order(clause):
        return False
    rest = spoken[at + length_at("voicing", spoken, at) :]
    return all(word in words("function") or word in ("itself", "follows") for word in rest)
