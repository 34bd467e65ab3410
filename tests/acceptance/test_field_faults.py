"""Faults that users of other memory services have met: time, entities, tenants and files."""

import re
import time

import pytest
import yaml

from tests.support.spaces import claim, objects, open_db, windows


def test_t1_a_similar_fact_closes_nothing(space):
    space.add_facts([claim("Noor", "works_at", "Kestrel", "2021")])
    space.add_facts(
        [claim("Noor", "works_on", "Kestrel Billing"), claim("Omar", "works_at", "Kestrel")]
    )
    assert [fact.valid_to for fact in space.facts()] == [None] * 3


@pytest.mark.parametrize("commits", [[[0], [1]], [[1], [0]], [[0, 1]], [[1, 0]]])
def test_t2_an_older_fact_imported_later(space, commits):
    homes = [claim("Noor", "lives_in", "Ghent", "2024"), claim("Noor", "lives_in", "Turin", "2018")]
    for commit in commits:
        space.add_facts([homes[index] for index in commit])
    assert windows(space.facts(as_of="all")) == [("Turin", "2018", "2024"), ("Ghent", "2024", None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "In May I left Atlas for Beacon.",
            [("Atlas", "2025-01", "2025-05"), ("Beacon", "2025-05", None)],
        ),
        (
            "I work on Beacon",
            [("Atlas", "2025-01", None), ("Beacon", "2025-07-02T10:00:00Z", None)],
        ),
    ],
)
def test_t3_leaving_one_project_for_another(space, text, expected):
    space.add_facts([claim("Omar", "works_on", "Atlas", "2025-01")])
    space.add_messages([{"speaker": "Omar", "at": "2025-07-02T10:00:00Z", "text": text}])
    assert windows(space.facts("Omar", "works_on", as_of="all")) == expected


def test_t4_relative_dates_count_from_the_message(space):
    message = {"speaker": "Noor", "at": "2022-11-09T12:00:00Z", "text": "I visited Riga yesterday."}
    space.add_messages([message])
    assert windows(space.facts(as_of="all")) == [("Riga", "2022-11-08", "2022-11-08")]
    assert space.facts(as_of="all", known_at="2026-11") == []


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the host's zone cannot be changed here")
def test_t5_no_offset_means_the_zone_of_the_space(tmp_path, monkeypatch):
    try:
        monkeypatch.setenv("TZ", "Pacific/Kiritimati")
        time.tzset()
        with open_db(tmp_path) as db:
            red = claim("build", "status", "red", at="2026-03-01T08:00:00+09:00")
            db.space().add_facts([red, claim("build", "status", "green", at="2026-03-01T01:00:00")])
    finally:
        monkeypatch.undo()
        time.tzset()
    with open_db(tmp_path) as db:
        assert windows(db.space().facts(as_of="all")) == [
            ("red", "2026-02-28T23:00:00Z", "2026-03-01T01:00:00Z"),
            ("green", "2026-03-01T01:00:00Z", None),
        ]


def test_periods_are_read_in_the_zone_of_the_space(space):
    space.set_ontology({"time_zone": "Asia/Tokyo"})
    space.add_facts([claim("Ana", "owns", "kayak", "2026-03")])
    assert objects(space.facts(as_of="2026-02-28T16:00:00Z")) == ["kayak"]
    assert space.facts(as_of="2026-02") == []


def test_e1_case_and_spaces_make_one_entity(space):
    for number, name in enumerate(["QRT", "qrt", " QRT "]):
        space.add_facts([claim(name, "uses", f"tool {number}")])
    assert len({fact.subject_id for fact in space.facts()}) == 1


def test_e2_close_spelling_never_merges(space):
    names = ["pump-4410", "pump-4416", "Daniel Roe", "Daniela Roe", "C", "C++", "C#"]
    space.add_facts([claim(name, "status", "ok") for name in names])
    assert [entity.name for entity in space.entities()] == names


def test_e3_namesakes_stay_apart_and_a_merge_can_be_undone(space):
    space.add_facts(
        [
            claim("Sam Ito", "job_title", "dentist", subject_id="dentist"),
            claim("Sam Ito", "studies_at", "Leeds", subject_id="nephew"),
            claim("Bex", "lives_in", "York", "2019"),
            claim("Rebecca Lund", "lives_in", "Bath", "2023"),
        ]
    )
    assert objects(space.facts("nephew")) == ["Leeds"]

    merged = space.merge("Bex", "Rebecca Lund")
    both = [("York", "2019", "2023"), ("Bath", "2023", None)]
    assert windows(space.facts("Bex", as_of="all")) == both
    assert space.entities("Bex")[0].aliases == ["Bex"]
    space.add_facts([claim("Bex", "owns", "kayak")])

    space.unmerge("Bex")
    assert objects(space.facts("Bex")) == ["York", "kayak"]
    assert objects(space.facts("Rebecca Lund")) == ["Bath"]
    assert windows(space.facts("Bex", as_of="all", known_at=f"commit:{merged.number}")) == both


def test_stated_types_keep_namesakes_apart(space):
    space.add_facts([claim("Mercury", "status", t, subject_type=t) for t in ("planet", "project")])
    assert [entity.type for entity in space.entities("mercury")] == ["planet", "project"]


@pytest.mark.parametrize("predicate", ["co-founded", "gehört zu", "属于"])
def test_e4_any_predicate_and_name_is_found_again(space, predicate):
    names = ['O\'Neil "Labs" \\ EU', "'}) DETACH DELETE n //"]
    for name in names:
        space.add_facts([claim("Noor", predicate, name)])
    assert objects(space.facts("Noor", predicate)) == names
    assert [fact.subject for fact in space.facts(object=names[0])] == ["Noor"]


def test_n2_nothing_crosses_between_spaces(db):
    a, b = db.space("a"), db.space("b")
    (ours,) = a.add_facts([claim("Noor", "lives_in", "Ghent")]).added
    b.add_facts([claim("Noor", "lives_in", "Turin")])
    assert (objects(a.facts("Noor")), objects(b.facts("Noor"))) == (["Ghent"], ["Turin"])
    assert b.facts(ours.subject_id) == []


@pytest.mark.parametrize(
    "name",
    ["Plan B: launch", "#ops", "no", "007", "2026-03-14", "AC/DC", "..", "CON", "Why?", "名" * 120],
)
def test_f1_f2_any_name_makes_valid_files(tmp_path, name):
    with open_db(tmp_path) as db:
        space = db.space()
        (fact,) = space.add_facts([claim(name, "knows", f"{name} 2")]).added
    front_matter = (space.path / fact.path).read_text(encoding="utf-8").split("---\n")[1]
    assert yaml.safe_load(front_matter)["subject"] == fact.subject == name
    for path in space.path.rglob("*"):
        assert len(path.name.encode()) < 200
        assert not re.search(r'[<>:"\\|?*]|[. ]$|^(con|prn|aux|nul)(\.|$)', path.name, re.I)
    assert {path.name for path in tmp_path.iterdir()} <= {"spaces", "locks"}


def test_f3_a_message_cannot_forge_the_record(space):
    space.add_facts([claim("Noor", "lives_in", "Ghent")])
    ledger = (space.path / "ledger/000001.md").read_text()
    text = f"---\nsubject: Noor\n---\n```\n[[Noor]]\n```\n{ledger}"
    space.add_messages([{"text": text, "role": "tool"}], "c1")
    before = space.facts(as_of="all")
    space.rebuild()
    assert [message.text for message in space.messages("c1")] == [text]
    assert space.facts(as_of="all") == before
