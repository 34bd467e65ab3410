"""The entities and values that a question names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hitherto.index.encoding import EACH, each
from hitherto.index.entities import describe, made_id, with_id, with_name
from hitherto.index.view import View
from hitherto.recall.ask.words import WORD, is_content
from hitherto.timeline.names import name_key

_LONGEST_NAME_TOKENS = 48
# What makes a word part of a longer one: `auth` in `auth-service`, `C` in `C++`.
_GLUED_BEFORE = re.compile(r"\w[-./@]$")
_GLUED_AFTER = re.compile(r"[-./@]\w|[+#]")
_CAPITALISED = re.compile(r"[^\W\d_a-z][\w-]*(?: [^\W\d_a-z][\w-]*)*")


class Mention(NamedTuple):
    start: int
    end: int
    # What to call each entity that it may mean, or the value.
    entities: tuple[str, ...]
    is_value: bool = False

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def find_mentions(view: View, question: str) -> list[Mention]:
    """Known names, ids and text values, in order. Of two that overlap, the longer is taken."""
    spans = {span: question[slice(*span)] for span in _spans(question)}
    keys = {span: name_key(said) for span, said in spans.items()}
    sql = f"SELECT key FROM names WHERE key IN {EACH} AND since <= ?"
    names = set(view.column(sql, each(set(keys.values())), view.known))
    sql = f"SELECT caller_id FROM names WHERE caller_id IN {EACH} AND since <= ?"
    ids = set(view.column(sql, each(set(spans.values())), view.known))
    sql = f"SELECT key FROM terms WHERE key IN {EACH} AND since <= ?"
    values = set(view.column(sql, each({f"text:{key}" for key in keys.values()}), view.known))
    taken: list[Mention] = []
    for span in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        said, key = spans[span], keys[span]
        is_id = said in ids or said.startswith("ent_")
        if not (is_id or key in names or f"text:{key}" in values):
            continue
        if not any(mention.overlaps(*span) for mention in taken):
            found = with_name(view, said) or with_id(view, said)
            if found or not is_id:
                taken.append(Mention(*span, labels(view, found) or (said,), not found))
    return sorted(taken)


def partial_mentions(view: View, question: str, taken: list[Mention]) -> Iterator[Mention]:
    """Capitalised words that begin or end a known name: "Ana" for "Ana Costa"."""
    for run in _CAPITALISED.finditer(question):
        start, (first, _, rest) = run.start(), run[0].partition(" ")
        if not is_content(first.casefold()):
            start += len(first) + 1
            if not rest:
                continue
        if any(mention.overlaps(start, run.end()) for mention in taken):
            continue
        found = view.column(
            "SELECT entity FROM names WHERE since <= ?1 AND (substr(key, 1, length(?2) + 1) = "
            "?2 || ' ' OR substr(key, -length(?2) - 1) = ' ' || ?2) LIMIT 20",
            view.known,
            name_key(question[start : run.end()]),
        )
        if found:
            yield Mention(start, run.end(), labels(view, found))


def labels(view: View, entities: list[int]) -> tuple[str, ...]:
    """For each entity, what means it and no other: its name if that does, or else an id."""
    roots = sorted({view.root(entity) for entity in entities})
    named = describe(view, roots)

    def means(label: str) -> set[int]:
        return {view.root(one) for one in with_id(view, label) or with_name(view, label)}

    return tuple(
        next(
            (label for label in (named[root].name, named[root].id) if means(label) == {root}),
            made_id(view, root),
        )
        for root in roots
    )


def _spans(question: str) -> Iterator[tuple[int, int]]:
    tokens = [match.span() for match in WORD.finditer(question)]
    ends = [end for _, end in tokens]
    for first, (start, _) in enumerate(tokens):
        if not _GLUED_BEFORE.search(question, max(0, start - 2), start):
            for end in ends[first : first + _LONGEST_NAME_TOKENS]:
                if not _GLUED_AFTER.match(question, end):
                    yield start, end
