"""Where pages live. Every name is legal on Linux, macOS and Windows, whatever text it came from."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile

MEMORY = "MEMORY.md"
ONTOLOGY = "ontology.yaml"

_SEPARATORS = re.compile(r"[^\w]+")
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_LONGEST_SLUG_BYTES = 48


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    """
    >>> [slug(name) for name in ("AC/DC", "..", "CON", "Fly.io", "नई दिल्ली")]
    ['ac-dc', 'unnamed', 'con-', 'fly-io', 'नई-दिल्ली']
    """
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text[:500]).casefold())
    words = _SEPARATORS.sub("-" if folded.isascii() else _gap, folded).strip("-")
    short = words.encode()[:_LONGEST_SLUG_BYTES].decode(errors="ignore").rstrip("-") or "unnamed"
    return f"{short}-" if _RESERVED.fullmatch(short) else short


def _gap(between: re.Match[str]) -> str:
    # Many scripts write vowels as marks, which \w does not count as letters.
    marks = "".join(takewhile(lambda one: unicodedata.category(one) in ("Mn", "Mc"), between[0]))
    marks = marks if between.start() else ""
    return marks if marks == between[0] else f"{marks}-"


def fact_path(subject: str, predicate: str, object_: str, fact_id: str) -> str:
    return f"facts/{slug(subject)}/{slug(predicate)}--{slug(object_)}--{fact_id}.md"


def note_path(key: str, entry: int) -> str:
    """`entry` is the number of the note's first version, which keeps like keys apart."""
    return f"notes/{slug(key)}--{entry}.md"


def entity_path(stem: str) -> str:
    return f"entities/{stem}.md"


def transcript_path(stem: str, part: int) -> str:
    return f"conversations/{stem}.md" if part == 1 else f"conversations/{stem}.{part}.md"
