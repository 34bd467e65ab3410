"""The word lists in `data/`, read once."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

_WORD_FILES = ("grammar", "cues", "framing", "nouns", "names", "common")


@cache
def sections(file: str) -> list[tuple[str, str]]:
    """Each line of a data file, with the `[heading]` that it stands under."""
    text = (files(__package__) / "data" / f"{file}.txt").read_text(encoding="utf-8")
    heading, found = "", []
    for line in text.splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            found.append((heading, line))
    return found


@cache
def _classes() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = {}
    for file in _WORD_FILES:
        for heading, line in sections(file):
            for name in heading.split():
                found.setdefault(name, set()).update(
                    entry.replace("_", " ") for entry in line.split()
                )
    found["idiom"] = set(idioms())
    return {name: frozenset(entries) for name, entries in found.items()}


@cache
def idioms() -> dict[str, list[str]]:
    """Turns of phrase, with the plain words that they stand for."""
    lines = sections("idioms")
    return {e.replace("_", " "): plain.split() for plain, line in lines for e in line.split()}


def words(name: str) -> frozenset[str]:
    """The words and phrases of one class."""
    return _classes()[name]


@cache
def _openings(name: str) -> dict[str, int]:
    """Each word that opens an entry of the class, with the length of its longest entry."""
    lengths: dict[str, int] = {}
    for entry in words(name):
        first, *rest = entry.split()
        lengths[first] = max(lengths.get(first, 0), len(rest) + 1)
    return lengths


def length_at(name: str, said: Sequence[str], at: int) -> int:
    """How many words the longest entry of a class takes up at `at`; 0 if none is there."""
    if at >= len(said):
        return 0
    for length in range(min(_openings(name).get(said[at], 0), len(said) - at), 0, -1):
        if " ".join(said[at : at + length]) in words(name):
            return length
    return 0


def position(name: str, said: Sequence[str]) -> int | None:
    """Where the first entry of a class stands."""
    openings = _openings(name)
    return next(
        (at for at, word in enumerate(said) if word in openings and length_at(name, said, at)), None
    )


def occurs(name: str, said: Sequence[str]) -> bool:
    return position(name, said) is not None


def without(name: str, said: Sequence[str]) -> list[str]:
    """The words that are left when every entry of a class is taken out."""
    left, at = [], 0
    while at < len(said):
        length = length_at(name, said, at)
        left += [] if length else [said[at]]
        at += length or 1
    return left


def ends_with(name: str, said: Sequence[str]) -> bool:
    return any(length_at(name, said, at) == len(said) - at for at in range(len(said)))


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "xes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith("ss") else word


def is_a(word: str, name: str) -> bool:
    """Whether a class holds the word or its singular."""
    return word in words(name) or singular(word) in words(name)


def _inflected(verb: str, doubles: bool = False) -> dict[str, str]:
    stem = verb + verb[-1] if doubles else verb
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return {verb[:-1] + "ies": "s", verb[:-1] + "ied": "past", verb + "ing": "ing"}
    third = verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
    stem = stem.removesuffix("e")
    return {third: "s", stem + "ed": "past", (verb if verb.endswith("ee") else stem) + "ing": "ing"}


@cache
def verb_forms() -> dict[str, tuple[str, str]]:
    """Each form of each verb, with its lemma and one of base, s, past and ing."""
    forms: dict[str, tuple[str, str]] = {}
    for heading, line in sections("verbs"):
        for entry in line.split():
            verb, *irregular = entry.split("/")
            found = {verb: "base"} | _inflected(verb, heading == "doubling")
            found |= {form: "ing" if form.endswith("ing") else "past" for form in irregular}
            forms |= {word: (verb, form) for word, form in found.items()}
    return forms | {"has": ("have", "s")}


@cache
def spellings() -> dict[str, tuple[str, ...]]:
    """Contractions and chat spellings, with the words that they stand for."""
    pairs = (entry.split("=") for _, line in sections("spellings") for entry in line.split())
    return {short: tuple(long.split("_")) for short, long in pairs}


def is_common(word: str) -> bool:
    """Whether it is an everyday word, which is no name unless it is written as one."""
    return (
        is_a(word, "common")
        or word in verb_forms()
        or (len(word) > 5 and word.endswith("ly") and word[:-2] in words("common"))
        or (len(word) > 6 and word.endswith(("ness", "tion", "ful", "ous", "ment", "able")))
    )
