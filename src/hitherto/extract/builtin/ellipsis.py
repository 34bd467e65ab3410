"""Clauses that leave out the verb of the clause before: `then Bergen until 2022`, `now Brio`."""

from dataclasses import replace

from hitherto.extract.builtin.clauses import Clause
from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.slots import filler_for
from hitherto.extract.builtin.sorts import Site
from hitherto.extract.builtin.tense import times_of


def gapped(scene: Scene, clause: Clause) -> list[Finding]:
    lately = [
        each
        for each in scene.found[-2:]
        if each.kind != "never" and each.span[1] + 2 >= scene.span[0]
    ]
    if not clause.core or not (clause.times or clause.has("now") or clause.has("since")):
        return []
    for before in lately:
        if scene.ontology.predicate(before.predicate).single and (
            value := _lone_value(scene, clause, before)
        ):
            return _following(scene, clause, before, value)
    return []


def _lone_value(scene: Scene, clause: Clause, before: Finding) -> str | None:
    tokens = [token for token in clause.core if not token.among("gap_filler")]
    fill = filler_for(before.predicate)
    found = fill(Site(scene, tokens, before.subject, before.predicate), 0) if fill else None
    if not found or found.end < len(tokens):
        return None
    return found.text if found.fit or tokens[0].name else None


def _following(scene: Scene, clause: Clause, before: Finding, value: str) -> list[Finding]:
    times = times_of(scene, clause, ahead=False)
    start = times.start or before.valid_to
    end = times.until or (times.duration and start and scene.clock.after(start, times.duration))
    if not start and not clause.has("now"):
        return []
    planned = scene.clock.is_ahead(start)
    ongoing = not planned and not scene.clock.is_behind(end or None)
    new = Finding(before.subject, before.predicate, value, valid_from=start, valid_to=end or None)
    return [replace(new, ongoing=ongoing, planned=planned)]
