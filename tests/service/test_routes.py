import re
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from hitherto.service.routes import describe, space_routes
from hitherto.space.base import OPERATIONS

# These are relative to a space's folder, and tested to stay inside it.
INSIDE_THE_SPACE = {("page", "path"), ("sync", "paths"), ("edited_files", "paths")}


def test_files_and_callbacks_are_never_arguments():
    def export(
        space,
        format: str,
        out: str | Path | None = None,
        files: Sequence[str | PathLike[str]] = (),
        progress: Callable[[int], None] | None = None,
    ) -> str: ...

    assert list(describe(export, "POST", "/export", "admin").arguments) == ["format"]


def test_no_exposed_argument_looks_like_a_file():
    suspects = {
        (route.name, name)
        for route in space_routes().values()
        for name in route.arguments
        if re.search(r"(^|_)(paths?|files?|folder|dir|directory|out|output|in|url)$", name)
    }
    assert suspects <= INSIDE_THE_SPACE


def test_every_operation_has_a_route_with_help():
    assert space_routes().keys() == OPERATIONS.keys()
    assert [route.name for route in space_routes().values() if not route.help] == []
