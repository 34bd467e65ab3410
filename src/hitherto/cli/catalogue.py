"""Every command, in the panels of `hitherto --help`. Only the one that is run gets imported.

To add a command, give it a line here, a row in `docs/cli.md`, and a function in a module of this
package. Its first parameter is a `Call`, which stands for `--data`, `--space` and `--json`; the
others are Typer's, or come from `options`. Its docstring, if any, follows the summary in its help.

    def verify(call: Call, deep: Annotated[bool, Option("--deep", help="...")] = False) -> int:
        report = call.space.verify(deep=deep)
        call.show(report, lambda: say("Sound." if report.ok else "Damaged."))
        return 0 if report.ok else 1  # None is 0 too. Let a HithertoError rise.

A name of two words, such as `keys create`, is a subcommand.
"""

# Panel -> name -> (module:function, summary of at most 60 characters).
PANELS: dict[str, dict[str, tuple[str, str]]] = {
    "Remember": {},
    "Ask": {
        "facts": ("reads:facts", "List the facts that hold now, or at another time."),
    },
    "Correct": {},
    "Browse": {},
    "Look after the record": {},
    "Serve": {},
}

COMMANDS = {name: entry for panel in PANELS.values() for name, entry in panel.items()}
