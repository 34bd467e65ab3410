"""Every expected failure, in families, so that callers choose how widely to catch.

HithertoError
├── InvalidInput        the call or the file is wrong; nothing was written
│   ├── LimitExceeded
│   └── AmbiguousName
├── NotFound
├── Conflict            the call contradicts what is stored
├── Unauthorized, Forbidden, RateLimited
├── ModelError          the model failed; the messages are stored and still pending
│   └── ModelRefusedKey
├── Unavailable         a disk, lock, database or server cannot be used now
└── LedgerError
    ├── LedgerDamaged
    └── UpgradeNeeded
"""

from collections.abc import Sequence


class HithertoError(Exception):
    """The base of every expected failure. Its message names the cause and the place."""


class InvalidInput(HithertoError):
    """The call or the file is wrong, and nothing was written."""


class LimitExceeded(InvalidInput):
    """The input or the answer is past a limit that a setting states."""


class AmbiguousName(InvalidInput):
    """A name fits several entities. `candidates` holds their ids."""

    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)


class NotFound(HithertoError):
    """No such fact, entity, note, conversation, job or key."""


class Conflict(HithertoError):
    """The call contradicts what is stored, such as a known id with other content."""


class Unauthorized(HithertoError):
    """The key is missing, unknown, expired or revoked."""


class Forbidden(HithertoError):
    """The key's role or spaces do not allow the call."""


class RateLimited(HithertoError):
    """The key made too many calls. `retry_after` is in seconds."""

    def __init__(self, message: str, retry_after: float = 1.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ModelError(HithertoError):
    """A model could not be reached, or gave no usable answer."""


class ModelRefusedKey(ModelError):
    """The model's server refused the key, so trying again will not help."""


class Unavailable(HithertoError):
    """A disk, lock, database or server cannot be used at the moment."""


class LedgerError(HithertoError):
    """The ledger cannot be read as it stands."""


class LedgerDamaged(LedgerError):
    """The ledger differs from what was written, first at `path` and `line`."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.path = path
        self.line = line


class UpgradeNeeded(LedgerError):
    """A later release wrote this data."""
