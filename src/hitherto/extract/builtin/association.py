"""The last resort for a clause that no frame fits: a telling word near a name of the right sort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from hitherto.extract.builtin.clauses import Clause
from hitherto.extract.builtin.lexicon import is_a, sections
from hitherto.extract.builtin.meaning import team
from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.phrases import word_at
from hitherto.extract.builtin.pronouns import Subject
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.slots import FILLERS
from hitherto.extract.builtin.sorts import Site, sorts
from hitherto.extract.builtin.tense import times_of
from hitherto.extract.builtin.verbs import VerbGroup
from hitherto.timeline.names import name_key

_OF_THINGS = ("deploys_to", "uses", "depends_on", "led_by")


@dataclass(frozen=True)
class Association:
    predicate: str
    effect: str
    slot: str
    after: str


@cache
def _by_cue() -> dict[str, list[Association]]:
    found: dict[str, list[Association]] = {}
    for heading, line in sections("associations"):
        for cue in line.split():
            found.setdefault(cue.replace("_", " "), []).append(Association(*heading.split()))
    return found


def associated(
    scene: Scene, clause: Clause, subject: Subject, group: VerbGroup, sentence: Sequence[Clause]
) -> list[Finding]:
    cued = list(_cued(clause.said))
    if not cued or group.modal or group.tense == "future" or group.phase == "intending":
        return []
    if clause.has("negation") or any(each.has("tentative") for each in sentence):
        return []
    if _is_only_spoken_of(clause, subject):
        return []
    times = times_of(scene, clause, ahead=False)
    for rule in cued:
        whose = _whose(scene, clause, subject, rule)
        value = whose and _value(Site(scene, clause.core, whose, rule.predicate), rule)
        if not whose or not value or scene.clock.is_ahead(times.start):
            continue
        finding = Finding(whose, rule.predicate, value)
        if rule.effect == "end":
            return [replace(finding, kind="ended", valid_to=times.start)]
        if rule.effect == "return" or not (clause.has("former") or times.until):
            also = any(each.has("alongside") for each in sentence)
            return [replace(finding, valid_from=times.since, ongoing=True, alongside=also)]
    return []


def _is_only_spoken_of(clause: Clause, subject: Subject) -> bool:
    """`I'm against moving to Azure` and `the slide has Tern on Azure` do not say that it is so."""
    core = clause.core
    weighed = any(
        before.among("preposition")
        and before.word not in ("after", "since")
        and token.form == "ing"
        for before, token in pairwise(core)
    )
    return weighed or any(is_a(token.word, "wording") for token in core[: subject.end + 1])


def _cued(words: Sequence[str]) -> Iterator[Association]:
    for at in range(len(words)):
        for length in (1, 2, 3):
            yield from _by_cue().get(" ".join(words[at : at + length]), ())


def _whose(scene: Scene, clause: Clause, subject: Subject, rule: Association) -> str | None:
    if rule.predicate in _OF_THINGS:
        return _project(scene, clause, subject, rule)
    named = [name for name in subject.names if scene.is_person(name)]
    if named and named[0] != scene.speaker and rule.predicate != "married_to":
        return named[0] if rule.slot == "known" else None
    if rule.predicate in ("has_pet", "married_to", "owns"):
        return scene.speaker
    others = clause.has("person") or clause.has("someone_else") or "'s" in clause.said
    others = others and not (rule.slot == "known" and "me" in clause.said)
    stranger = subject.names and not named and rule.slot != "known"
    return None if others or stranger else scene.speaker


def _project(scene: Scene, clause: Clause, subject: Subject, rule: Association) -> str | None:
    names = [token.text for token in clause.core if token.name]
    projects = [n for n in names if not sorts(scene, n) - {"project"} and n not in ("I", "PR")]
    known = [name for name in projects if scene.beliefs.values(name, rule.predicate)]
    if len(known) == 1 or (len(projects) == 1 and rule.slot != "known"):
        return (known or projects)[0]
    ours = subject.kind == "we" or rule.slot == "known"
    return team(scene, clause, rule.predicate) if ours and not projects else None


def _value(site: Site, rule: Association) -> str | None:
    tokens, values = site.tokens, set()
    for at in range(len(tokens)):
        if rule.after == "*" or word_at(tokens, at - 1) in rule.after.split("|"):
            if tokens[at].word in ("it", "there", "them", "him"):
                continue
            if found := FILLERS[rule.slot](site, at):
                values.add(found.text)
    held = {each.key[2] for each in site.scene.beliefs.current(site.subject, site.predicate)}
    fits = [value for value in values if (name_key(value) in held) == (rule.effect == "end")]
    return fits[0] if len(fits) == 1 else None
