"""Where a slot is filled, and what sort of thing a name is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hitherto.extract.builtin.lexicon import is_a, words
from hitherto.extract.builtin.phrases import (
    Phrase,
)
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.tokens import Token
from hitherto.timeline.names import name_key

_LISTS = ("place", "host", "tool", "language", "company", "calendar", "app", "event")
_BELIEVED_AS = {
    "lives_in": "place",
    "based_in": "place",
    "deploys_to": "host",
    "works_at": "company",
    "works_on": "project",
    "studies_at": "school",
}


@dataclass(frozen=True)
class Site:
    """The clause in which a slot is filled, and whose fact it would be."""

    scene: Scene
    tokens: Sequence[Token]
    subject: str
    predicate: str


Filler = Callable[[Site, int], Phrase | None]


def sorts(scene: Scene, name: str) -> set[str]:
    """What the lexicon and the facts say that a name is. Empty when they do not know it."""
    key = name_key(name)
    found = {each for each in _LISTS if key in words(each)}
    found |= {sort for each, sort in _BELIEVED_AS.items() if scene.beliefs.is_object_of(name, each)}
    parts = key.split()
    if any(part in words("school") for part in parts):
        found.add("school")
    elif len(parts) > 1:
        found |= {each for each in ("group", "event") if is_a(parts[-1], each)}
        found |= {"host"} if parts[0] in words("host") else set()
    if name.partition(" ")[0].endswith(("Con", "Conf", "Fest", "conf")):
        found.add("event")
    if scene.is_pet(name):
        found.add("pet")
    elif scene.is_person(name):
        found.add("person")
    return found
