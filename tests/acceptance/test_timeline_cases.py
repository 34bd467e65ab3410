"""The worked time cases, in every arrival order, through the public API."""

import json
from itertools import permutations
from pathlib import Path

import pytest

from tests.support.spaces import objects

CASES = json.loads((Path(__file__).parents[1] / "cases/timelines.json").read_text())
SYMMETRIC = {"married_to", "sibling_of", "knows"}


def row(subject, predicate, object_, valid_from, valid_to):
    ends = sorted([subject, object_]) if predicate in SYMMETRIC else [subject, object_]
    return *ends, predicate, valid_from or "", valid_to or ""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_every_order_gives_the_same_facts(db, case):
    batches = [[[claim] for claim in order] for order in permutations(case["claims"])]
    for number, commits in enumerate([*batches, [case["claims"]]]):
        space = db.space(f"order-{number}")
        for claims in commits:
            space.add_facts(claims)

        facts = space.facts(as_of="all")
        found = [row(f.subject, f.predicate, f.object, f.valid_from, f.valid_to) for f in facts]
        assert sorted(found) == sorted(row(*fact) for fact in case["facts"])
        assert sorted(f.object for f in facts if f.conflicts_with) == sorted(case["conflicts"])
        for read in case["reads"]:
            answer = space.facts(read["subject"], read["predicate"], as_of=read["as_of"])
            assert objects(answer) == read["objects"]
            assert [f.object for f in answer if not f.certain] == read["uncertain"]
