"""`hitherto demo`: the example, a server and a signed-in browser."""

import sys
from contextlib import ExitStack
from typing import Annotated
from urllib.parse import urlencode

from hitherto.cli.call import Call
from hitherto.cli.options import flag, text
from hitherto.cli.output import print_json, say, tell

_KEY_LIFE = "1d"


def demo(
    call: Call,
    port: Annotated[int | None, text("PORT", "Default: any free port.")] = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the link.")] = False,
) -> None:
    """It works in a scratch folder that is deleted at the end, unless --data is given.

    The space is `demo` unless --space is given. One that holds anything is opened as it is.
    """
    from tempfile import TemporaryDirectory

    from hitherto.cli.demo.story import load_example

    with ExitStack() as running:
        if call.data is None:
            call.data = running.enter_context(TemporaryDirectory(prefix="hitherto-demo-"))
            running.callback(call.__exit__)
        call.space_id = call.named_space or "demo"
        call.settings |= {"embed_in_background": True, "log_level": "error"}
        if not call.space.log(limit=1):
            tell("Loading the example…")
            load_example(call.db.settings.data, call.space_id)
        _serve(call, port or 0, opens_browser=not no_browser)


def _serve(call: Call, port: int, opens_browser: bool) -> None:
    import threading
    import webbrowser

    from hitherto.api.server import serve
    from hitherto.service.gate import Gate

    def announce(url: str, admin_key: str | None) -> None:
        # The console trades this key for one of its own and revokes it, so the link works once.
        keys = Gate(call.db).keys
        handover = keys.create("demo link", "admin", [call.space_id], expires_at=_KEY_LIFE)
        link = f"{url}/#/graph?{urlencode({'space': call.space_id, 'handover': handover.key})}"
        if call.json:
            print_json({"url": url, "link": link, "admin_key": admin_key})
        else:
            say(f"The console is at {url}. This link signs in once:")
            print(link)
            if admin_key:
                print(f"Admin key, shown only this once: {admin_key}")
            tell("Press Ctrl-C to stop.")
        sys.stdout.flush()
        if opens_browser:
            # A text-mode browser would block, and the server has yet to start.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    serve(call.db, "127.0.0.1", port, announce)
