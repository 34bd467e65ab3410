"""Conversations in; facts, their evidence and their files out."""

import shutil
from pathlib import Path

import pytest

from hitherto import HithertoError
from hitherto.errors import Conflict, InvalidInput, LedgerDamaged, LimitExceeded, NotFound
from tests.support.spaces import claim, files_of, objects, open_db, windows

EXAMPLE = Path(__file__).parents[2] / "examples/team-chat.txt"


def say(space, at, text, speaker="Ana", **more):
    return space.add_messages([{"speaker": speaker, "at": at, "text": text, **more}], "c1")


def test_a_change_of_host_and_a_late_correction(space):
    say(space, "2026-02-02T12:00:00Z", "We deploy to Heroku")
    before = say(space, "2026-04-10T12:00:00Z", "actually, we moved to Fly.io", "Ben")

    assert objects(space.facts(predicate="deploys_to")) == ["Fly.io"]
    (march,) = space.facts(predicate="deploys_to", as_of="March 2026")
    assert march.object == "Heroku"
    (source,) = space.why(march.id).sources
    assert (source.quote, source.speaker, source.extractor) == (
        "We deploy to Heroku",
        "Ana",
        "builtin",
    )
    assert source.quote in (space.path / source.path).read_text().split("\n")[source.line - 1]
    assert "Heroku" in (space.path / march.path).read_text()

    space.add_facts([claim(march.subject, "deploys_to", "Render", "2026-02-20")])
    assert objects(space.facts(predicate="deploys_to", as_of="2026-03")) == ["Render"]
    for known_at in (f"commit:{before.number}", before.recorded_at):
        (then,) = space.facts(predicate="deploys_to", as_of="2026-03", known_at=known_at)
        assert then == march


def test_everything_comes_back_from_the_ledger_alone(tmp_path):
    def answers(space):
        reads = [space.facts(as_of="all"), space.history("Ana"), space.changes(), space.log()]
        reads += [space.neighbors("Ben", 2), space.paths("Ben", "Dara"), space.messages()]
        return reads + [space.why(fact.id) for fact in reads[0]]

    with open_db(tmp_path) as db:
        space = db.space("acme")
        space.ingest(EXAMPLE)
        space.retract(space.facts("Ben", "has_pet")[0].id, reason="a neighbour's")
        space.end(space.facts("Atlas", "uses", "Redis")[0].id, "2026-08")
        expected = answers(space)
    files = files_of(space)
    for path in space.path.iterdir():
        if path.name != "ledger":
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    with open_db(tmp_path, extractor="none") as db:
        db.space("acme").rebuild()
        assert answers(db.space("acme")) == expected
    assert files_of(space) == files


def test_a_file_ingested_twice_adds_nothing(space):
    first, second = space.ingest(EXAMPLE), space.ingest(EXAMPLE)
    assert first.fact_count > 20
    assert (second.commit, second.messages, second.facts) == (first.commit, 0, [])


def test_a_bad_row_refuses_the_file_or_is_skipped(space, tmp_path):
    table = tmp_path / "claims.csv"
    table.write_text(
        "subject,predicate,object,valid_from,valid_to\n"
        "Ana,knows,Ben,2020,\nAna,knows,Cy,2024,2021\nAna,knows,Di,someday,\n"
    )
    with pytest.raises(InvalidInput, match=r"claims.csv line 3.*before"):
        space.ingest(table)
    assert not space.path.exists()

    report = space.ingest(table, skip_invalid=True)
    assert [one.place for one in report.skipped] == ["claims.csv line 3", "claims.csv line 4"]
    assert objects(space.facts("Ana")) == ["Ben"]
    assert space.ingest(table, skip_invalid=True).commit == report.commit


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (claim("Ana", "knows", "Ben", "the other day"), "valid_from"),
        (claim("Ana", "knows", "Ben", "2026-02-30"), "valid_from"),
        (claim("Ana", "knows", "Ben", "2024", "2021"), "before"),
        (claim(" ", "knows", "Ben"), "subject"),
        (claim("Ana", "knows", ""), "object"),
        (claim("Ana", "knows", None), "object"),
        (claim("A" * 501, "knows", "Ben"), "500"),
        (claim("Ana", "knows", "Ben", valid_form="2020"), "did you mean 'valid_from'"),
        (claim("Ana", "knows", "Ben", kind="maybe"), "kind"),
        (claim("Ana", "knows", "\ud800"), "Unicode"),
        (claim("Ana", "knows", "Ben", replaces="f0"), "replaces"),
        ("Ana knows Ben", "mapping"),
    ],
)
def test_one_bad_claim_writes_nothing(space, bad, cause):
    with pytest.raises(HithertoError, match=f"claim 2.*{cause}"):
        space.add_facts([claim("Ana", "owns", "kayak"), bad])
    assert not space.path.exists()


@pytest.mark.parametrize(
    ("read", "error"),
    [
        (lambda space: space.facts(as_of="whenever"), InvalidInput),
        (lambda space: space.facts(known_at="commit:9"), InvalidInput),
        (lambda space: space.facts(""), InvalidInput),
        (lambda space: space.facts(limit=0), InvalidInput),
        (lambda space: space.facts(cursor="next"), InvalidInput),
        (lambda space: space.neighbors("Ana", direction="up"), InvalidInput),
        (lambda space: space.neighbors("Ana", depth=7), LimitExceeded),
        (lambda space: space.changes("2026", "2025"), InvalidInput),
        (lambda space: space.why("f0"), NotFound),
    ],
)
def test_a_bad_read_is_an_error_and_not_an_empty_answer(space, read, error):
    space.add_facts([claim("Ana", "owns", "kayak")])
    with pytest.raises(error):
        read(space)


