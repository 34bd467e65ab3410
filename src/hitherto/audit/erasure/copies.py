"""Where erased text may remain, because no erasure reaches it."""

import os
from collections.abc import Iterator
from pathlib import Path

from hitherto.audit.erasure.mentions import Mentions
from hitherto.index.database import INDEX_FOLDER
from hitherto.index.view import View
from hitherto.settings import Settings

_SCRUBBED = {
    *(INDEX_FOLDER, "ledger", "reads"),
    *("facts", "notes", "entities", "conversations", "MEMORY.md"),
}
_READ_BYTES = 1 << 24


def copy_warnings(folder: Path, settings: Settings) -> list[str]:
    found = [
        "Backups, exports and the files that were ingested keep their copies. "
        "A restore applies this erasure again; ingesting a file again does not."
    ]
    if repository := next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None):
        found.append(
            f"The git history in {repository}, and every clone of it, keeps what was committed."
        )
    if settings.database_url:
        found.append("PostgreSQL's log, dead rows and backups may keep the text for a time.")
    return found


def name_warnings(view: View, folder: Path, names: Mentions) -> list[str]:
    """For an entity: the places that hold its name and are not the memory's to change."""
    places = {
        "the space's id": view.space.get("id"),
        "the ontology": [fields["own"] for _, _, fields in view.documents("ontology")],
        "the actor of some commits": view.column("SELECT DISTINCT actor FROM commits"),
    }
    found = [place for place, texts in places.items() if names.found_in(texts)]
    for path in _other_files(folder):
        name = path.relative_to(folder).as_posix()
        with path.open("rb") as file:
            if names.found_in([name, file.read(_READ_BYTES).decode(errors="ignore")]):
                found.append(f"the file {name}")
    return [f"The name stays in {', '.join(found)}."] if found else []


def _other_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        if Path(parent) == folder:
            folders[:] = set(folders) - _SCRUBBED - {".git"}
            files = list(set(files) - _SCRUBBED - {"ontology.yaml"})
        yield from (path for name in sorted(files) if (path := Path(parent, name)).is_file())
