"""The command line. `catalogue` lists the commands, and says how to add one."""


def main() -> None:
    """The `hitherto` program."""
    from hitherto.cli.app import run_process

    run_process()
