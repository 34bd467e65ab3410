"""Everything that the stages know while they read one message."""

from dataclasses import dataclass, field
from enum import IntEnum

from hitherto.extract.builtin.memory import TEAM, Beliefs, Discourse, Finding
from hitherto.extract.builtin.timing import Clock
from hitherto.extract.builtin.tokens import Token
from hitherto.timeline.names import name_key
from hitherto.timeline.ontology import Ontology

_OF_PEOPLE = ("lives_in", "works_at", "job_title", "reports_to", "married_to", "studies_at")
_TO_PEOPLE = ("reports_to", "married_to", "led_by", "knows", "parent_of", "sibling_of")
_OF_THINGS = ("deploys_to", "status", "depends_on", "led_by", "owned_by", "based_in")
_TO_THINGS = ("works_on", "works_at", "uses", "depends_on", "deploys_to", "studies_at", "lives_in")


class Doubt(IntEnum):
    """What the words so far do to the statements after them."""

    NONE = 0
    # They are about something unknown, so that a bare "I live in Rome" may be a quotation.
    SLIGHT = 1
    # They were not understood.
    UNCLEAR = 2
    # They bring in a fiction, an exercise or someone else's words.
    FRAMED = 3


@dataclass
class Scene:
    ontology: Ontology
    beliefs: Beliefs
    discourse: Discourse
    clock: Clock
    speaker: str
    # The message's own words, with the rest blanked out.
    text: str
    # The writer uses no capitals, so a name may have none.
    casual: bool = False
    # The classes of cue that the message has shown so far.
    cues: set[str] = field(default_factory=set)
    # Those by which the sentence before owned up to a mistake.
    mending: set[str] = field(default_factory=set)
    # The first tokens of the message, across its sentences.
    opening: list[Token] = field(default_factory=list)
    found: list[Finding] = field(default_factory=list)
    # The last person to be a subject was not the speaker.
    about_others: bool = False
    span: tuple[int, int] = (0, 0)
    doubt: Doubt = Doubt.NONE
    # A claim was left out because of the doubt.
    withheld: bool = False

    def is_person(self, name: str) -> bool:
        return (
            name_key(name) == name_key(self.speaker)
            or self.beliefs.is_subject_of(name, *_OF_PEOPLE)
            or self.beliefs.is_object_of(name, *_TO_PEOPLE)
            or any(each.name == name for each in self.discourse.referents("he", "she", "person"))
        )

    def is_thing(self, name: str) -> bool:
        return self.beliefs.is_subject_of(name, *_OF_THINGS) or self.beliefs.is_object_of(
            name, *_TO_THINGS
        )

    def is_pet(self, name: str) -> bool:
        return self.beliefs.is_object_of(name, "has_pet")

    def our_side(self, predicate: str) -> str:
        """Whose a space's own predicate is, in "we have 100 seats"."""
        for name in (self.speaker, TEAM):
            if self.beliefs.values(name, predicate):
                return name
        employers = self.beliefs.current(self.speaker, "works_at")
        return employers[0].object if len(employers) == 1 else TEAM

    def last_claims(self, speaker: str | None = None) -> list[Finding]:
        """What was last said to hold: in this message, or else in one just before."""
        held = [finding for finding in self.found[-20:] if finding.kind == "holds"]
        return held or self.discourse.last_claims(speaker)
