"""Faults that users of other memory services have met, in Python and through a server alike."""

import pytest

from tests.support.erasing import traces
from tests.support.server import claim, shared_server


@pytest.fixture(params=["embedded", "served"])
def either(request, tmp_path_factory):
    """A `Hitherto` or a `Client`, and its data folder."""
    if request.param == "served":
        server = shared_server(tmp_path_factory)
        return server.client(), server.data
    db = request.getfixturevalue("db")
    return db, db.settings.data


def test_s3_an_empty_space_gives_empty_results(either):
    db, _ = either
    space = db.space("never-written")
    assert space.search("anything") == space.facts() == space.notes() == space.conversations() == []
    assert space.export().files == {"facts.jsonl": ""}
    assert space.context("anything").text == "" and not space.ask("Where is Ana?").answered
    assert space.verify().ok and "never-written" not in db.space_ids()


@pytest.mark.parametrize("name", ["team-blue", "main", "7c1e0b52-93aa-4d0e-b1f4-5a6c2e8d9f10"])
def test_n1_an_id_that_one_call_accepts_works_in_all(either, name):
    db, data = either
    space = db.space(name)
    space.add_facts([claim("Noor", "lives_in", "Timbuktu")])
    assert space.search("Timbuktu")[0].fact.object == "Timbuktu"
    assert space.erase(entity="Noor").facts == 1
    assert space.search("Timbuktu", as_of="all") == traces(data / "spaces" / name, "Timbuktu") == []
    assert space.verify().ok
    db.delete_space(name)
    assert name not in db.space_ids()
