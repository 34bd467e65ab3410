"""A question's words: their stems and their classes."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

AUXILIARY = ("be", "do", "have", "modal")

WORD = re.compile(r"(?i:\w+?(?=n't\b)|n't\b|(?<=\S)'(?:s|re|m|ve|ll|d)\b)|\w+|\S")
_DOUBLED = re.compile(r"([^aeiousz])\1$")


@dataclass(frozen=True, eq=False)
class Token:
    """A word or a mark, in lower case; or else a name, which stands for `entities`."""

    word: str
    said: str = ""
    # None for a word. Empty for "we" when that is nobody in particular.
    entities: tuple[str, ...] | None = None
    marks: frozenset[str] = field(default_factory=frozenset)

    @property
    def is_name(self) -> bool:
        return self.entities is not None

    @property
    def is_content(self) -> bool:
        """Whether it may name a relation or a thing."""
        return not self.is_name and is_content(self.word)

    @property
    def stem(self) -> str:
        return stem(self.word)

    def is_a(self, *classes: str) -> bool:
        return not self.is_name and any(self.word in word_class(name) for name in classes)


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


def entries(listed: str) -> list[str]:
    return [" ".join(entry.split()) for entry in listed.split(",") if entry.strip()]


@cache
def word_class(name: str) -> frozenset[str]:
    return frozenset(entries(data("grammar")["classes"][name]))


@cache
def _grammar_words() -> frozenset[str]:
    classes = data("grammar")["classes"].keys() - {"label", "connecting"}
    return frozenset().union(*map(word_class, classes))


def is_content(word: str) -> bool:
    return word[:1].isalnum() and word not in _grammar_words()


@cache
def _bases(table: str) -> dict[str, str]:
    listed = data("grammar")[table]
    return {form: base for base, forms in listed.items() for form in entries(forms)}


def is_participle(word: str) -> bool:
    """Or a past tense, which mostly looks the same."""
    is_irregular = word in _bases("forms") and not word.endswith(("s", "ing"))
    return is_irregular or word in ("born", "run") or (word.endswith("ed") and word[-3:] != "eed")


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """What a word's inflections share.

    >>> {stem(word) for word in ("study", "studies", "studied", "studying")}
    {'studi'}
    """
    word = _bases("forms").get(word) or _bases("spellings").get(word, word)
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        rest = word.removesuffix(ending)
        if rest != word and len(rest) > 2 and re.search("[aeiouy]", rest) and word[-3:] != "eed":
            word = rest
            break
    if len(word) > 3 and not word.endswith("ee"):
        word = word.removesuffix("e")
    return _DOUBLED.sub(r"\1", re.sub("(?<=[^aeiou])y$", "i", word))


def stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[^\W_]+", text.casefold())}


def words_of(text: str) -> list[Token]:
    """
    >>> [token.word for token in words_of("Who's Ana's boss? I don't know")]
    ['who', 'is', 'ana', "'s", 'boss', '?', 'i', 'do', 'not', 'know']
    """
    tokens: list[Token] = []
    for said in WORD.findall(text):
        word = said.casefold()
        if word == "'s" and tokens and tokens[-1].is_a("asking", "pronoun", "joining"):
            word = "is"
        tokens.append(Token(data("grammar")["contractions"].get(word, word), said))
    return tokens


class Unanswerable(Exception):
    """The question names or asks for something that the record does not have."""
