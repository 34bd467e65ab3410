"""What one turn does to the next: a text that was announced, or an exercise that was set."""

from hitherto.extract.builtin.lexicon import is_a, occurs, without, words
from hitherto.extract.builtin.memory import REACH
from hitherto.extract.builtin.scene import Doubt, Scene
from hitherto.extract.builtin.screen import sentences
from hitherto.extract.builtin.stance import Mark
from hitherto.extract.builtin.tokens import said, tokenize
from hitherto.timeline.bounds import DAY

_AT_ONCE = DAY // 96
# A longer message has had room for whatever it announced.
_LONGEST_ANNOUNCEMENT = 160
_CLOSING = 300
_LONGEST_DRILL = 14


class Exchange:
    def __init__(self) -> None:
        self._announced: tuple[Mark, Doubt] | None = None
        self._prompted: tuple[Mark, Doubt] | None = None
        # The cues that the last turn's question leaves for its answer.
        self._asked: set[str] = set()
        self._inherited = Doubt.NONE

    def open(self, scene: Scene, now: Mark) -> None:
        """Give a person's message the doubt that the turns before it have raised."""
        if self._prompted and self._prompted[0].within(now, 1, DAY):
            scene.doubt = self._prompted[1]
        if self._announced and self._announced[0].speaker == now.speaker:
            mark, doubt = self._announced
            if mark.within(now, REACH if doubt == Doubt.FRAMED else 2, _AT_ONCE):
                scene.doubt = max(scene.doubt, doubt)
        self._inherited = scene.doubt
        scene.cues |= self._asked

    def close(self, scene: Scene, now: Mark) -> None:
        """Note whether a person's message leaves a text or an exercise still to come."""
        self._asked = {"asked", "asked_whether"} if "?" in scene.text else set()
        is_short = len(scene.text) <= _LONGEST_ANNOUNCEMENT
        pending = is_short and ("arranged" in scene.cues or not scene.withheld)
        if pending and scene.doubt == Doubt.FRAMED > self._inherited:
            self._announced = now, Doubt.FRAMED
        elif pending and "about_a_text" in scene.cues and not scene.found:
            self._announced = now, max(Doubt.SLIGHT, self._inherited)
        elif not scene.doubt and self._announced and self._announced[0].speaker == now.speaker:
            self._announced = None

    def prompt(self, text: str, now: Mark) -> None:
        """Note what the assistant's closing words call for."""
        closing = text[-_CLOSING:]
        spoken = [said(tokenize(closing, *span)) for span in sentences(closing)][-2:]
        last = spoken[-1] if spoken else []
        whether = any(each and each[0] in words("auxiliary") for each in spoken)
        self._asked = {"asked_whether"} if whether else set()
        if last[-1:] == ["?"]:
            self._asked.add("asked")
        if " ".join(last[:-1]) in words("challenge"):
            self._asked.add("challenged")
        if (
            any(occurs("drill", each) for each in spoken)
            or _calls_for_invention(_after_acknowledgement(last))
            or _sets_a_scene(spoken)
        ):
            self._prompted = now, Doubt.FRAMED
        elif len(last) <= 6 and occurs("go_ahead", last):
            self._prompted = now, Doubt.SLIGHT


def _after_acknowledgement(spoken: list[str]) -> list[str]:
    """In `perfect, and where do you live?`, the first word is about the turn before."""
    at = next((at for at, word in enumerate(spoken) if word in (",", "-", "–", "—")), 0)
    thanks = spoken[:1] in (["thanks"], ["thank"])
    if at and (thanks or not without("acknowledging", spoken[:at])):
        return _after_acknowledgement(spoken[at + 1 :])
    return spoken


def _sets_a_scene(spoken: list[list[str]]) -> bool:
    """`Picture your life at seventy. Where are you?`"""
    return len(spoken) == 2 and spoken[1][-1:] == ["?"] and occurs("conjuring", spoken[0][:2])


def _calls_for_invention(spoken: list[str]) -> bool:
    """`Where would you live?`, `describe your ideal day`, `what should the bio say?`."""
    if len(spoken) <= _LONGEST_DRILL and any(is_a(word, "text") for word in spoken):
        return not occurs("polite", spoken) and spoken[0] not in words("subject")
    if not spoken or not (spoken[-1] == "?" or spoken[0] in words("eliciting")):
        return False
    unreal = any(occurs(cue, spoken) for cue in ("invention", "setting", "wished_for"))
    if unreal or occurs("supposing", spoken[:2]):
        return True
    if {"would", "could"} & set(spoken) and not occurs("polite", spoken):
        return "like" not in spoken
    dictates = spoken[0] == "what" and spoken[-2] in ("say", "read")
    return (dictates and "you" not in spoken) or (
        spoken[0] != "what" and spoken[-1] != "?" and any(is_a(w, "wording") for w in spoken)
    )
