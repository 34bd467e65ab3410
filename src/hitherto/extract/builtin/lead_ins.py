"""What a clause does to the statements after it.

A label, a heading or a fronted phrase must be understood for what follows to be believed. A clause
about a text, or about things unknown, leaves only statements that are tied to the talk around them.
"""

from collections.abc import Sequence

from hitherto.extract.builtin.clauses import Clause
from hitherto.extract.builtin.handovers import (
    arranges_the_talk,
    gives_the_floor,
    invents,
    presents_a_text,
    stands_in,
)
from hitherto.extract.builtin.lexicon import is_a, words
from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.plain import is_plain, is_real_setting, is_signpost
from hitherto.extract.builtin.scene import Doubt, Scene
from hitherto.extract.builtin.screen import GAP
from hitherto.extract.builtin.shapes import is_finite, is_label, verb_of_order
from hitherto.extract.builtin.tense import times_of
from hitherto.extract.builtin.tokens import Token, said

_SETTINGS = ("in", "on", "inside", "within", "under", "per", "to", "for", "as")
_TELLING = ("my", "our", "here", "there")
_LONGEST_CAPTION = 120


def doubt_after(
    scene: Scene, clause: Clause, later: Sequence[Clause], found: Sequence[Finding]
) -> Doubt:
    if not clause.core:
        return Doubt.NONE if later else _doubt_by_time(scene, clause)
    if invents(clause, found) or stands_in(clause):
        return Doubt.FRAMED
    if found or clause.has("sincere"):
        return Doubt.NONE
    if arranges_the_talk(clause):
        scene.cues.add("arranged")
        return Doubt.FRAMED
    if (presents_a_text(clause) and GAP not in scene.text) or gives_the_floor(clause):
        return Doubt.FRAMED
    if is_label(scene, clause, later) and is_signpost(clause.core):
        return Doubt.NONE
    if not _is_understood(scene, clause, later):
        return Doubt.UNCLEAR
    return max(_doubt_by_topic(scene, clause), _doubt_by_time(scene, clause))


def _is_understood(scene: Scene, clause: Clause, later: Sequence[Clause]) -> bool:
    """False for a label, a fronted phrase or a supposition that may put the rest in quotes."""
    core = clause.core
    if clause.times and clause.tokens[0].text.lower().partition(" ")[0] == "by":
        return False
    if is_label(scene, clause, later):
        tells = any(t.among("subject") for t in core[:2]) or core[0].word in _TELLING
        tells = is_finite(clause) and (tells or (core[0].name and any(map(_is_verb, core[1:2]))))
        return is_signpost(core) or (tells and not any(is_a(t.word, "wording") for t in core))
    if _introduces_a_block(scene, clause, later):
        return False
    if is_finite(clause):
        return not _supposes(clause)
    if core[0].word in _SETTINGS and later:
        if later[0].said[0] == "we" and not any(is_a(token.word, "wording") for token in core):
            return True
        unnamed = not any(token.name for token in core)
        return (unnamed and is_signpost(core)) or is_real_setting(scene, core)
    return True


def _is_verb(token: Token) -> bool:
    return bool(token.form) or token.among("auxiliary")


def _introduces_a_block(scene: Scene, clause: Clause, later: Sequence[Clause]) -> bool:
    """A short first paragraph asks something, and not about its writer: the rest is pasted."""
    end = clause.tokens[-1].end
    if later or end > _LONGEST_CAPTION or "\n\n" not in scene.text[end : end + 4]:
        return False
    asks = (clause.question and "you" not in clause.said) or bool(verb_of_order(clause))
    return asks and not clause.has("advice") and {"i", "my", "we", "our"}.isdisjoint(clause.said)


def _supposes(clause: Clause) -> bool:
    """After `what would it be like?`, the present tense goes on with the supposition."""
    spoken = clause.said
    pictured = clause.question or ("be" in spoken and "like" in spoken)
    return "would" in spoken and pictured and not clause.has("polite") and "i" not in spoken


def _doubt_by_topic(scene: Scene, clause: Clause) -> Doubt:
    """Talk of a text, a show or an idea may lead into it. Talk of things unknown may too."""
    core = clause.core
    own = not {"i", "we", "me"}.isdisjoint(clause.said)
    asks = verb_of_order(clause) or core[0].word in ("need", "want", "any", "help")
    if _mentions(core, "text") and not (own or asks):
        return Doubt.UNCLEAR
    states = is_finite(clause) and not (asks or clause.question)
    if _mentions([t for t in core if not (states and is_a(t.word, "workaday"))], "wording"):
        scene.cues.add("about_a_text")
        return Doubt.SLIGHT if own or asks or is_finite(clause) else Doubt.UNCLEAR
    if clause.has("advice") or scene.found or core[0].among("question"):
        return Doubt.NONE
    if (verb := verb_of_order(clause)) and verb not in words("asking"):
        return Doubt.SLIGHT
    known = is_plain([token for token in core if not is_a(token.word, "wording")] or core)
    own = own or (core[0].word != "this" and not {"my", "our"}.isdisjoint(clause.said))
    return Doubt.NONE if (own or known) and not clause.unreal else Doubt.SLIGHT


def _mentions(tokens: Sequence[Token], noun_class: str) -> bool:
    """One's own `my CV` or `an email to the bank` is written in earnest, and does not count."""
    spoken = said(tokens)
    asked_for = "me" in spoken or spoken[:1] in (["help"], ["need"])
    for at, token in enumerate(tokens):
        verb = at > 0 and bool(token.form) and tokens[at - 1].among("subject")
        if is_a(token.word, noun_class) and not verb:
            own = asked_for or {"my", "our"} & set(spoken[max(0, at - 2) : at])
            addressed = {"to", "about"} & set(spoken[at + 1 : at + 5])
            if not (is_a(token.word, "earnest") and (own or addressed)):
                return True
    return False


def _doubt_by_time(scene: Scene, clause: Clause) -> Doubt:
    """After `five years from today` or `odd one last night`, the present tense is not today's."""
    if not clause.times or scene.found or is_finite(clause):
        return Doubt.NONE
    when = times_of(scene, clause, ahead=False).point
    if scene.clock.is_ahead(when) and not scene.clock.in_order(when, scene.clock.ahead("6 months")):
        return Doubt.UNCLEAR
    return Doubt.SLIGHT if "night" in clause.times[0].text else Doubt.NONE
