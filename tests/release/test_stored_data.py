"""Data that a release stored opens, whole, in every later one."""

import json
import shutil

import pytest

from hitherto.service.keys import Keys
from tests.release.stored import HERE, SPACE, answer
from tests.support.spaces import claim, objects, open_db


def within(expected, found):
    """`found`, without the fields that later releases added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: within(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return [within(*pair) for pair in zip(expected, found, strict=True)]
    return found


@pytest.mark.parametrize("name", ["format-1"])
def test_a_stored_space_gives_its_answers_and_takes_writes(tmp_path, name):
    shutil.copytree(HERE / name / "data", tmp_path / "data")
    with open_db(tmp_path / "data") as db:
        space = db.space(SPACE)
        assert db.space_ids() == [SPACE]
        for method, arguments, expected in json.loads((HERE / name / "answers.json").read_bytes()):
            assert within(expected, answer(space, method, arguments)) == expected, (
                method,
                arguments,
            )
        assert space.verify().ok
        assert space.sync().edits == []
        assert Keys(db).check((HERE / name / "key.txt").read_text().strip()).spaces == ["acme:*"]

        space.add_facts([claim("Bex", "lives_in", "Bath", "2026-08")])
        assert objects(space.facts("Bex", "lives_in")) == ["Bath"]
        assert space.ontology().predicates["seats"].authority == ["billing"]
        assert space.verify().ok
