"""Finding a model's quote in the text that it claims to quote."""

import re
import unicodedata

_PLAIN = str.maketrans("‘’‚‛`´“”„«»‐‑–—−", "''''''\"\"\"\"\"-----")
_ESCAPE = re.compile(r'\\([nrt"\\])')
_TRIMMINGS = " \"'“”‘’«».…"
_ELLIPSIS = re.compile(r"[\[(]?(?:\.{3,}|…+)[\])]?")
# Accents, and the vowel points of Hebrew and Arabic: writers omit them, and models put them back.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0655]")
_LONGEST_OMISSION = 300


def find_quote(quote: str, text: str) -> str | None:
    """The slice of `text` that `quote` copies, but for case, spacing, accents and typography.

    What an ellipsis leaves out is put back, so that a dropped "not" shows.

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
    bare = unescaped.strip(_TRIMMINGS)
    for pieces in ([quote], [unescaped], [bare], _ELLIPSIS.split(bare)):
        if span := _span([wanted for piece in pieces if (wanted := _fold(piece)[0])], folded):
            start, end = origins[span[0]], origins[span[1] - 1] + 1
            while _OPTIONAL_MARK.match(text, end):
                end += 1
            return text[start:end]
    return None


def _span(pieces: list[str], folded: str) -> tuple[int, int] | None:
    """From the first piece to the last, if they come in order and close together."""
    start = folded.find(pieces[0]) if pieces else -1
    while start >= 0:
        end = start + len(pieces[0])
        for piece in pieces[1:]:
            if (found := folded.find(piece, end, end + _LONGEST_OMISSION + len(piece))) < 0:
                break
            end = found + len(piece)
        else:
            return start, end
        start = folded.find(pieces[0], start + 1)
    return None


def _fold(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and where each of its characters came from."""
    folded: list[str] = []
    origins: list[int] = []
    for position, character in enumerate(text.translate(_PLAIN)):
        for piece in unicodedata.normalize("NFKD", character).casefold():
            is_blank = piece.isspace() or unicodedata.category(piece) == "Cf"
            if not is_blank and not _OPTIONAL_MARK.match(piece):
                folded.append(piece)
                origins.append(position)
    return "".join(folded), origins
