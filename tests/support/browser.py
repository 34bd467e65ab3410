"""Chromium and a running `hitherto demo`, for the console's tests, benchmark and screenshots."""

import json
import os
import select
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode

_PATIENCE = 90
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# A read shows as loading from the moment that it is needed. The calm frames let the canvas draw.
_UNTIL_CALM = """async () => {
    const deadline = performance.now() + 30000;
    for (let calm = 0; calm < 2; calm++) {
        if (performance.now() > deadline) throw new Error('The page is still loading.');
        if (document.querySelector('.loading, [aria-busy=true]')) calm = -1;
        await new Promise(requestAnimationFrame);
    }
}"""


def find_chromium():
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if (path := find_chromium()) is None:
        raise RuntimeError("Install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


@contextmanager
def running_demo(*arguments, **env):
    """Gives what it announces: `url`, `link` and `admin_key`."""
    own = {k: v for k, v in os.environ.items() if not k.startswith(("HITHERTO_", "OPENAI_"))}
    own |= {"HITHERTO_EMBEDDER": "none", "HITHERTO_OFFLINE": "1"} | env
    command = [sys.executable, "-m", "hitherto", "demo", "--json", *arguments]
    with subprocess.Popen(command, env=own, stdout=subprocess.PIPE) as process:
        try:
            if not select.select([process.stdout], [], [], _PATIENCE)[0]:
                raise RuntimeError("The demo did not start.")
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()


def view_url(server_url, view, space, **params):
    return f"{server_url}/#/{view}?{urlencode({'space': space, **params}, doseq=True)}"


def store_key(context, key):
    """Sign in every page of a browser context, as "Stay signed in" would."""
    store = f"localStorage.setItem('hitherto.key', {json.dumps(key)})"
    context.add_init_script(f"if (location.host) {store}")


def wait_until_loaded(page):
    page.locator("main").wait_for()
    page.evaluate(_UNTIL_CALM)
