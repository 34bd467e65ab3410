"""Frames for a space's own predicates, from their names, phrases, aliases and inverses."""

from collections.abc import Iterator

from hitherto.extract.builtin.frames import Element, Frame, FrameIndex
from hitherto.extract.builtin.lexicon import singular, verb_forms, words
from hitherto.timeline.builtin_predicates import BUILTIN_PREDICATES
from hitherto.timeline.ontology import Ontology, Predicate

_LINKS = frozenset(("is", "are", "at", "to", "of", "=", ":"))
_HAVING = frozenset(("have", "has", "need", "pay", "buy", "use", "got"))
_CHANGING = frozenset(("upgrade", "downgrade", "move", "switch", "go", "grow", "drop", "increase"))


def own_frames(ontology: Ontology) -> tuple[FrameIndex, FrameIndex]:
    """The verb frames and the noun frames."""
    frames = [
        frame
        for name, predicate in ontology.predicates.items()
        for wording, inverse in _wordings(name, predicate)
        for frame in _frames(name, predicate, wording.lower().replace("_", " ").split(), inverse)
    ]
    return (
        FrameIndex(frame for frame in frames if "noun" not in frame.flags),
        FrameIndex(frame for frame in frames if "noun" in frame.flags),
    )


def _wordings(name: str, predicate: Predicate) -> Iterator[tuple[str, bool]]:
    shipped = BUILTIN_PREDICATES.get(name, {})
    own = [*([] if name in BUILTIN_PREDICATES else [name]), *predicate.aliases]
    if predicate.phrase and predicate.phrase != shipped.get("phrase"):
        own.append(predicate.phrase)
    yield from ((each, False) for each in own if each not in shipped.get("aliases", ()))
    yield from ((e, True) for e in predicate.inverses if e not in shipped.get("inverses", ()))


def _word(word: str) -> Element:
    """Any form of a word, whether or not the lexicon knows it."""
    stem = verb_forms().get(word, (singular(word), ""))[0]
    bare = stem.removesuffix("e")
    forms = {word, stem, stem + "s", stem + "es", bare + "ed", bare + "ing"}
    if word in words("function"):
        forms = {"have", "has", "had"} if word in ("have", "has") else {word}
    return Element("words", choices=frozenset(forms), optional=word in ("the", "a", "an"))


def _frames(name: str, predicate: Predicate, said: list[str], inverse: bool) -> Iterator[Frame]:
    said = said[1:] if said[:1] in (["is"], ["are"]) else said
    if not said:
        return
    wording = tuple(map(_word, said))
    if predicate.value == "date" and len(said) > 1 and said[-1] in words("preposition"):
        # The date's own words take in its preposition.
        wording = wording[:-1]
    slot = Element("slot", predicate.value or "name", role="subject" if inverse else "object")
    be = Element("words", choices=frozenset({"be"}))
    effect = "event" if predicate.event else "state"

    def frame(*elements: Element, effect: str = effect, flags: str = "lasting") -> Frame:
        marks = {*flags.split(), *(["inverse"] if inverse else [])}
        return Frame(name, "any", effect, frozenset(marks), elements)

    if predicate.value == "bool":
        yield frame(be, *wording, flags="is=true")
        yield frame(*wording, Element("end"), flags="is=true")
        return
    # "Founded" stays true, though its form is past.
    yield frame(*wording, slot, flags="timeless" if said[0].endswith("ed") else "lasting")
    yield frame(be, *wording, slot)
    if not inverse and said[-1] not in words("function"):
        noun = wording[1:] if said[0] in ("has", "have") and len(said) > 1 else wording
        link = Element("words", choices=_LINKS)
        owner = Element("slot", "holder", role="subject")
        having = Element("words", choices=_HAVING)
        article = Element("words", choices=frozenset({"a", "an", "the"}), optional=True)
        at = Element("words", choices=frozenset({"at", "on", "to", "up", "down"}), optional=True)
        yield frame(owner, *noun, link, slot, flags="noun dated")
        yield frame(having, article, *noun, link, slot)
        slot = slot._replace(name="word") if slot.name == "text" else slot
        yield frame(having, article, slot, *noun)
        yield frame(be, at, at, article, slot, *noun)
        changing = Element("words", choices=_CHANGING)
        yield frame(changing, at, at, article, slot, *noun, effect="start")
