"""Progress on stderr: a bar in a terminal, a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hitherto.cli.output import tell

# Called with a stage, how many are done, and of how many if that is known.
Report = Callable[[str, int, int | None], None]

SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def progress_bar() -> Iterator[Report]:
    """Nothing of it is left in a terminal, and quick work logs nothing."""
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    tasks: dict[str, TaskID] = {}
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:

        def report(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                for finished in tasks.values():
                    bar.update(finished, visible=False)
                tasks[stage] = bar.add_task(stage.capitalize(), total=total)
            bar.update(tasks[stage], completed=done, total=total)

        yield report


def _lines() -> Report:
    last = time.monotonic()

    def report(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= SECONDS_BETWEEN_LINES:
            last = now
            tell(f"{stage.capitalize()}: {done:,}" + (f" of {total:,}" if total else ""))

    return report
