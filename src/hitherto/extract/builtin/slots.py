"""What may fill each kind of slot in a frame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hitherto.extract.builtin.lexicon import is_a, length_at, sections, singular, words
from hitherto.extract.builtin.memory import TEAM
from hitherto.extract.builtin.phrases import (
    Phrase,
    after_determiner,
    common_thing,
    content_run,
    described_name,
    head_at,
    name_at,
    text_of,
    word_at,
)
from hitherto.extract.builtin.pronouns import owner_at, person_pronoun, thing_pronoun
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.tokens import Token, said
from hitherto.extract.builtin.values import date_at, money_at, number_at, text_at
from hitherto.timeline.names import name_key

_LISTS = ("place", "host", "tool", "language", "company", "calendar")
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
    if scene.is_pet(name):
        found.add("pet")
    elif scene.is_person(name):
        found.add("person")
    return found


def _named(noun_class: str, fits: str, bars: str, *, sure: bool = False) -> Filler:
    """A name of one sort. Unless it must be `sure`, a name of no known sort will do."""

    def fill(site: Site, at: int) -> Phrase | None:
        named = described_name(site.scene, site.tokens, at, noun_class, loose=True)
        if not named:
            return None
        known = sorts(site.scene, named.text)
        if word_at(site.tokens, named.end) == "'s":
            shop = fits == "company" and content_run(site.tokens, named.end + 1) == named.end + 1
            if not shop or "person" in known:
                return None
            named = Phrase(f"{named.text}'s", named.end + 1)
        described = any(
            is_a(t.word, noun_class) and not t.name for t in site.tokens[at : named.end]
        )
        if fits in known or described:
            return named._replace(fit=2)
        return None if sure or known & {"calendar", *bars.split()} else named

    return fill


_place_name = _named("settlement", "place", "host tool company person pet project event language")
_company = _named("organisation", "company", "place language person pet project")
_project = _named("product", "project", "place language person pet")


def _place(site: Site, at: int) -> Phrase | None:
    tokens = site.tokens
    home = head_at(tokens, at, "dwelling") or head_at(tokens, at, "settlement")
    if home and word_at(tokens, home) in ("in", "of", "near", "outside"):
        at = home + 1
    while at < len(tokens) and tokens[at].among("place_adjective"):
        at += 1
    named = _place_name(site, at)
    if named and word_at(tokens, named.end) == ",":
        region = name_at(site.scene, tokens, named.end + 1)
        if region and name_key(region.text) in words("region") and site.predicate != "visited":
            return named._replace(end=region.end)
    return named


def _sure(filler: Filler) -> Filler:
    return lambda site, at: found if (found := filler(site, at)) and found.fit else None


def _project_or_ours(site: Site, at: int) -> Phrase | None:
    tokens = site.tokens
    if word_at(tokens, at) == "it":
        name = thing_pronoun(site.scene)
        return Phrase(name, at + 1) if name else None
    named = _project(site, at)
    if named and named.end < len(tokens) and tokens[named.end].among("part"):
        return named._replace(end=named.end + 1)
    return named


def _system(site: Site, at: int) -> Phrase | None:
    """A project, or the team's own unnamed `everything`, `prod` or `our backend`."""
    if named := _project_or_ours(site, at):
        return named
    end = head_at(site.tokens, at, "ours")
    return Phrase(TEAM, end) if end else None


def _person(site: Site, at: int) -> Phrase | None:
    if name := person_pronoun(site.scene, word_at(site.tokens, at)):
        return None if content_run(site.tokens, at + 1) > at + 1 else Phrase(name, at + 1, 1)
    at += word_at(site.tokens, at) == "@"
    return _named("person", "person", "place host tool company language project pet")(site, at)


def _owner(site: Site, at: int) -> Phrase | None:
    return owner_at(site.scene, site.tokens, at)


def _holder(site: Site, at: int) -> Phrase | None:
    return Phrase(TEAM, at + 1) if word_at(site.tokens, at) == "our" else _owner(site, at)


