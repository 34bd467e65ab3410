"""What lasts for a whole test run. A parallel worker may be killed before its `atexit` runs."""

from contextlib import ExitStack

UNTIL_THE_END = ExitStack()
