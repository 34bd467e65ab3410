"""Cut a message into the sentences that its speaker says in their own voice."""

import re
from collections.abc import Iterator

# Nobody types a longer sentence. Skipping them bounds the work of every later stage.
_LONGEST_SENTENCE = 1000

_FENCED = re.compile(r"(```|~~~|\"\"\").*?(?:\1|\Z)", re.DOTALL)
_QUOTED = re.compile(
    r"\"[^\"]{0,2000}\"|“[^“”]{0,2000}”|«[^«»]{0,2000}»|(?<!\w)`[^`\n]{0,500}`"
    r"|(?<![\w'’])['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"
)
_FOREIGN_LINE = re.compile(r"^(?:[ \t]{0,3}(?:>|\$ |//|#!)|    |\t).*", re.MULTILINE)
_ADDRESS = re.compile(r"https?://\S+|\[(?:image|photo|shares|shared)[^\]\n]{0,300}\]", re.I)
_PASTE_FOLLOWS = re.compile(
    r"\b(?:translate|proofread|rewrite|rephrase|reword|summari[sz]e|paraphrase|tl;?dr|grammar"
    r"|spellcheck|(?:fix|edit|check|correct|polish|shorten|improve|review|read) (?:this|these)"
    r"|(?:this|following|the|an?|his|her|their) (?:\w{1,20} )?(?:e-?mail|text|sentence|paragraph"
    r"|letter|article|post|bio|line|lyrics?|story|dm|sms|excerpt|passage|template|example|sample"
    r"|script|dialogue|prompt|tweet|review|transcript|listing|caption|opening|draft|fixture)s?"
    r"|wrote|writes|says|said|reads|sent me|forwarded|pasting|pasted|quote|e\.g\.|for example)"
    r"\b[^:\n.!]{0,60}(?::(?!\d)|\n\n)"
    r"|\b(?:here['’]?s|here is|below|following|can you|could you|please|this|thoughts)\b"
    r"[^\n]{0,120}(?::[ \t]{0,3}\n|\n\n)"
    r"|^[ \t]{0,3}(?:-{2,20} ?(?:forwarded|original)|(?:from|subject|fwd?): |dear \w)",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(r"[.!?…]+(?=[\s)]|$)|\n")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|approx|Sept?|Jan|Feb|Aug|Oct|Nov|Dec)"
    r"|(?<![\w+#'’])[A-HJ-Z]\.[A-Z]|\b[ei]\.[ge])\Z"
)
# Stands where text was screened out, so that the words on either side do not join up.
GAP = "\ufffc"


def own_words(text: str) -> str:
    """The text with code, quotations and pasted matter blanked out. Offsets stay as they were."""
    text = _FENCED.sub(_blank, text)
    text = _QUOTED.sub(_unquote, _FOREIGN_LINE.sub(_blank, text))
    text = _ADDRESS.sub(_blank, text)
    paste = _PASTE_FOLLOWS.search(text)
    return text[: paste.end()] if paste else text


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence."""
    start = 0
    for mark in _END.finditer(text):
        if mark[0] == "." and _ABBREVIATION.search(text[max(0, mark.start() - 8) : mark.start()]):
            continue
        yield from _trimmed(text, start, mark.end())
        start = mark.end()
    yield from _trimmed(text, start, len(text))


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if 0 < (length := len(piece.strip())) <= _LONGEST_SENTENCE:
        start += len(piece) - len(piece.lstrip())
        yield start, start + length


def _blank(match: re.Match[str]) -> str:
    return GAP.ljust(len(match[0]))


def _unquote(match: re.Match[str]) -> str:
    """A short name in quotes is the speaker's own word: our project "Atlas"."""
    inside = match[0][1:-1]
    parts = inside.split()
    if 0 < len(parts) <= 3 and all(part[0].isupper() and part != "I" for part in parts):
        return f" {inside} "
    return _blank(match)
