"""Whether each claim is filed under what it names, and each quote is in its message."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from hitherto.audit.verification.chain import MALFORMED
from hitherto.audit.verification.facts import Mismatch
from hitherto.index.encoding import EACH, each, load
from hitherto.index.entities import made_id
from hitherto.index.view import View
from hitherto.record.commits import Fields
from hitherto.timeline.bounds import FOREVER
from hitherto.timeline.names import name_key
from hitherto.timeline.values import read_value

_BATCH = 5000
_CLAIMS = f"""
    SELECT c.entry, c.subject, c.object, c.entities, c.fields, p.text, v.type, v.key
    FROM claims c LEFT JOIN terms p ON p.entry = c.predicate LEFT JOIN terms v ON v.entry = c.object
    WHERE c.until = {FOREVER}"""
_MISQUOTED = """
    SELECT q.entry FROM quotes q
    LEFT JOIN claims c ON c.entry = q.owner LEFT JOIN notes n ON n.entry = q.owner
    LEFT JOIN messages m ON m.entry = coalesce(c.origin, n.message)
    WHERE m.text IS NULL OR q.text = '' OR NOT instr(CAST(m.text AS BLOB), CAST(q.text AS BLOB))"""


def misquotes(view: View) -> Iterator[Mismatch]:
    for (entry,) in view.db.execute(_MISQUOTED):
        yield Mismatch(entry, "this quote is not in its message")


def misfiled_claims(view: View) -> Iterator[Mismatch]:
    filing, rows = _Filing(view), view.db.execute(_CLAIMS)
    while batch := rows.fetchmany(_BATCH):
        filing.load_names(batch)
        for row in batch:
            try:
                part = filing.misfit(*row[1:])
            except MALFORMED:
                part = "fields"
            if part:
                yield Mismatch(
                    row[0], f"this claim is filed under a timeline that its {part} denies"
                )


class _Filing:
    def __init__(self, view: View) -> None:
        self.view = view
        self.canonical = cache(view.ontology.canonical)
        self.labels: dict[int, set[str]] = {}

    def load_names(self, rows: list[Any]) -> None:
        """Every name and id of the entities at the claims' ends, and of those merged into them."""
        view = self.view
        ends = {end for row in rows for end in row[1:3]}
        ends.update([other for other in view.merges if view.root(other) in ends])
        self.labels = defaultdict(set)
        sql = f"SELECT entity, key, caller_id FROM names WHERE entity IN {EACH}"
        for entity, key, caller_id in view.rows(sql, each(ends)):
            self.labels[view.root(entity)].update((key, caller_id or key))

    def misfit(
        self,
        subject: int,
        object_: int,
        moved: str | None,
        text: str,
        predicate: str,
        value_type: str | None,
        value_key: str | None,
    ) -> str | None:
        fields = load(text)
        entities = load(moved) if moved else fields["entities"]
        name, swapped = self.canonical(fields["predicate"])
        if name != predicate:
            return "predicate"
        if value_type:
            value = read_value(fields["object"], value_type, fields.get("zone", "UTC"))
            if value.key != value_key:
                return "object"
        else:
            subject, object_ = (object_, subject) if swapped else (subject, object_)
            if not self._names(fields, "object", entities[1], object_):
                return "object"
        return None if self._names(fields, "subject", entities[0], subject) else "subject"

    def _names(self, fields: Fields, end: str, entity: int, filed: int) -> bool:
        view, said, labels = self.view, fields[end], self.labels[filed]
        if view.root(entity) != filed:
            return False
        # An ending or an edit takes its names from its fact, and an unmerge can part them from it.
        if "anchor" in fields or name_key(said) in labels:
            return True
        ids = {said, fields.get(f"{end}_id")}
        return bool(ids & labels or ids & {made_id(view, one) for one in view.members(filed)})
