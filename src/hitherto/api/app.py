"""The ASGI application."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.staticfiles import StaticFiles

from hitherto.api import console_files, feed, files, graphiti, health, joint, keys, spaces
from hitherto.api.calls import Service
from hitherto.api.endpoints import Endpoint
from hitherto.api.mcp.http import PATH as MCP_PATH
from hitherto.api.mcp.http import McpRoute
from hitherto.api.observing import LOGGED, Observer
from hitherto.api.openapi import Schema, build_openapi
from hitherto.api.operations import operation_endpoints
from hitherto.space.database import Hitherto

Handler = Callable[[Request], Awaitable[Response]]

PROBES: dict[str, Handler] = {
    "/healthz": health.healthz,
    "/readyz": health.readyz,
    "/graphiti/healthcheck": graphiti.healthcheck,
}
_DOCS = Path(__file__).parent / "docs"
_DOCS_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"


@cache
def route_table() -> list[Endpoint]:
    """Every route that needs a key."""
    groups = (joint, files, spaces, feed, keys, health, graphiti)
    return [*operation_endpoints(), *(one for group in groups for one in group.endpoints)]


@cache
def openapi() -> Schema:
    return build_openapi(route_table(), PROBES)


def create_app(db: Hitherto) -> FastAPI:
    """The routes over `db`. It makes no key and starts no worker: `serve` does."""
    service = Service(db)
    mcp = McpRoute(service)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await mcp.close()
        service.lanes.close()

    app = FastAPI(
        title="Hitherto",
        openapi_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        # Its built-in OpenTelemetry would record URLs and exception messages, which hold names.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    app.openapi = openapi  # type: ignore[method-assign]
    # A missing route must reach `Observer` too, which is the one place that words errors.
    app.add_exception_handler(HTTPException, _raise_again)
    app.add_middleware(Observer, service.metrics, db.settings)
    for endpoint in route_table():
        route = endpoint.route
        app.add_route(route.path, endpoint.handle, [route.method], route.name)
    pages: dict[str, Handler] = {"/": console_files.console, "/docs": _docs}
    for path, handler in (PROBES | pages | {"/openapi.json": _description}).items():
        app.add_route(path, _logged_as(path, handler), ["GET"], handler.__name__)
    app.add_route(MCP_PATH, mcp, ["POST"], "mcp")  # type: ignore[arg-type]
    app.mount("/docs", StaticFiles(directory=_DOCS))
    app.mount(console_files.PATH, console_files.Assets())
    return app


def _logged_as(path: str, handler: Handler) -> Handler:
    async def handle(request: Request) -> Response:
        request.scope[LOGGED]["route"] = path
        return await handler(request)

    return handle


async def _raise_again(request: Request, error: Exception) -> Response:
    raise error


async def _description(request: Request) -> Response:
    return JSONResponse(openapi())


async def _docs(request: Request) -> Response:
    return FileResponse(_DOCS / "index.html", headers={"content-security-policy": _DOCS_POLICY})
