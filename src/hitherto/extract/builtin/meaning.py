"""From a clause to claims: match its frames, then fill in who, what and when."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hitherto.extract.builtin.clauses import Clause
from hitherto.extract.builtin.frames import (
    Frame,
    FrameIndex,
    Match,
    best,
    match_frame,
    with_tails,
)
from hitherto.extract.builtin.lexicon import singular
from hitherto.extract.builtin.memory import TEAM, Finding
from hitherto.extract.builtin.phrases import word_at
from hitherto.extract.builtin.pronouns import Subject, owner_at
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.slots import Site
from hitherto.extract.builtin.tense import timed
from hitherto.extract.builtin.tokens import Token
from hitherto.extract.builtin.verbs import VerbGroup
from hitherto.timeline.names import name_key

_ROLES = ("object", "subject", "old", "new")


def from_verb(
    scene: Scene, clause: Clause, subject: Subject, group: VerbGroup, index: FrameIndex
) -> list[Finding]:
    """What the clause's main verb says."""
    matches: list[tuple[Match, Sequence[str]]] = []
    for tokens in group.readings():
        for frame in _frames_for(tokens, index):
            names = _subjects(scene, clause, subject, frame)
            if not _suits(frame, subject, group, tokens) or names is None:
                continue
            site = Site(
                scene,
                _with_times(clause, tokens, frame),
                names[0] if names else "",
                frame.predicate,
            )
            if match := match_frame(frame, site, 0):
                matches.append((with_tails(match, site, index), names))
    if not (chosen := best([match for match, _ in matches])):
        return []
    names = next(names for match, names in matches if match is chosen)
    return list(_findings(scene, clause, group, chosen, names))


def from_nouns(scene: Scene, clause: Clause, verb: VerbGroup, index: FrameIndex) -> list[Finding]:
    """What the clause takes for granted, as in `my sister Ilse` or `first day at Brio`."""
    tokens = clause.core
    tense = verb.tense or ("past" if verb.form == "past" else "")
    found: list[Finding] = []
    for at, token in enumerate(tokens):
        owner = owner_at(scene, tokens, at)
        openers = [token.word, singular(token.word), *(["{owner}", "{holder}"] if owner else [])]
        openers += ["{person}"] if token.name and not (at and tokens[at - 1].name) else []
        openers += [] if at else ["{place}", "{place!}", "{company}", "{title!}", "{language!}"]
        matches = []
        for frame in index.opening_with(*openers):
            if "opens" in frame.flags and at:
                continue
            words = _with_times(clause, tokens, frame)
            site = Site(scene, words, owner.text if owner else scene.speaker, frame.predicate)
            if (match := match_frame(frame, site, at)) and _is_granted(match, clause, at, tense):
                matches.append(with_tails(match, site, index))
        if chosen := best(matches):
            group = VerbGroup((), tense="past" if clause.has("former") and not owner else "")
            # A time in the clause belongs to its verb, unless the noun itself is the event.
            dated = chosen.frame.effect != "state" or "dated" in chosen.frame.flags
            about = clause if dated else Clause("", [t for t in clause.tokens if t in tokens])
            found += _findings(scene, about, group, chosen, [scene.speaker])
    return found


def _with_times(clause: Clause, tokens: Sequence[Token], frame: Frame) -> Sequence[Token]:
    """Where the object is a date, the clause's time words are that object."""
    return [*tokens, *clause.times] if _takes_date(frame) else tokens


def _takes_date(frame: Frame) -> bool:
    return any(element.kind == "slot" and element.name == "date" for element in frame.elements)


def _is_granted(match: Match, clause: Clause, at: int, tense: str) -> bool:
    tokens, frame = clause.core, match.frame
    span = tokens[max(0, at - 1) : match.end]
    if frame.effect == "state" and "past" not in frame.flags:
        if any(token.among("no_more") for token in span):
            return False
        if "present" in frame.flags and tense in ("past", "future"):
            return False
    if "subject" in match.roles:
        return frame.effect == "state" or not clause.has("negation")
    others = any(token.among("someone_else") or token.word == "'s" for token in tokens[: at + 1])
    return not (others or (at and tokens[0].name) or clause.has("negation") or clause.question)


def _frames_for(tokens: Sequence[Token], index: FrameIndex) -> list[Frame]:
    if not tokens:
        return []
    first = tokens[0]
    if first.word == "be" and len(tokens) > 1:
        return index.opening_with(f"be {tokens[1].word}", f"be {tokens[1].lemma}", "be")
    return [] if first.name else index.opening_with(first.lemma, first.word)


