"""Serving the console. Its source is in `console/`, and `scripts/console` builds it."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

PATH = "/console"
_FOLDER = Path(__file__).parent / "console"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
# The files keep their names from one release to the next, so a browser must ask if they changed.
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}
# Python asks the system for these, and Windows may call a script text/plain.
_TYPES = {".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}


async def console(request: Request) -> Response:
    return FileResponse(_FOLDER / "index.html", headers=_HEADERS)


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FOLDER)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        if media_type := _TYPES.get(Path(path).suffix):
            response.headers["content-type"] = media_type
        return response