def test_reading_never_creates_a_space(db, space):
    reads = [space.facts(), space.history("Ana"), space.neighbors("Ana"), space.paths("A", "B")]
    reads += [space.changes(), space.notes(), space.messages("c1"), space.log(), space.entities()]
    assert reads == [[]] * len(reads)
    assert space.add_facts([]).number == space.rebuild().number == 0
    assert not space.path.exists()
    assert db.space_ids() == []


def test_a_message_id_is_stored_once(space):
    first = say(space, "2026-04-10T12:00:00Z", "I live in Lisbon.", id="m1")
    again = say(space, "2026-04-10T12:00:00Z", "I live in Lisbon.", id="m1")
    assert (again.number, again.added) == (first.number, [])
    with pytest.raises(Conflict, match=r"m1.*another text"):
        say(space, "2026-04-10T12:00:00Z", "I live in Porto.", id="m1")


@pytest.mark.parametrize("at", [None, "2026-04-10T12:00:00Z"])
def test_messages_without_distinct_times_keep_their_order(space, at):
    texts = ["I live in Lisbon.", "I moved to Porto."]
    space.add_messages([{"speaker": "Ana", "at": at, "content": text} for text in texts])
    assert objects(space.facts("Ana", "lives_in")) == ["Porto"]


def test_end_and_retract(space):
    space.add_facts([claim("Ana", "works_at", "Acme", "2018")])
    brio = space.add_facts([claim("Ana", "works_at", "Brio", "2022")]).added[-1]

    with pytest.raises(InvalidInput, match="before its start"):
        space.end(brio.id, "2020")
    ended = space.end(brio.id, "2025-06", reason="left")
    assert [(f.id, f.valid_to, f.status, f.end_reason) for f in ended.added] == [
        (brio.id, "2025-06", "ended", "left")
    ]
    assert space.end(brio.id, "2025-06").number == ended.number

    gone = space.retract(brio.id)
    assert windows(space.facts("Ana", as_of="all")) == [("Acme", "2018", None)]
    assert space.why(brio.id).fact.status == "retracted"
    assert space.retract(brio.id).number == gone.number
    assert len(space.history("Ana")) == 5


def test_ending_an_earlier_spell_leaves_the_later_one(space):
    spells = [claim("Ana", "owns", "kayak", "2010", "2015"), claim("Ana", "owns", "kayak", "2020")]
    first = space.add_facts(spells).added[0]
    space.end(first.id, "2012")
    assert windows(space.facts(as_of="all")) == [("kayak", "2010", "2012"), ("kayak", "2020", None)]


def test_every_hop_is_filtered_by_time(space):
    space.add_facts(
        [
            claim("Ana", "works_at", "Acme", "2015", "2018"),
            claim("Ben", "works_at", "Acme", "2020"),
            claim("Cy", "employs", "Di", "2020"),
        ]
    )
    assert space.paths("Ana", "Ben") == space.paths("Ana", "Ben", as_of="2016") == []
    assert [p.entities for p in space.paths("Ana", "Ben", as_of="all")] == [["Ana", "Acme", "Ben"]]
    assert space.paths("Ana", "Ben", as_of="all", together=True) == []
    assert [f.subject for f in space.neighbors("Ana", 2, as_of="2016")] == ["Ana"]
    assert objects(space.facts("Di", "employed_by")) == ["Cy"]
    assert [f.subject for f in space.neighbors("Cy", predicates=["employs"], direction="out")] == [
        "Di"
    ]


def test_a_cursor_is_stable_under_writes(space):
    space.add_facts([claim("Ana", "owns", f"item {n}", str(2000 + n)) for n in range(5)])
    first = space.facts(limit=3)
    space.add_facts([claim("Ana", "owns", "heirloom", "1990")])
    rest = space.facts(limit=3, cursor=first.next_cursor)
    assert objects(first + rest) == [f"item {n}" for n in range(5)]
    assert rest.next_cursor is None


def test_recording_time_rises_though_the_clock_steps_back(space, clock):
    first = space.add_facts([claim("Ana", "lives_in", "Lisbon")])
    clock.set("2026-01-01T00:00:00")
    second = space.add_facts([claim("Ana", "lives_in", "Porto")])
    assert second.recorded_at > first.recorded_at
    assert objects(space.facts()) == ["Porto"]


def test_a_changed_ledger_refuses_writes(space):
    space.add_facts([claim("Ana", "lives_in", "Lisbon")])
    space.add_facts([claim("Ben", "lives_in", "Porto")])
    segment = space.path / "ledger/000001.md"
    segment.write_bytes(damaged := segment.read_bytes().replace(b"Lisbon", b"London", 1))
    with pytest.raises(LedgerDamaged, match=r"000001\.md"):
        space.add_facts([claim("Cy", "lives_in", "Faro")])
    assert segment.read_bytes() == damaged


def test_too_many_tied_values_are_refused(space):
    with pytest.raises(LimitExceeded, match="many-valued"):
        space.add_facts([claim("Ana", "lives_in", f"town {n}") for n in range(501)])
