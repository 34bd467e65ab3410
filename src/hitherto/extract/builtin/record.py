"""Add a clause's claims to its message's, so that they agree with each other."""

from collections.abc import Sequence
from dataclasses import replace

from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.scene import Scene

_LONGEST_NAME = 200
# How many of a message's earlier claims a new one is compared with.
_NEARBY = 20


def record(scene: Scene, findings: Sequence[Finding]) -> None:
    for finding in findings:
        if _is_sound(scene, finding):
            finding = replace(finding, at=scene.clock.moment, span=scene.span)
            _add(scene, _as_history(scene, finding))


def withdraw(scene: Scene, findings: Sequence[Finding]) -> None:
    """Drop claims of this message, as if they had not been made."""
    for finding in findings:
        scene.found.remove(finding)
        scene.beliefs.note(replace(finding, kind="never"))


def _is_sound(scene: Scene, finding: Finding) -> bool:
    subject, _, value = finding.key
    return (
        subject != value
        and 0 < len(value) <= _LONGEST_NAME
        and 0 < len(subject) <= _LONGEST_NAME
        and "\0" not in value + subject
        and scene.clock.in_order(finding.valid_from, finding.valid_to)
    )


def _as_history(scene: Scene, finding: Finding) -> Finding:
    """`I moved to Rome in 2010` is no word on today, if I am known to have moved on since."""
    if not scene.ontology.predicate(finding.predicate).single or finding.alongside:
        return finding
    overtaken = any(
        rival.key != finding.key and not scene.clock.in_order(rival.valid_from, finding.valid_from)
        for rival in scene.beliefs.current(finding.subject, finding.predicate)
    )
    return replace(finding, ongoing=False) if overtaken else finding


def _add(scene: Scene, finding: Finding) -> None:
    """Claims of one message are said at one moment, so the reconciler cannot order them."""
    nearby = scene.found[-_NEARBY:]
    del scene.found[-_NEARBY:]
    scene.beliefs.note(finding)
    single = scene.ontology.predicate(finding.predicate).single
    is_new = True
    for each in nearby:
        if each.key == finding.key and each.kind == "holds":
            if finding.kind == "never":
                is_new = False
                continue
            if finding.kind == "ended" and not finding.planned:
                each = replace(each, ongoing=False)
            is_new = is_new and replace(each, span=finding.span) != finding
        elif single and each.key[:2] == finding.key[:2] and each.is_open and finding.is_open:
            each = _superseded(each, finding)
        scene.found.append(each)
    if is_new:
        scene.found.append(finding)


def _superseded(first: Finding, second: Finding) -> Finding:
    if first.alongside or second.alongside:
        return first
    return replace(first, ongoing=False) if first.valid_from else first
