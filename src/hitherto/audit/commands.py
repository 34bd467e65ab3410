"""The shell commands that reports suggest."""

import shlex


def command(space_id: str, *words: str) -> str:
    """
    >>> command("org:a b", "end", "f3k9")
    "hitherto end f3k9 '--space=org:a b'"
    """
    return shlex.join(["hitherto", *words, f"--space={space_id}"])
