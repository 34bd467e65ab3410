"""For the present, erasing a message is the same as never having been told."""

import json
import os
import random

import pytest

from tests.support.erasing import assert_sound, everything, open_told, say, traces
from tests.support.spaces import claim

PEOPLE = ["Quentin", "Xiomara", "Yevgeny", "Zubaida"]
THINGS = ["Kestrel", "Wombat", "Quokka", "Numbat", "Dugong"]


def random_claim(chance):
    predicate = chance.choice(["works_at", "works_at", "likes", "dislikes", "married_to", "motto"])
    subject, partner = chance.sample(PEOPLE, 2)
    start = chance.choice([None, "2019", "2020-06", "2021", "2023-02-03"])
    said = claim(
        subject, predicate, partner if predicate == "married_to" else chance.choice(THINGS)
    )
    said |= {"object_type": "text"} if predicate == "motto" else {}
    kind = chance.choice(["holds"] * 5 + ["ended", "never"])
    end = chance.choice([None, None, "2024", "2025-05"])
    return said | {"kind": kind, "valid_from": start if kind == "holds" else None, "valid_to": end}


def tell(space, messages):
    for id_, at, claims in messages:
        say(space, id_, json.dumps(claims), *claims, at=at, speaker="Narrator")


def present(space):
    facts = space.facts(as_of="all")
    names = {fact.id: (*sorted([fact.subject, fact.object]), fact.predicate) for fact in facts}
    shown = [
        (
            names[fact.id],
            (fact.valid_from or "", fact.valid_to or "", fact.status),
            sorted(source.message_id for source in fact.sources),
            sorted(map(names.get, fact.conflicts_with)),
            names.get(fact.replaced_by, ()),
        )
        for fact in facts
    ]
    return sorted(shown), sorted(entity.name for entity in space.entities())


def past(space, commits):
    return {
        (number, fact.id): (fact.valid_from, fact.valid_to, {s.message_id for s in fact.sources})
        for number in range(1, commits + 1)
        for fact in space.facts(as_of="all", known_at=f"commit:{number}")
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("ERASURE_SEEDS", "4"))))
def test_erasing_equals_never_having_been_told(tmp_path, seed):
    chance = random.Random(seed)
    days = chance.sample(range(1, 29), 9)
    messages = [
        (
            f"m{day}",
            f"2026-01-{day:02}",
            [random_claim(chance) for _ in range(chance.randint(1, 3))],
        )
        for day in days
    ]
    erased = {message[0] for message in chance.sample(messages, 3)}
    rest = [message for message in messages if message[0] not in erased]
    with open_told(tmp_path / "erased") as db, open_told(tmp_path / "never") as other:
        space = db.space()
        tell(space, messages)
        commits = space.log()[-1].number
        recorded = past(space, commits)
        for id_ in sorted(erased):
            space.erase(message_id=id_)
        tell(other.space(), rest)
        assert present(space) == present(other.space())
        assert past(space, commits) == {
            key: (start, end, sources - erased)
            for key, (start, end, sources) in recorded.items()
            if sources - erased
        }
        unused = [word for word in PEOPLE + THINGS if word not in json.dumps(rest)]
        assert traces(tmp_path / "erased", *unused) == []
        assert "(erased)" not in everything(space)
        assert_sound(space)
