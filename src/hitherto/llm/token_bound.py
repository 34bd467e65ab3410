"""An upper bound on `o200k_base` tokens that needs no table.

No token is shorter than a byte, so the bound starts at the bytes. It takes off only what the
tokenizer is certain to save.
"""

import re
from functools import cache
from importlib.resources import files

_NOT_BESIDE = r"[^\x00-\x7f]"
# The tokenizer cuts these out whole before it merges anything.
_WORD = re.compile(rf" ([A-Z]?[a-z]+)(?![a-z']|{_NOT_BESIDE})")
_DIGITS = re.compile(rf"(?<![0-9])(?<!{_NOT_BESIDE})[0-9]+(?![0-9]|{_NOT_BESIDE})")
# Merging goes on while two neighbours make a token, so these three never start three tokens.
_MERGED = re.compile(r"(?: [A-Za-z]|(?<!')(?<!'[a-zA-Z])[a-pr-wyz][a-ilmnopr-uwxy])[^\0]")
_TAKEN = "\0"


def token_bound(text: str) -> int:
    """
    >>> token_bound(" lives in 2026"), token_bound("杭州")
    (5, 6)
    """
    saved = 0

    def word(match: re.Match[str]) -> str:
        nonlocal saved
        if match[1] not in _one_token_words():
            return match[0]
        saved += len(match[0]) - 1
        return _TAKEN

    for digits in _DIGITS.findall(text):
        saved += len(digits) - (len(digits) + 2) // 3
    rest = _DIGITS.sub(_TAKEN, _WORD.sub(word, text))
    return len(text.encode(errors="replace")) - saved - len(_MERGED.findall(rest))


@cache
def _one_token_words() -> frozenset[str]:
    """Common words that are one token when a space comes before them."""
    return frozenset((files(__package__) / "one_token_words.txt").read_text("utf-8").split())
