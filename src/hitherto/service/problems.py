"""Errors as RFC 9457 problem details, and back again."""

from http import HTTPStatus

from pydantic import Field

from hitherto import errors
from hitherto.timeline.results import Result

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type, int] = {
    errors.InvalidInput: 422,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Unauthorized: 401,
    errors.Forbidden: 403,
    errors.RateLimited: 429,
    errors.ModelError: 502,
    errors.Unavailable: 503,
    errors.LedgerError: 409,
    errors.HithertoError: 500,
}
_EXTRAS = ("candidates", "retry_after", "path", "line")


class TooLarge(errors.LimitExceeded):
    """A request's body is past a limit, so the rest of it is not read."""


class Problem(Result):
    """The one shape of every error."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str = Field(description="The error's class in Python, such as `NotFound`.")
    request_id: str | None = None
    candidates: list[str] | None = Field(None, description="The ids that a name could mean.")
    retry_after: float | None = Field(None, description="Seconds to wait.")
    path: str | None = Field(None, description="The ledger file that is damaged.")
    line: int | None = None


def as_problem(error: errors.HithertoError, status: int | None = None) -> Problem:
    family = type(error).__mro__
    if isinstance(error, TooLarge):
        status = 413
    status = status or next(_STATUSES[kind] for kind in family if kind in _STATUSES)
    return Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        # A message may quote a caller's broken Unicode.
        detail=str(error).encode(errors="backslashreplace").decode(),
        code=next(kind.__name__ for kind in family if kind.__module__ == errors.__name__),
        **{name: value for name, value in vars(error).items() if name in _EXTRAS},
    )


def as_error(problem: Problem) -> errors.HithertoError:
    kind = getattr(errors, problem.code, None)
    if not (isinstance(kind, type) and issubclass(kind, errors.HithertoError)):
        kind = errors.HithertoError
    error: errors.HithertoError = kind(problem.detail)
    vars(error).update(problem.model_dump(include=set(_EXTRAS), exclude_none=True))
    return error
