"""The ontology's predicate for a word that a model coined although one was listed."""

import re

from hitherto.extract.llm.schema import SaidClaim
from hitherto.extract.protocol import Chunk
from hitherto.timeline.names import predicate_name

_SYNONYMS = {
    "lives_in": "live_in living_in lived_in",
    "works_at": "work_at working_at worked_at works_for worked_for employed_at employer",
    "job_title": "works_as worked_as occupation profession",
    "reports_to": "report_to reported_to manager boss managed_by",
    "married_to": "spouse spouse_of wife wife_of husband husband_of",
    "studies_at": "study_at studying_at studied_at student_at enrolled_at",
    "led_by": "headed_by",
    "deploys_to": "deploy_to deployed_on hosted_at",
    "works_on": "work_on working_on worked_on",
    "uses": "use using used",
    "likes": "like enjoys",
    "dislikes": "dislike hates",
    "has_pet": "pet owns_pet",
    "allergic_to": "allergy",
    "parent_of": "mother_of father_of has_child has_son has_daughter",
    "sibling_of": "sibling brother brother_of sister sister_of",
    "decided": "decides decided_to decided_on decision",
    "follow_up": "followup todo action_item",
    "visited": "visit visits",
}
_INVERSES = {
    "works_at": "has_employee employer_of",
    "reports_to": "manager_of boss_of",
    "parent_of": "son_of daughter_of has_parent has_mother has_father",
    "member_of": "has_member",
    "has_pet": "pet_of",
}
_MEANINGS = {
    word: (predicate, swapped)
    for swapped, table in ((False, _SYNONYMS), (True, _INVERSES))
    for predicate, words in table.items()
    for word in words.split()
}
_NOT_PEOPLE = ("thing", "organization", "place", "animal")
_PAST_TENSE = re.compile(r"(has_)?((lived|worked|studied|reported)_\w+|used)")
# Not a bare noun: `is_manager` is the reverse of `manager`.
_NEEDLESS_IS = re.compile(r"^is_(?=\w+(_|ing$))")


def with_listed_predicate(said: SaidClaim, chunk: Chunk) -> SaidClaim:
    """Left as coined, `works_for` would never end a `works_at`."""
    word = predicate_name(said.predicate)
    predicate, swapped = _meaning(word, said, chunk)
    changes = {"predicate": predicate}
    if swapped:
        changes |= {"subject": said.object, "subject_type": said.object_type}
        changes |= {"object": said.subject, "object_type": said.subject_type}
    meant = said.model_copy(update=changes)
    if word == predicate:
        return meant
    as_coined = said.model_copy(update={"predicate": word})
    is_declared = word in chunk.ontology.spellings
    if not is_declared and said.kind == "now" and _PAST_TENSE.fullmatch(word):
        if "kind" not in said.model_fields_set and not word.startswith("has_"):
            meant.kind = "past"
        elif not (said.start or said.end):
            # "Has worked at" is true now of any job, present or former.
            return as_coined
    if predicate == "reports_to":
        if not is_declared and meant.object_type.lower() in _NOT_PEOPLE:
            return as_coined
        # A project that someone manages is led by them.
        if meant.subject_type.lower() in _NOT_PEOPLE:
            meant.predicate = "led_by"
    return meant


def _meaning(word: str, said: SaidClaim, chunk: Chunk) -> tuple[str, bool]:
    ontology = chunk.ontology
    # "has_sibling: 2" names no sibling.
    if word in chunk.other_predicates or said.object_type.lower() in ("bool", "number"):
        return ontology.canonical(word)
    for form in (word, _NEEDLESS_IS.sub("", word), word.removeprefix("has_")):
        if form in ontology.predicates or form in ontology.spellings:
            return ontology.canonical(form)
        if form in _MEANINGS:
            return _MEANINGS[form]
    return word, False
