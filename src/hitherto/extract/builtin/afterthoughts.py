"""A later clause that shows that the claims before it were not meant."""

from collections.abc import Sequence

from hitherto.extract.builtin.clauses import Clause, has_verb
from hitherto.extract.builtin.lexicon import is_a, length_at, occurs, words
from hitherto.extract.builtin.memory import Finding
from hitherto.extract.builtin.record import record, withdraw
from hitherto.extract.builtin.repairs import cancelled, is_prompt
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.tokens import said
from hitherto.timeline.names import name_key

# How many characters back, within a message, an afterthought reaches.
_REACH = 200


def take_back(scene: Scene, clause: Clause) -> None:
    """Drop the claims just made, or cancel those of the message before, if the clause says so."""
    if not clause.core:
        return
    start = clause.tokens[0].start
    near = [each for each in scene.found[-8:] if start - each.span[1] <= _REACH]
    if near := [each for each in near if each.kind != "never"]:
        unsaid = near if _qualifies(clause) else _unsaid(scene, clause, near)
        withdraw(scene, unsaid or _denied(scene, clause, near))
        return
    last = scene.discourse.last_claims(scene.speaker)
    if not scene.found and start <= _REACH and is_prompt(scene, last):
        # "No I'm not" may answer anything. "Lol I didn't", unasked, is about what was claimed.
        laughs = occurs("admitting", said(scene.opening[:1])) and "did" in clause.said
        admits = laughs and "asked_whether" not in scene.cues
        unsaid = _unsaid(scene, clause, last) or (_denied(scene, clause, last) if admits else [])
        record(scene, [cancelled(each) for each in unsaid])


def owns_up(scene: Scene) -> None:
    """A message that is no more than `in my dreams` takes back its speaker's last claims."""
    spoken = [token.word for token in scene.opening if token.is_word or token.word == "/"]
    last = scene.discourse.last_claims(scene.speaker)
    left = [word for word in spoken if word not in words("admitting")]
    denies = "challenged" in scene.cues and " ".join(left) in words("denial")
    if (denies or " ".join(left) in words("owning_up")) and is_prompt(scene, last):
        record(scene, [cancelled(each) for each in last])


def _unsaid(scene: Scene, clause: Clause, claims: Sequence[Finding]) -> list[Finding]:
    """`That was a fib` and `wrong chat` are about every claim, `he isn't real` about his."""
    if clause.question:
        return []
    if clause.amounts_to("disowning") or clause.amounts_to("misdirected", ("sent", "to", "in")):
        return list(claims)
    if clause.core[0].word in ("he", "she") and clause.amounts_to("nonexistent", ("he", "she")):
        return [each for each in claims if _is_about_another(scene, each)]
    return []


def _is_about_another(scene: Scene, finding: Finding) -> bool:
    names = {finding.subject, finding.object} - {scene.speaker}
    return any(scene.is_person(name) or scene.is_pet(name) for name in names)


def _qualifies(clause: Clause) -> bool:
    """`In reality…`, `In my head.`, `I play one on TV`, `Does it sound natural?`."""
    spoken = said(clause.core)
    if length_at("reality", spoken, 0) or " ".join(spoken) in words("undoing"):
        return True
    if clause.amounts_to("waking") or (clause.link == "or" and occurs("wavering", spoken[:3])):
        return True
    if spoken[:2] in (["it", "is"], ["that", "is"], ["this", "is"]) and "for" in spoken[2:4]:
        return clause.has("setting") or clause.has("invention")
    if clause.question:
        of_words = not {"it", "that", "this"}.isdisjoint(spoken) and clause.has("text")
        return of_words or (len(spoken) <= 5 and clause.has("appraising"))
    placed = spoken[0] in ("in", "on") and len(spoken) <= 4 and not has_verb(clause.core)
    return placed and is_a(spoken[-1], "wording")


def _denied(scene: Scene, clause: Clause, claims: Sequence[Finding]) -> list[Finding]:
    """`I'm not.` denies the speaker's last claim, and `there is no Rex` the one about Rex."""
    spoken = said(clause.core)
    bare = spoken[::2] == ["i", "not"] and len(spoken) == 3 and spoken[1] in words("auxiliary")
    if bare and clause.link in ("", ",", "except") and not clause.has("no_longer"):
        return [each for each in claims if each.span == claims[-1].span and _is_own(scene, each)]
    if spoken[:3] == ["there", "is", "no"]:
        return [each for each in claims if name_key(each.object).split() == spoken[3:]]
    return []


def _is_own(scene: Scene, finding: Finding) -> bool:
    return finding.kind == "holds" and finding.subject == scene.speaker
