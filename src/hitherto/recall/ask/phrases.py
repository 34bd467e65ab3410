"""One way to say a relation. Predicates' names and the lexicon are read by the same rules."""

import re
from typing import NamedTuple

from hitherto.recall.ask.words import is_content, is_participle, stem, word_class

_FOLLOW_UP = re.compile(r"follow[ _-]?up")


class Phrase(NamedTuple):
    """Its front is who does the verb or is the noun: Ana, in "Ana leads" and "Ana is the lead"."""

    stems: tuple[str, ...]
    is_noun: bool
    prepositions: frozenset[str] = frozenset()
    # As in "based in": its front is the grammatical subject, though it looks passive.
    is_state: bool = False
    # The stem that alone may stand for all of it: "coach" for "head coach".
    head: str = ""


def verb(text: str) -> tuple[Phrase, bool]:
    """The phrase, and whether its front comes first, which it does not in "owned by"."""
    words = _words(text)
    prepositions = {word for word in words if word in word_class("preposition")}
    kept = [word for word in words if is_content(word) or word == "not"] or words[:1]
    is_passive = words[-1] == "by" and is_participle(kept[-1])
    is_state = bool(prepositions) and not is_passive and is_participle(kept[0])
    kept = ["have" if word in word_class("have") else stem(word) for word in kept]
    shown = frozenset(() if is_passive else prepositions)
    return Phrase(tuple(kept), False, shown, is_state, kept[0]), not is_passive


def noun(text: str) -> Phrase:
    """
    >>> noun("head coach").head, noun("head of government").head
    ('coach', 'head')
    """
    words = _words(text)
    before = words[: words.index("of")] if "of" in words[1:] else words
    kept = [word for word in words if is_content(word)] or words
    return Phrase(tuple(map(stem, kept)), True, head=stem(before[-1]))


def readings(name: str) -> list[tuple[Phrase, bool]]:
    """What a predicate's name may be, each with whether its front is the fact's subject."""
    words = _words(name)
    while len(words) > 1 and words[0] in word_class("be") | word_class("determiner"):
        words = words[1:]
    if not words:
        return []
    if len(words) > 1 and words[0] in word_class("have"):
        rest = " ".join(word for word in words[1:] if word not in word_class("determiner"))
        if not rest:
            return []
        return [verb(rest)] if is_participle(words[1]) else [(noun(rest), False)]
    text = " ".join(words)
    if len(words) > 1 and words[-1] == "of":
        return [(noun(" ".join(words[:-1])), True)]
    if words[-1] in word_class("preposition"):
        return [verb(text)]
    if "of" not in words and (is_participle(words[0]) or is_participle(words[-1])):
        return [verb(text), *([(noun(text), False)] if len(words) > 1 else [])]
    if words[0].endswith("s") and not words[0].endswith(("ss", "us")):
        # `mentors` is a verb and `seats` a noun, and nothing in the name says which.
        return [verb(text), (noun(" ".join(words[1:]) or text), False)]
    return [(noun(text), False)]


def doers(phrase: Phrase) -> list[tuple[Phrase, bool]]:
    """Nouns made from a verb, each with whether it names the verb's front: owner, mentee."""
    if len(phrase.stems) > 1:
        return []
    base = phrase.head
    endings = {"er": True, "or": True, f"{base[-1]}er": True, "ant": True, "ent": True}
    endings |= dict.fromkeys(("ee", "ion", "ation", "ment", "ement"), False)
    return [(noun(base + ending), is_front) for ending, is_front in endings.items()]


def deeds(phrase: Phrase) -> list[Phrase]:
    """Verbs that a noun may be made from: "review" for "reviewer", "chair" for "chair"."""
    bases = {phrase.head, stem(re.sub("(?<=...)(?:er|or)$", "", phrase.head))}
    return [Phrase((base,), False, head=base) for base in sorted(bases)]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _FOLLOW_UP.sub("followup", text.casefold()))