def _title(site: Site, at: int, sure: bool = True) -> Phrase | None:
    tokens = site.tokens
    start = after_determiner(tokens, at)
    if word_at(tokens, start) == "'s" or word_at(tokens, at) in ("my", "your", "his", "her", "no"):
        return None
    while start < len(tokens) and tokens[start].among("plain_adjective"):
        start += 1
    end = head_at(tokens, start, "title")
    if not end and not sure and (thing := common_thing(site.scene, tokens, start)):
        end = thing.end
    if not end or any(token.among("not_a_job") for token in tokens[at:end]):
        return None
    if word_at(tokens, end) == "of" and tokens[end - 1].word in words("chief"):
        field = content_run(tokens, end + 1, 3)
        if field > end + 1 and tokens[end + 1].word in words("field"):
            end = field
    if end - start == 1 and sure and tokens[start].word in words("bare_title"):
        return Phrase(tokens[start].text, end) if word_at(tokens, end) == "at" else None
    return Phrase(text_of(site.scene, tokens, start, end), end, 2)


def _listed(word_class: str) -> Filler:
    def fill(site: Site, at: int) -> Phrase | None:
        tokens = site.tokens
        while length := length_at("degree", said(tokens), at):
            at += length
        end = at + length_at(word_class, said(tokens), at)
        if end == at or (content_run(tokens, end) > end and not tokens[end].form):
            return None
        return Phrase(text_of(site.scene, tokens, at, end), end, 2)

    return fill


def _liked(site: Site, at: int) -> Phrase | None:
    if word_at(site.tokens, at) == "the":
        named = described_name(site.scene, site.tokens, at, "group")
        return named if named and word_at(site.tokens, named.end) != "'s" else None
    return common_thing(site.scene, site.tokens, at)


def _substance(site: Site, at: int) -> Phrase | None:
    return common_thing(site.scene, site.tokens, after_determiner(site.tokens, at))


def _possession(site: Site, at: int, sure: bool = True) -> Phrase | None:
    tokens = site.tokens
    start = after_determiner(tokens, at)
    if word_at(tokens, at) in ("your", "no", "that", "any"):
        return None
    while start < len(tokens) and (
        tokens[start].among("plain_adjective") or tokens[start].among("count")
    ):
        start += 1
    end = head_at(tokens, start, "possession")
    branded = word_at(tokens, start) in words("brand") or word_at(tokens, start + 1) in words(
        "brand"
    )
    if branded and (start > at or not sure):
        end = end or content_run(tokens, start)
    if end and not any(token.among("not_owned") for token in tokens[at:end]):
        return Phrase(text_of(site.scene, tokens, start, end), end, 2)
    return None if sure or start == at else common_thing(site.scene, tokens, start)


def _vehicle(site: Site, at: int) -> Phrase | None:
    found = _possession(site, at)
    return found if found and word_at(site.tokens, at) in ("a", "an", "my") else None


def _branded(site: Site, at: int) -> Phrase | None:
    """After `my`: a thing known by its make. `My car` alone would only blur `a Subaru`."""
    found = _possession(site, at - 1)
    return found if found and not words("brand").isdisjoint(name_key(found.text).split()) else None


def _business(site: Site, at: int) -> Phrase | None:
    found = _named("organisation", "company", "place language person pet")(site, at)
    return None if not found or name_key(found.text) in words("brand") else found


def _allergy(site: Site, at: int) -> Phrase | None:
    """The allergen in `a severe tree nut allergy`."""
    tokens = site.tokens
    start = after_determiner(tokens, at)
    start += word_at(tokens, start) in words("severity")
    for end in range(start + 1, content_run(tokens, start)):
        if tokens[end].word in ("allergy", "allergies") and tokens[end - 1].word != "food":
            return Phrase(text_of(site.scene, tokens, start, end), end + 1, 2)
    return None


def _pet(site: Site, at: int) -> Phrase | None:
    """A pet's name if it is given, else its kind."""
    tokens = site.tokens
    start = after_determiner(tokens, at)
    heads = [h for h in range(start, content_run(tokens, start, 5)) if is_a(tokens[h].word, "pet")]
    if not heads or any(token.among("not_owned") for token in tokens[start : heads[-1]]):
        return None
    head = heads[-1]
    link = word_at(tokens, head + 1) in ("called", "named", ",", "(", ":")
    loose = word_at(tokens, head + 1) != ","
    if named := name_at(site.scene, tokens, head + 1 + link, loose):
        return named._replace(fit=3)
    if head_at(tokens, start, "pet") is None or word_at(tokens, head + 1) == "'s":
        return None
    return Phrase(singular(tokens[head].word), head + 1, 2)


def _pet_name(site: Site, at: int) -> Phrase | None:
    found = _pet(site, at)
    return found if found and found.fit == 3 else None