def _suits(frame: Frame, subject: Subject, group: VerbGroup, tokens: Sequence[Token]) -> bool:
    if "be" in frame.elements[0].choices and not group.copula and "bare" not in frame.flags:
        return False
    if subject.implied and not group.tense and tokens[0].form == "base" and tokens[0].end:
        # "Use Redis" is an order, and "Love the photo" a compliment.
        return "terse" in frame.flags
    if "been" in frame.flags and not (group.tense == "past" or group.perfect):
        return False
    if "others" in frame.flags and subject.kind == "we":
        return False
    if "named" in frame.flags and subject.kind not in ("thing", "unknown"):
        return False
    return not ("spoken" in frame.flags and subject.kind not in ("person", "we"))


def _subjects(scene: Scene, clause: Clause, subject: Subject, frame: Frame) -> Sequence[str] | None:
    """Whose fact the frame would make, or None if this subject cannot have such a fact."""
    named_inside = any(element.role == "subject" for element in frame.elements)
    if named_inside and "inverse" not in frame.flags:
        return subject.names
    wanted = frame.subject_kind
    if "inverse" in frame.flags:
        wanted = "any" if frame.predicate == "owned_by" else "person"
    if not subject.names:
        return None
    if wanted == "person":
        return None if subject.kind == "thing" else subject.names
    if subject.kind == "we" or (subject.implied and wanted == "thing" and "team" in frame.flags):
        return [team(scene, clause, frame.predicate)]
    return None if wanted == "thing" and subject.kind == "person" else subject.names


def team(scene: Scene, clause: Clause, predicate: str) -> str:
    """Who "we" is at work: the project under discussion if that is clear, else the team."""
    tokens = clause.core
    for at, token in enumerate(tokens[1:], 1):
        if token.name and word_at(tokens, at - 1) == "for" and scene.is_thing(token.text):
            return token.text
    if not scene.beliefs.current(TEAM, predicate):
        things = {each.name for each in scene.discourse.referents("thing", "unknown")}
        having = [name for name in things if scene.beliefs.current(name, predicate)]
        if len(having) == 1:
            return having[0]
    return TEAM


def _findings(
    scene: Scene, clause: Clause, group: VerbGroup, match: Match, names: Sequence[str]
) -> Iterator[Finding]:
    frame, roles = match.frame, match.roles
    if frame.effect == "none":
        return
    if "inverse" in frame.flags:
        roles = {"object": tuple(names)} | roles
    if "mutual" in frame.flags and len(names) == 2:
        roles, names = {"object": (names[1],)}, names[:1]
    if "swap" in frame.flags:
        roles, names = {"object": roles.get("subject", tuple(names))}, roles["object"]
    if frame.predicate == "likes" and group.negated and not clause.has("no_longer"):
        frame, group = replace(frame, predicate="dislikes"), replace(group, negated=False)
    if _takes_date(frame):
        clause, group = Clause(""), replace(group, tense="present", rest=())
    for subject in roles.get("subject", names):
        objects = roles.get("object") or _implied(scene, subject, frame)
        several = len(objects) > 1 or "also" in frame.flags or clause.has("alongside")
        for value in objects:
            alongside = several and scene.ontology.predicate(frame.predicate).single
            base = Finding(subject, frame.predicate, value, alongside=alongside)
            if finding := timed(scene, base, frame, group, clause):
                yield finding
                yield from _companions(scene, finding, roles)


def _implied(scene: Scene, subject: str, frame: Frame) -> Sequence[str]:
    """The object that goes unsaid in "I quit", "I moved back" and "we paused Atlas"."""
    if given := [flag.removeprefix("is=") for flag in frame.flags if flag.startswith("is=")]:
        return [given[0].replace("_", " ")]
    values = scene.beliefs.values(subject, frame.predicate)
    if "back" in frame.flags:
        values = [value for value in values if not value.is_open and not value.planned]
    elif "planned" in frame.flags:
        values = [value for value in values if value.planned]
    else:
        values = [value for value in values if value.is_open]
    return [values[0].object] if len(values) == 1 else []


def _companions(
    scene: Scene, finding: Finding, roles: dict[str, tuple[str, ...]]
) -> Iterator[Finding]:
    """The value that is left or taken up in the same move, and facts that come with it."""
    for role, values in roles.items():
        for value in values:
            if role not in _ROLES and finding.kind != "never":
                if finding.kind == "holds" or not scene.beliefs.current(finding.subject, role):
                    yield replace(finding, predicate=role, object=value)
            elif role == "old" and (finding.is_open or finding.valid_from):
                if name_key(value) != name_key(finding.object):
                    ended = Finding(finding.subject, finding.predicate, value, "ended")
                    yield replace(ended, valid_to=finding.valid_from, planned=finding.planned)
            elif role == "new" and finding.kind == "ended":
                begun = Finding(finding.subject, finding.predicate, value, planned=finding.planned)
                yield replace(begun, valid_from=finding.valid_to, ongoing=not finding.planned)
