"""When a frame applies: what its flags ask of the subject, the verb and the clause."""

from collections.abc import Sequence

from hitherto.extract.builtin.clauses import Clause
from hitherto.extract.builtin.frames import Frame, Match
from hitherto.extract.builtin.phrases import word_at
from hitherto.extract.builtin.pronouns import Subject
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.tense import times_of
from hitherto.extract.builtin.tokens import Token
from hitherto.extract.builtin.verbs import VerbGroup

_SUBJECT_KINDS = {
    "named": ("thing", "unknown"),
    "spoken": ("person", "we"),
    "thing": ("thing",),
    "others": ("person", "thing", "unknown"),
}


def suits(frame: Frame, subject: Subject, group: VerbGroup, tokens: Sequence[Token]) -> bool:
    flags, after_be = frame.flags, tokens[0].word == "be"
    if after_be and not group.copula and "bare" not in flags:
        return False
    if subject.implied and not group.tense and tokens[0].form == "base" and not after_be:
        # "Use Redis" is an order, and "Love the photo" a compliment.
        return "terse" in flags
    if group.phase == "stopping" and frame.effect != "state":
        return False
    happened = group.tense == "past" or group.perfect or (group.form == "past" and not after_be)
    if frame.effect == "event" and not happened and ("been" in flags or not after_be):
        return False
    return all(subject.kind in kinds for flag, kinds in _SUBJECT_KINDS.items() if flag in flags)


def is_cued(scene: Scene, clause: Clause, frame: Frame) -> bool:
    """Whether the clause has the time words, or the class of cue, that the frame needs."""
    if not clause.times and not frame.flags.isdisjoint(("ranged", "timed")):
        return False
    if "ranged" in frame.flags and not times_of(scene, clause, ahead=False).until:
        return False
    if not frame.flags.isdisjoint(("untimed", "tenure")):
        lasts = bool(clause.times) or clause.has("tenure")
        if lasts == ("untimed" in frame.flags):
            return False
    # A clause that names a title or a team is about work, whatever else the message says.
    if frame.setting("unless") in scene.cues and not any(map(clause.has, ("title", "at_work"))):
        return False
    cue = frame.setting("if")
    return not cue or cue in scene.cues or clause.has(cue)


def is_granted(match: Match, clause: Clause, at: int, verb: VerbGroup) -> bool:
    """Whether the speaker stands behind a noun frame that was found at `at`."""
    tokens, flags = clause.core, match.frame.flags
    is_state = match.frame.effect == "state"
    span = tokens[max(0, at - 1) : match.end]
    tense = verb.tense or ("past" if verb.form == "past" else "")
    if "tenure" in flags and at and (tense or tokens[0].form):
        return False
    if is_state and "past" not in flags and any(token.among("no_more") for token in span):
        return False
    if "present" in flags and tense in ("past", "future"):
        return tense == "past" and any(token.word == "new" for token in span)
    doubted = clause.has("negation") or clause.question
    if clause.question and tokens[0].among("be") and word_at(tokens, match.end) in ("", "or"):
        return False
    if "subject" in match.roles:
        return not doubted or (is_state and not ("dated" in flags and clause.question))
    others = any(
        (token.among("someone_else") and token.word != "you") or token.word == "'s"
        for token in tokens[: at + 1]
    )
    return not (others or doubted or (at and tokens[0].name))
