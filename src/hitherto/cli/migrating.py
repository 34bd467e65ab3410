"""The command that moves a deployment between folders and PostgreSQL."""

from typing import Annotated

from hitherto.cli.backups import Spaces, chosen_spaces, print_copies
from hitherto.cli.call import Call
from hitherto.cli.options import Either
from hitherto.cli.output import say, warn
from hitherto.timeline.wording import counted


def migrate(
    call: Call,
    to: Annotated[str, Either("Where to: postgres or folders.")],
    spaces: Spaces = None,
) -> int:
    """The two stores are the data folder and HITHERTO_DATABASE_URL. Stop every server first.

    It overwrites nothing, and a rerun goes on where it stopped.
    """
    from hitherto.service import migration

    done = migration.migrate(call.db, to, chosen_spaces(call, spaces))

    def for_people() -> None:
        print_copies(done.spaces)
        moved = counted(done.keys, "key"), counted(done.jobs, "job")
        say(f"In {to}: {counted(len(done.spaces), 'space')}. Copied {moved[0]} and {moved[1]}.")

    call.show(done, for_people)
    for space_id, cause in done.refused.items():
        warn(f"The space {space_id!r} was not moved. {cause}")
    for warning in done.warnings:
        warn(warning)
    return 1 if done.refused else 0
