"""`Space.export`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import get_args

from hitherto.errors import InvalidInput
from hitherto.space.arguments import checking
from hitherto.space.base import SpaceBase, expected_failures, operation
from hitherto.space.reading import Reading, When, check_choice, format_period
from hitherto.timeline.bounds import FOREVER
from hitherto.timeline.reports import Export, ExportFormat

Write = Callable[[str, Iterable[str]], object]


class Exporting(SpaceBase):
    @operation("reader")
    def export(
        self,
        format: ExportFormat = "jsonl",
        *,
        as_of: When = None,
        known_at: When = None,
        speaker: str | None = None,
    ) -> Export:
        """The facts of all time, or of `as_of`, as files. mermaid and mcp-memory default to now.

        With `speaker`, jsonl has all that is held from or about that person, and the other
        formats have the facts among it.
        """
        files: dict[str, str] = {}

        def keep(name: str, pieces: Iterable[str]) -> None:
            files[name] = "".join(pieces)

        export = self.stream_export(keep, format, as_of=as_of, known_at=known_at, speaker=speaker)
        return export.model_copy(update={"files": files})

    @checking
    def stream_export(
        self,
        write: Write,
        format: ExportFormat = "jsonl",
        *,
        as_of: When = None,
        known_at: When = None,
        speaker: str | None = None,
    ) -> Export:
        """As `export`, but `write(name, pieces)` takes each file as it is made. None is kept."""
        from hitherto.exporters.formats import OF_ONE_MOMENT

        check_choice("format", format, *get_args(ExportFormat))
        if speaker is not None and not str(speaker).strip():
            raise InvalidInput("speaker: must not be empty")
        asked = "all" if as_of is None and format not in OF_ONE_MOMENT else as_of

        def run() -> Export:
            with self._read(asked, known_at) as reading:
                for name, pieces in _files(reading, format, speaker):
                    write(name, pieces)
                period = format_period(reading.asked)
                return Export(format=format, files={}, commit=reading.view.known, as_of=period)

        given = {"format": format, "as_of": as_of, "known_at": known_at, "speaker": speaker}
        stated = {name: value for name, value in given.items() if value is not None}
        with expected_failures(), self._store() as store:
            return self._logged("export", stated, partial(store.repairing, run))


def _files(
    reading: Reading, format: ExportFormat, speaker: str | None
) -> Iterator[tuple[str, Iterable[str]]]:
    from hitherto.audit.personal_data import PersonalData
    from hitherto.exporters.formats import FORMATS
    from hitherto.exporters.jsonl import json_line
    from hitherto.exporters.rows import Selection

    if format == "mcp-memory" and (speaker is not None or reading.asked.last >= FOREVER):
        raise InvalidInput(
            "mcp-memory holds a whole space at one moment: no speaker, no open as_of"
        )
    selection = Selection(reading.view, reading.asked, reading.graph.facts(reading.lens))
    if speaker is not None:
        person = PersonalData(reading.head, reading.view, str(speaker))
        if format == "jsonl":
            yield "person.jsonl", map(json_line, person.rows(selection))
            return
        selection = person.narrowed(selection)
    yield from ((name, text(selection)) for name, text in FORMATS[format].items())
