"""Wording that says how to read, such as "still" and "how many", taken out and kept as marks."""

from dataclasses import replace
from functools import cache

from hitherto.recall.ask.senses import Vocabulary
from hitherto.recall.ask.words import Token, data, entries, is_content

# These leave a question word behind them.
_ASKING = {"count": "what", "times": "when", "why": "why"}
_ASKING |= dict.fromkeys(("when", "when_start", "when_end"), "when")
_PUNCTUATION = frozenset('?!.:;"“”‘’`()[]*-–—¿/')
END = "."


def marked(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """The words that are left, each with the marks of those before it. The last is `END`."""
    tokens = _plainly(tokens, vocabulary)
    guarded, table = _in_predicate_names(tokens, vocabulary), _table("marks")
    kept: list[Token] = []
    marks: set[str] = set()
    at = 0
    while at < len(tokens):
        length, mark = _longest(tokens, at, table, guarded)
        if mark and _applies(mark, tokens, at, length):
            marks.add(mark)
            if mark in _ASKING:
                kept.append(Token(_ASKING[mark]))
            at += length
            continue
        if tokens[at].word not in _PUNCTUATION and tokens[at].word != "'":
            kept.append(replace(tokens[at], marks=frozenset(marks)))
            marks = set()
        at += 1
    return [*kept, Token(END, marks=frozenset(marks))]


def marks_of(tokens: list[Token]) -> set[str]:
    return {mark for token in tokens for mark in token.marks}


def is_marking(word: str) -> bool:
    return (word,) in _table("marks") or (word,) in _table("plainly")


def _plainly(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    guarded, at = _in_predicate_names(tokens, vocabulary), 0
    plain: list[Token] = []
    while at < len(tokens):
        length, wording = _longest(tokens, at, _table("plainly"), guarded)
        is_order = wording == "what" and length == 1
        if not wording or (is_order and any(t.is_name or t.is_a("asking") for t in plain)):
            plain.append(tokens[at])
            at += 1
            continue
        at += length
        # "Tell me where" needs no second question word.
        if wording != "what" or not any(
            t.is_a("asking") or t.word in ("if", "whether") for t in tokens[at : at + 1]
        ):
            plain += map(Token, wording.split())
    if any(token.word == "did" for token in plain):
        pairs = zip(plain, [*plain[1:], Token(END)], strict=True)
        plain = [Token("used") if (a.word, b.word) == ("use", "to") else a for a, b in pairs]
    return plain


def _applies(mark: str, tokens: list[Token], at: int, length: int) -> bool:
    """Some of these words are the question's own verb or noun."""
    word, rest = tokens[at].word, tokens[at + length :]
    if mark in ("start", "end") and not tokens[at].is_a("be"):
        # In "Who started Brio?" and "When did Ben start?" it is the only verb.
        return any(t.is_content or t.is_a("preposition", "be", "have") for t in rest)
    if word == "old":
        return not (at and tokens[at - 1].word == "how")
    if mark in ("belief", "past_belief") and word in ("i", "we"):
        # "Who do I know?" is about acquaintances.
        knows = tokens[at + 1].stem == "know"
        return not knows or any(t.is_a("asking") or t.word in ("about", "that") for t in rest)
    return True


def _longest(
    tokens: list[Token], at: int, table: dict[tuple[str, ...], str], guarded: set[int]
) -> tuple[int, str | None]:
    for length in range(min(6, len(tokens) - at), 0, -1):
        span = tokens[at : at + length]
        meaning = table.get(tuple(token.word for token in span))
        if meaning and not guarded.issuperset(range(at, at + length)):
            return length, meaning
    return 0, None


def _in_predicate_names(tokens: list[Token], vocabulary: Vocabulary) -> set[int]:
    """Where a predicate's own name is spelt out, as in "last login"."""
    places = [at for at, token in enumerate(tokens) if is_content(token.word)]
    said = tuple(tokens[at].stem for at in places)
    return {
        at
        for name in vocabulary.names
        for first in range(len(said))
        if said[first : first + len(name)] == name
        for at in places[first : first + len(name)]
    }


@cache
def _table(name: str) -> dict[tuple[str, ...], str]:
    listed = data("grammar")[name].items()
    return {tuple(entry.split()): meaning for meaning, said in listed for entry in entries(said)}
