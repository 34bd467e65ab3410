"""Where pages live. Every name is legal on Linux, macOS and Windows, whatever text it came from."""

import re
import unicodedata
from functools import lru_cache

_SEPARATORS = re.compile(r"[^\w]+")
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_LONGEST_SLUG_BYTES = 48


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    """
    >>> [slug(name) for name in ("AC/DC", "..", "CON", "Fly.io")]
    ['ac-dc', 'unnamed', 'con-', 'fly-io']
    """
    words = _SEPARATORS.sub("-", unicodedata.normalize("NFKC", text).casefold()).strip("-")
    short = words.encode()[:_LONGEST_SLUG_BYTES].decode(errors="ignore").rstrip("-") or "unnamed"
    return f"{short}-" if _RESERVED.fullmatch(short) else short


def fact_path(subject: str, predicate: str, object_: str, fact_id: str) -> str:
    return f"facts/{slug(subject)}/{slug(predicate)}--{slug(object_)}--{fact_id}.md"


def note_path(key: str, entry: int) -> str:
    """`entry` is the number of the note's first version, which keeps like keys apart."""
    return f"notes/{slug(key)}--{entry}.md"
