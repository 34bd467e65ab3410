"""Which space ids are allowed, and the folder name that each one gets."""

import re
import unicodedata
from hashlib import sha256

from hitherto.errors import InvalidInput, LimitExceeded
from hitherto.settings import Settings

_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com[0-9]|lpt[0-9])\Z)[a-z0-9][a-z0-9_-]{0,63}")
_ENCODED = re.compile(r"[a-z0-9-]+~[0-9a-f]{20}")


def check_space_id(space_id: object, settings: Settings) -> str:
    """The id itself, if it is allowed."""
    if not isinstance(space_id, str):
        raise InvalidInput(f"A space id must be text, not {type(space_id).__name__}.")
    if not space_id.strip():
        raise InvalidInput("A space id cannot be empty.")
    if len(space_id) > settings.max_space_id_length:
        raise LimitExceeded(
            f"A space id has at most {settings.max_space_id_length} characters "
            f"(HITHERTO_MAX_SPACE_ID_LENGTH), and this one has {len(space_id)}."
        )
    if "/" in space_id or not space_id.isprintable():
        raise InvalidInput(f"The space id {space_id!r} must be printable and have no '/'.")
    return space_id


def folder_name(space_id: str) -> str:
    """Legal everywhere, and distinct even where file names ignore case.

    >>> folder_name("team-blue"), folder_name("Ana@example.com")[:20]
    ('team-blue', 'ana-example-com~f27c')
    """
    if is_plain(space_id):
        return space_id
    # The fixed tables keep a name the same under every release of Python.
    letters = unicodedata.ucd_3_2_0.normalize("NFKD", space_id).encode("ascii", "ignore")
    words = "-".join(re.findall("[a-z0-9]+", letters.decode().lower()))
    return f"{words[:40] or 'space'}~{sha256(space_id.encode()).hexdigest()[:20]}"


def is_plain(name: str) -> bool:
    return _PLAIN.fullmatch(name) is not None


def is_encoded(name: str) -> bool:
    return _ENCODED.fullmatch(name) is not None
