"""The shape of a clause that states no fact: a label, an order, a fragment or a whole clause."""

from collections.abc import Sequence

from hitherto.extract.builtin.clauses import Clause, has_verb
from hitherto.extract.builtin.phrases import word_at
from hitherto.extract.builtin.plain import is_plain
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.tokens import Token


def is_finite(clause: Clause) -> bool:
    core = clause.core
    if clause.question or has_verb(core) or (core and core[-1].form == "past"):
        return True
    return any(t.word.endswith("ed") and len(t.word) > 4 for t in core)


def verb_of_order(clause: Clause) -> str | None:
    """The verb of `count these` or `can you count these`."""
    core = clause.core
    if word_at(core, 0) in ("can", "could", "would", "will") and word_at(core, 1) == "you":
        return word_at(core, 2) or None
    if clause.link not in ("", ",") or len(core) < 2 or core[0].among("function"):
        return None
    first, second = core[:2]
    inflected = first.form not in ("", "base") or first.word.endswith(("ed", "ing", "s"))
    takes_object = second.word in ("the", "a", "an", "this", "these", "me", "my", "it")
    return first.word if takes_object and not inflected and first.word.isalpha() else None


def is_label(scene: Scene, clause: Clause, later: Sequence[Clause]) -> bool:
    """It ends in a colon, or is a line with no full stop."""
    if later:
        return later[0].link == ":" and not later[0].said[0][0].isdigit()
    after = scene.text[clause.tokens[-1].end :][:3].lstrip(" ")
    return after[:1] == ":" or (after[:1] == "\n" and _is_heading(clause.core))


def _is_heading(tokens: Sequence[Token]) -> bool:
    speaks = any(t.among("subject") or t.among("auxiliary") or t.form == "s" for t in tokens[:-1])
    return len(tokens) > 1 and not speaks and not (tokens[0].form and is_plain(tokens))
