"""Time the console's first draw and its slider, in Chromium, on a table of facts.

    python benchmarks/console.py PATH/yago11k.csv

YAGO11k is by Dasgupta, Ray and Talukdar (2018), from YAGO3 (CC BY).
"""

import argparse
import os
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from hitherto import Hitherto
from tests.support import browser as support
from tests.support.server import Server

TARGET_MS = 2000
# From the start of navigation to the end of the first frame in which Cytoscape has drawn edges.
FIRST_DRAW = """window.firstDraw = new Promise((done, fail) => {
    setTimeout(() => fail(new Error('Nothing was drawn in a minute.')), 60000);
    const watcher = new MutationObserver(() => {
        const cy = document.querySelector('.canvas')?._cyreg?.cy;
        if (!cy) return;
        watcher.disconnect();
        cy.on('render', () => cy.edges().length && setTimeout(() => done(performance.now())));
    });
    watcher.observe(document, {childList: true, subtree: true});
})"""
# One stop on every frame, there and back, which is faster than a hand drags.
SWEEP = """async () => {
    const slider = document.querySelector('input[type=range]');
    const stops = [...Array(Number(slider.max) + 1).keys()], frames = [];
    let before = await new Promise(requestAnimationFrame);
    for (const stop of [...stops.toReversed(), ...stops]) {
        slider.value = stop;
        slider.dispatchEvent(new Event('input', {bubbles: true}));
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - before);
        before = now;
    }
    return frames;
}"""


def open_graph(browser, server):
    """In a browser with an empty cache."""
    context = browser.new_context(viewport={"width": 1360, "height": 820})
    support.store_key(context, server.admin_key)
    context.add_init_script(FIRST_DRAW)
    page = context.new_page()
    session = context.new_cdp_session(page)
    session.send("Performance.enable")
    page.goto(support.view_url(server.url, "graph", "bench"))
    return page, session, page.evaluate("window.firstDraw")


def main_thread_ms(session):
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(one["value"] for one in metrics if one["name"] == "ThreadTime")


def measure(browser, server, runs):
    draws = []
    for run in range(runs):
        page, session, elapsed = open_graph(browser, server)
        draws.append(elapsed)
        if run < runs - 1:
            page.context.close()
    print(page.locator(".extent").inner_text())
    median = statistics.median(draws)
    print(f"First draw: {draws[0]:.0f} ms on a server just started; median of {runs}: {median:.0f}")

    started = main_thread_ms(session)
    frames = page.evaluate(SWEEP)
    each = (main_thread_ms(session) - started) / len(frames)
    cuts = statistics.quantiles(frames, n=20)
    print(f"Slider, {len(frames)} frames: median {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms")
    print(f"Main-thread CPU: {started:.0f} ms to open, {each:.1f} ms a frame")
    print(f"Load average: {os.getloadavg()[0]:.1f}")
    return max(draws[0], median) <= TARGET_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        server = Server(Path(folder))
        with Hitherto(server.data, extractor="none") as db:
            loaded = db.space("bench").ingest(given.table, skip_invalid=True)
        print(f"{loaded.fact_count:,} facts")
        with server, support.chromium() as browser:
            return 0 if measure(browser, server, given.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
