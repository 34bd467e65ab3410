"""What lasts for a whole test run. Not `atexit`, which parallel workers leave without running."""

from contextlib import ExitStack

UNTIL_THE_END = ExitStack()
