"""What is kept of an entry that loses only some of its fields."""

import re

from hitherto.audit.erasure.plan import Plan
from hitherto.index.encoding import load
from hitherto.index.view import View
from hitherto.record.commits import Fields
from hitherto.timeline.bounds import format_moment

_COLUMNS = {
    "messages": "conversation, id, speaker, speaker_id, role, at, text, metadata, "
    "NOT wanted AS store_only",
    "records": "source, id, at, data, metadata",
    "purposes": "reason, on_behalf_of",
}
_REQUIRED = ("text", "at", "data")


def apply_trims(view: View, plan: Plan) -> None:
    for entry, names in sorted(plan.trims.items()):
        whole = None if entry in plan.gone else plan.remainders.get(entry) or _fields(view, entry)
        if whole is None:
            del plan.trims[entry]
        elif not (kept := _without(view, entry, whole, names)):
            plan.gone.add(entry)
        elif kept != whole:
            plan.remainders[entry] = kept


def _fields(view: View, entry: int) -> Fields | None:
    """The entry as the ledger has it."""
    if text := view.scalar("SELECT fields FROM claims WHERE entry = ?", entry):
        return dict(load(text))
    for table, columns in _COLUMNS.items():
        found = view.db.execute(f"SELECT {columns} FROM {table} WHERE entry = ?", (entry,))
        if row := found.fetchone():
            cells = zip((column[0] for column in found.description), row, strict=True)
            return {name: _field(name, cell) for name, cell in cells if cell or name in _REQUIRED}
    return None


def _field(name: str, cell: str | int) -> object:
    if name in ("data", "metadata"):
        return load(str(cell))
    if name == "at":
        return format_moment(int(cell))
    return True if name == "store_only" else cell


def _without(view: View, entry: int, fields: Fields, names: set[str]) -> Fields:
    kept = {name: value for name, value in fields.items() if name not in names}
    if "data" in fields:
        # Blanked in place, so that a receipt's positions mean the same in an earlier copy.
        kept["data"] = dict(
            (f"erased-{place}", None) if f"data.{place}" in names else item
            for place, item in enumerate(fields["data"].items())
        )
    if "conversation" in fields:
        kept.setdefault("id", f"erased-{entry}")
        if "conversation" in names and re.fullmatch(r"erased-\d+", fields["conversation"]):
            kept["conversation"] = fields["conversation"]
        elif "conversation" in names:
            sql = "SELECT min(entry) FROM messages WHERE conversation = ?"
            kept["conversation"] = f"erased-{view.scalar(sql, fields['conversation'])}"
    return kept
