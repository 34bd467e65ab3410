"""Words, with their lemmas and whether they are names."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from hitherto.extract.builtin.lexicon import (
    idioms,
    is_a,
    is_common,
    length_at,
    spellings,
    verb_forms,
    words,
)

_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    r"\b(?:Mrs?|Ms|Dr|Prof|St|Mt)\.|"
    rf"[$€£¥₹]?\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|[$€£¥₹]?{_LETTER}+(?:[-.&'’`]{_LETTER}+)*(?:\+\+|#)?"
    r"|->|--|\S"
)
_CLITIC = re.compile(r"(.+?)(n't|'s|'m|'re|'ve|'ll|'d)")
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
TIME = "<time>"


@dataclass(slots=True)
class Token:
    """`word` is `text` in lower case and spelt out. `form` is set for verbs."""

    text: str
    word: str
    start: int
    end: int
    lemma: str = ""
    form: str = ""
    name: bool = False

    @property
    def is_word(self) -> bool:
        return self.word[0].isalnum() or self.word[1:2].isdigit()

    def among(self, word_class: str) -> bool:
        """Whether it is an ordinary word of that class."""
        return not self.name and self.word in words(word_class)


def said(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]


def tokenize(text: str, start: int, end: int, known: Container[str] = ()) -> list[Token]:
    """The tokens of one sentence. `known` holds lower-case names, which need no capital."""
    tokens = [token for match in _TOKEN.finditer(text, start, end) for token in _split(match)]
    shouted = text[start:end].isupper()
    for at, token in enumerate(tokens):
        opens = at == 0 or not (
            tokens[at - 1].is_word or tokens[at - 1].word in (",", "&", "/", "'s")
        )
        token.name = _is_name(token, opens or shouted, known)
        if opens and token.name and token.word not in known and _is_inflected(tokens, at):
            token.name = False
        forms = None if token.name else verb_forms().get(token.word)
        token.lemma, token.form = forms or (token.word, "")
    for at, token in enumerate(tokens[:-1]):
        _settle_clitic(token, tokens[at - 1], tokens[at + 1])
    return list(_plain(tokens))


def _plain(tokens: Sequence[Token]) -> Iterator[Token]:
    """The tokens with each idiom put in plain words."""
    spoken, at = said(tokens), 0
    while at < len(tokens):
        if length := length_at("idiom", spoken, at):
            start, end = tokens[at].start, tokens[at + length - 1].end
            for word in idioms()[" ".join(spoken[at : at + length])]:
                yield Token(word, word, start, end, *verb_forms().get(word, (word, "")))
        else:
            yield tokens[at]
        at += length or 1


def _split(match: re.Match[str]) -> Iterator[Token]:
    text, (start, end) = match[0], match.span()
    word = text.lower().replace("’", "'").replace("`", "'")
    if word in spellings() and not (len(text) > 1 and text.isupper() and "'" not in word):
        yield from (Token(part, part, start, end) for part in spellings()[word])
    elif "'" in word and (parts := _CLITIC.fullmatch(word)):
        cut = len(text) - len(parts[2])
        yield Token(text[:cut], parts[1], start, start + cut)
        yield Token(parts[2], _CLITICS.get(parts[2], parts[2]), start + cut, end)
    else:
        yield Token(text, word, start, end)


def _is_name(token: Token, opens: bool, known: Container[str]) -> bool:
    text, word = token.text, token.word
    if not token.is_word:
        return False
    if word in words("function"):
        return text in ("US", "IT") or (word in ("will", "may") and text.istitle() and not opens)
    if text == word:
        listed = word in known or word in words("proper")
        return (listed and not is_common(word)) or (not text.isascii() and text == text.upper())
    if opens or (text.isupper() and len(text) > 3):
        return not is_common(word) or (word in known and word not in verb_forms())
    return True


def _is_inflected(tokens: Sequence[Token], at: int) -> bool:
    """`Twisted my ankle` opens with a verb, but `Ahmed lives here` with a name."""
    word = tokens[at].word
    after = tokens[at + 1].word if at + 1 < len(tokens) else ""
    acts = after in words("auxiliary") or verb_forms().get(after, ("", ""))[1] in ("s", "past")
    ending = word.endswith(("ing", "ed", "ly", "ive", "ible", "ic", "est"))
    return ending and not (acts or after in ("'s", "and") or word in words("proper"))


def _settle_clitic(token: Token, before: Token, after: Token) -> None:
    """`'s` is a verb or a possessive, and `'d` is had or would."""
    if token.text == "'d" and (after.form == "past" or after.word == "been"):
        token.word, token.lemma = "had", "have"
    elif token.word == "'s" and (before.among("function") or _follows_verb(after)):
        token.word = token.lemma = "is"


def _follows_verb(token: Token) -> bool:
    if (
        token.name
        or token.word in ("to", "and", "for", "since", "from", "until")
        or is_a(token.word, "person")
    ):
        return False
    return token.form in ("past", "ing") or any(
        token.among(word_class) for word_class in ("function", "adverb", "status", "predicative")
    )
