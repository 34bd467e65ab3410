"""`mcp`: tools for an agent, on standard input and output."""

from typing import Annotated, Literal

from typer import Option

from hitherto.cli.call import Call
from hitherto.cli.options import Extractor, flag, text


def mcp(
    call: Call,
    profile: Annotated[
        Literal["default", "reference"],
        Option(help="reference gives the nine tools of the MCP reference memory server."),
    ] = "default",
    read_space: Annotated[
        list[str] | None, text("ID", "A further space that the model may read. Repeatable.")
    ] = None,
    read_only: Annotated[bool, flag("--read-only", "Offer no tool that writes.")] = False,
    extractor: Extractor = None,
) -> None:
    """An MCP client starts this command. The model can write only to --space."""
    from hitherto.api.mcp.stdio import LocalCaller, serve_stdio

    call.settings |= {"extractor": extractor, "embed_in_background": True}
    serve_stdio(LocalCaller(call.db, call.space_id, read_space or (), read_only), profile)
