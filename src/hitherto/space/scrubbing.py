"""Carrying out an erasure once it is committed. Any process can, from any point, and again.

Until `clear_text` is done the index stays behind the ledger, and until `clear_traces` is done it
says so. Either way, no read or write gets past `Store.catch_up`.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from hitherto.audit.erasure.mentions import Mentions
from hitherto.exporters.pages.folders import all_files, derived_paths, strangers
from hitherto.exporters.pages.places import place_new_entries
from hitherto.index.encoding import EACH, each
from hitherto.index.view import View
from hitherto.record.commits import Fields
from hitherto.record.framing import format_time
from hitherto.record.receipts import keep_receipts
from hitherto.space.logged_reads import clear_read_log

if TYPE_CHECKING:
    from hitherto.space.store import Store

# A shorter text could be in a person's own file by chance.
_TELLING_LENGTH = 20


def clear_text(store: "Store", view: View, unfinished: list[int]) -> None:
    """`view` is the head, from before the index forgets what is erased."""
    keep_receipts(store.archive, view.space["uuid"], receipts(view))
    erasures = view.documents("erasure")
    _remove_peoples_files(store, view, [fields for _, _, fields in erasures])
    clear_read_log(store, view, unfinished)
    # Torn tails go too, unless they are newer than an erasure that was finished long ago.
    if unfinished or erasures[-1][1] == view.known:
        store.ledger.redact(unfinished)
    store.archive.update_replica(store.space_id)


def clear_traces(store: "Store") -> None:
    """Deleted rows linger in SQLite's free pages and log, and in what was made from the index."""
    for parent, _, _ in os.walk(store.folder / "facts", topdown=False):
        # Named after a subject. A crash can leave one empty.
        with suppress(OSError):
            os.rmdir(parent)  # noqa: PTH106
    store.graph.discard()
    store.index.compact()
    if (store.index.folder / "search.sqlite").exists():
        store.searcher.purge()


def receipts(view: View) -> Iterator[Fields]:
    """Each erasure, with the hashes by which an earlier copy knows that it has the same entries."""
    commits = view.rows("SELECT last_entry, number, hash FROM commits ORDER BY number")
    for _, since, fields in view.documents("erasure"):
        hashes, ahead = {}, iter(commits)
        last = 0
        for entry in fields["entries"]:
            while last < entry:
                last, number, digest = next(ahead)
            hashes[str(number)] = digest[:16]
        time = format_time(view.commit(since).time)
        yield fields | {"commit": since, "time": time, "hashes": hashes}


def _remove_peoples_files(store: "Store", view: View, erasures: list[Fields]) -> None:
    """Edits and files of their own, not yet synced, among the pages."""
    named = each(entry for fields in erasures for entry in fields.get("named", ()))
    names = Mentions(view.column(f"SELECT name FROM names WHERE entry IN {EACH}", named))
    files = store.pages.files
    place_new_entries(view)
    # Once edited or cut short, such a page could no longer be told from a person's own file.
    for path in filter(files.is_touched, derived_paths(view)):
        files.remove(path)
    own = set(strangers(files, view))
    texts = _erased_texts(view.db, erasures) if own else []
    for path in all_files(files) if names.keys else own:
        if path in own or files.is_touched(path):
            text = (files.read(path) or b"").decode(errors="ignore").replace("\r\n", "\n")
            if names.found_in([path, text]) or (path in own and any(t in text for t in texts)):
                files.remove(path)


def _erased_texts(db: sqlite3.Connection, erasures: list[Fields]) -> list[str]:
    whole = each(
        entry
        for fields in erasures
        for entry in fields["entries"]
        if str(entry) not in fields.get("trims", ())
    )
    sql = f"SELECT text FROM {{}} WHERE entry IN {EACH} AND length(text) >= {_TELLING_LENGTH}"
    tables = ("messages", "notes", "quotes")
    return [text for table in tables for (text,) in db.execute(sql.format(table), (whole,))]
