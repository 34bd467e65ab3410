"""Which claims of a clause are believed, given the doubt that stands when it is read."""

from collections.abc import Sequence

from hitherto.extract.builtin.clauses import Clause, has_verb
from hitherto.extract.builtin.lexicon import occurs
from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.scene import Doubt, Scene
from hitherto.extract.builtin.tokens import said


def believed(
    scene: Scene, clause: Clause, later: Sequence[Clause], found: list[Finding]
) -> list[Finding]:
    """The claims of a clause that outlast the doubt that the words before it have raised."""
    if not scene.doubt or not found:
        return found
    if scene.doubt == Doubt.SLIGHT and not (clause.core and _is_bare(scene, clause, later)):
        return found
    if scene.doubt < Doubt.FRAMED and any(_is_news(scene, clause, each) for each in found):
        return found
    scene.withheld = True
    scene.doubt = max(scene.doubt, Doubt.UNCLEAR)
    return []


def _is_bare(scene: Scene, clause: Clause, later: Sequence[Clause]) -> bool:
    """`I work at Brio`, with nothing that ties it to the talk around it."""
    core = clause.core
    textbook = core[0].word == "i" or (core[0].name and "about_a_text" in scene.cues)
    if not textbook or not has_verb(core) or clause.link not in ("", ",", "and", ":", "where"):
        return False
    put_to_use = any(each.link in ("so", "if") or each.question for each in later)
    changes = "back" in clause.said or any(
        token.form in ("past", "ing") and not token.among("participle") for token in core[:4]
    )
    return len(core) == len(clause.tokens) and not (put_to_use or changes)


def _is_news(scene: Scene, clause: Clause, finding: Finding) -> bool:
    if not scene.beliefs.values(finding.subject, finding.predicate):
        return False
    changes = clause.times or clause.has("now") or any(t.form == "past" for t in clause.core)
    return finding.kind != "holds" or bool(changes) or "again" in clause.said


def is_a_quip(scene: Scene, clause: Clause, before: Sequence[Clause]) -> bool:
    """`Fixed a tap, so I'm a plumber now`: a state that is drawn from no real change."""
    spoken = clause.said
    lead = [*(before[-1].said[-2:] if before and not clause.link else [clause.link]), *spoken[:2]]
    draws = (clause.link == "so" and clause.has("now")) or occurs("drawing", lead)
    if not (draws and before and said(clause.core[:1]) == ["i"]) or scene.found:
        return False
    return not any(each.has("upheaval") for each in before)
