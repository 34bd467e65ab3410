"""Typed values: numbers, money, dates and short texts."""

import re
from collections.abc import Sequence
from decimal import Decimal

from hitherto.extract.builtin.phrases import Phrase, content_run, text_of, word_at
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.tokens import TIME, Token

_AMOUNT = re.compile(r"([$€£¥₹]?)((?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,9})?)([km]?)", re.A)
_SCALES = {"": 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "hundred": 100}
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELT = {word: str(number) for number, word in enumerate(_SMALL.split())} | {
    "twenty": "20",
    "thirty": "30",
    "forty": "40",
    "fifty": "50",
}
_CURRENCIES = {"dollars": "USD", "euros": "EUR", "pounds": "GBP", "yen": "JPY", "rupees": "INR"}
_CODES = ("usd", "eur", "gbp", "jpy", "inr", "cad", "aud", "chf", "brl", "sek", "cny")


def _amount(tokens: Sequence[Token], at: int) -> tuple[str, str, int] | None:
    """A currency symbol if there is one, the digits, and where they end."""
    word = word_at(tokens, at)
    if not (match := _AMOUNT.fullmatch(_SPELT.get(word, word))):
        return None
    scale = word_at(tokens, at + 1) if word_at(tokens, at + 1) in _SCALES else ""
    number = Decimal(match[2].replace(",", "")) * _SCALES[match[3]] * _SCALES[scale]
    return match[1], f"{number.normalize():f}", at + 1 + bool(scale)


def number_at(scene: Scene, tokens: Sequence[Token], at: int) -> Phrase | None:
    found = _amount(tokens, at)
    return Phrase(found[1], found[2], 3) if found and not found[0] else None


def money_at(scene: Scene, tokens: Sequence[Token], at: int) -> Phrase | None:
    if not (found := _amount(tokens, at)):
        return None
    symbol, digits, end = found
    unit = word_at(tokens, end)
    if code := _CURRENCIES.get(unit) or (unit.upper() if unit in _CODES else None):
        return Phrase(f"{digits} {code}", end + 1, 3)
    return Phrase(symbol + digits, end, 3) if symbol else None


def date_at(scene: Scene, tokens: Sequence[Token], at: int) -> Phrase | None:
    if word_at(tokens, at) != TIME:
        return None
    past = any(token.form == "past" or token.word == "was" for token in tokens[:at])
    when = scene.clock.resolve(tokens[at].text, "past" if past else "future")
    return Phrase(when.start, at + 1, 3) if when and when.start and when.kind == "at" else None


def text_at(scene: Scene, tokens: Sequence[Token], at: int, longest: int = 4) -> Phrase | None:
    end = content_run(tokens, at, longest)
    return Phrase(text_of(scene, tokens, at, end), end, 1) if end > at else None