def _believed(site: Site, at: int) -> Phrase | None:
    """A value that the subject is known to have, by its name, a word of it, or its kind."""
    tokens = site.tokens
    values = site.scene.beliefs.values(site.subject, site.predicate)
    start = after_determiner(tokens, at)
    while start < len(tokens) and tokens[start].among("plain_adjective"):
        start += 1
    if word_at(tokens, at) in ("it", "there", "them", "him") and values:
        lately = {finding.key for finding in site.scene.last_claims()}
        values = [value for value in values if value.key in lately]
        return Phrase(values[0].object, at + 1, 1) if len(values) == 1 else None
    run = content_run(tokens, start, 5)
    for end in range(run if values else 0, start, -1):
        named = set(said(tokens[start:end]))
        hits = [value for value in values if named <= set(name_key(value.object).split())]
        if not hits and start > at:
            hits = [v for v in values if v.is_open and _is_kind_of(v.object, tokens[end - 1].word)]
        hits = [hit for hit in hits if hit.is_open] or hits
        cut_short = end < run and (tokens[end].name or start > at) and not tokens[end].form
        if len(hits) == 1 and word_at(tokens, end) != "'s":
            if not cut_short or tokens[end].among("part"):
                return Phrase(hits[0].object, end + cut_short, 4)
    return None


def _is_kind_of(value: str, noun: str) -> bool:
    for kind in ("car", "two_wheeler", "dwelling", "vessel", "computer", "phone"):
        if noun in words(kind) and noun not in words("brand"):
            return any(word in words(kind) for word in name_key(value).split())
    return False


def _any_name(site: Site, at: int) -> Phrase | None:
    named = name_at(site.scene, site.tokens, at + (word_at(site.tokens, at) == "the"), loose=True)
    return named if named and word_at(site.tokens, named.end) != "'s" else None


def _noun(noun_class: str) -> Filler:
    def fill(site: Site, at: int) -> Phrase | None:
        end = head_at(site.tokens, at, noun_class)
        start = after_determiner(site.tokens, at)
        while end and start < end - 1 and site.tokens[start].among("plain_adjective"):
            start += 1
        return Phrase(text_of(site.scene, site.tokens, start, end), end, 2) if end else None

    return fill


def _either(*fillers: Filler) -> Filler:
    return lambda site, at: next((found for fill in fillers if (found := fill(site, at))), None)


_host = _named("platform", "host", "place language person pet")
_tool = _named("product", "tool", "place person pet")
_school = _named("school", "school", "person pet tool host language")
_group = _named("group", "group", "place person pet tool host company project language school")
_event = _named("event", "event", "place person pet company language school")

# A name that ends in `!` takes only what the lexicon, a fact or the phrase itself vouches for.
FILLERS: dict[str, Filler] = {
    "name": _any_name,
    "known": _believed,
    "owner": _owner,
    "person": _person,
    "person!": _sure(_person),
    "place": _place,
    "place!": _sure(_place),
    "company": _company,
    "company!": _sure(_company),
    "project": _project_or_ours,
    "project!": _sure(_project_or_ours),
    "system": _system,
    "host": _host,
    "host!": _sure(_host),
    "tool": _tool,
    "tool!": _sure(_tool),
    "school": _school,
    "school!": _sure(_school),
    "group": _either(_group, _noun("club")),
    "group!": _either(_sure(_group), _noun("club")),
    "event": _either(_noun("event"), _event),
    "event!": _either(_noun("event"), _sure(_event)),
    "title": lambda site, at: _title(site, at, sure=False),
    "title!": _title,
    "possession": lambda site, at: _possession(site, at, sure=False),
    "possession!": _possession,
    "language": _either(_listed("language"), _any_name),
    "language!": _listed("language"),
    "status": _listed("status"),
    "pet": _pet,
    "pet!": _pet_name,
    "pet_or_name": _either(_pet, _any_name),
    "liked": _liked,
    "substance": _substance,
    "holder": _holder,
    "hobby": _listed("hobby"),
    "allergy": _allergy,
    "business": _business,
    "membership": _either(_sure(_group), _noun("club"), _any_name),
    "vehicle": _vehicle,
    "vehicle!": _branded,
    "number": lambda site, at: number_at(site.scene, site.tokens, at),
    "money": lambda site, at: money_at(site.scene, site.tokens, at),
    "date": lambda site, at: date_at(site.scene, site.tokens, at),
    "text": lambda site, at: text_at(site.scene, site.tokens, at),
}


def filler_for(predicate: str) -> Filler | None:
    """How to read a predicate's object when it stands alone, as in an answer."""
    slot = next((line for heading, line in sections("objects") if heading == predicate), None)
    return FILLERS[slot] if slot else None
