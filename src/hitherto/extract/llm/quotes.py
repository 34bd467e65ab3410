"""Finding a model's quote in the text that it claims to quote."""

import re
import unicodedata

_PLAIN = str.maketrans("‘’‚‛`´“”„«»‐‑–—−", "''''''\"\"\"\"\"-----")
_ESCAPE = re.compile(r'\\([nrt"\\])')
_TRIMMINGS = " \"'“”‘’«».…"


def find_quote(quote: str, text: str) -> str | None:
    """The slice of `text` that `quote` copies, but for case, spacing and typography.

    >>> find_quote("i'm in  lisbon", "Well, I’m in\\nLisbon now")
    'I’m in\\nLisbon'
    >>> find_quote("I'm in Porto", "Well, I’m in Lisbon now") is None
    True
    """
    if not any(character.isalnum() for character in quote):
        return None
    if quote in text:
        return quote
    folded, origins = _fold(text)
    unescaped = _ESCAPE.sub(lambda escape: " " if escape[1] in "nrt" else escape[1], quote)
    for attempt in (quote, unescaped, unescaped.strip(_TRIMMINGS)):
        wanted, _ = _fold(attempt)
        if (start := folded.find(wanted)) >= 0:
            return text[origins[start] : origins[start + len(wanted) - 1] + 1]
    return None


def _fold(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and where each of its characters came from."""
    folded: list[str] = []
    origins: list[int] = []
    for position, character in enumerate(text.translate(_PLAIN)):
        for piece in unicodedata.normalize("NFKD", character).casefold():
            if not piece.isspace() and unicodedata.category(piece) != "Cf":
                folded.append(piece)
                origins.append(position)
    return "".join(folded), origins
