import pytest

from hitherto.errors import AmbiguousName, Conflict, InvalidInput, NotFound
from tests.support.erasing import assert_sound, say, traces
from tests.support.spaces import claim, files_of, objects, windows

CLINIC = claim("Ana", "works_at", "Zanzibar Clinic", "2025")


@pytest.fixture(autouse=True)
def story(space):
    say(space, "m1", "I work at Brio since 2020.", claim("Ana", "works_at", "Brio", "2020"))
    say(space, "m2", "I joined Zanzibar Clinic last year.", CLINIC, conversation="hush-hush")
    say(space, "m3", "I live in Ghent.", claim("Omar", "lives_in", "Ghent"), speaker="Omar")


@pytest.mark.parametrize(
    "target",
    [
        {"message_id": "m2"},
        {"conversation": "hush-hush"},
        {"entity": "zanzibar CLINIC"},
        {"speaker": "ana", "conversation": "hush-hush"},
    ],
)
def test_d4_the_text_goes_and_what_it_closed_opens_again(space, erase, target):
    report = erase("zanzibar", "hush-hush", "last year", **target)
    assert (report.messages, report.claims, report.facts, report.revised) == (1, 1, 1, 1)
    assert report.commit == space.log()[-1].number
    assert windows(space.facts(subject="Ana")) == [("Brio", "2020", None)]
    assert [message.id for message in space.messages()] == ["m1", "m3"]
    assert space.search("Zanzibar") == []


def test_surviving_history_keeps_its_recorded_bounds(space, erase):
    head = f"commit:{space.log()[-1].number}"
    erase("zanzibar", message_id="m2")
    (brio,) = space.facts(subject="Ana", as_of="all", known_at=head)
    assert (brio.object, brio.valid_to, brio.replaced_by) == ("Brio", "2025", None)


def test_a_fact_with_another_source_stays_from_when_that_came(space, erase):
    before = space.log()[-1].number
    say(space, "m4", "Zanzibar Clinic hired me.", CLINIC)
    erase("last year", message_id="m2")
    (fact,) = space.facts(subject="Ana")
    assert [source.message_id for source in fact.sources] == ["m4"]
    assert objects(space.facts(subject="Ana", as_of="all", known_at=f"commit:{before}")) == ["Brio"]


def test_a_speaker(space, erase):
    erase("omar", "ghent", speaker="Omar")
    assert objects(space.facts()) == ["Zanzibar Clinic"]


def test_a_speaker_is_followed_by_id_and_namesakes_must_be_told_apart(space, erase):
    say(space, "a", "Quokkas!", speaker="Sam", speaker_id="u1")
    say(space, "b", "Wombats!", speaker="Samuel", speaker_id="u1")
    say(space, "c", "Numbats!", speaker="Sam", speaker_id="u2")
    with pytest.raises(AmbiguousName, match="u1, u2"):
        space.erase(speaker="Sam")
    erase("quokka", "wombat", "samuel", speaker="Samuel")
    assert space.messages()[-1].text == "Numbats!"


def test_a_note_with_all_its_versions(space, erase):
    space.add_note("Takes xylazine.", key="Secret Meds", about=["Ana", "Dr Quill"])
    space.add_note("Stopped xylazine.", key="Secret Meds", reason="from the Secret Meds list")
    space.remove_note("Secret Meds")
    space.add_note("Likes tea.", key="tea", about="Ana")
    assert erase("xylazine", "secret", "quill", note="Secret Meds").notes == 2
    assert [note.key for note in space.notes(as_of="all")] == ["tea"]


def test_retention_can_keep_the_facts(space, erase):
    say(space, "m4", "A recent word.", at="2026-06-01")
    facts = [(fact.id, fact.valid_from, fact.valid_to) for fact in space.facts(as_of="all")]
    report = erase("last year", "I live in", "hush-hush", before="2026-06", keep_facts=True)
    assert (report.messages, report.quotes, report.claims, report.facts) == (3, 3, 0, 0)
    assert [(f.id, f.valid_from, f.valid_to) for f in space.facts(as_of="all")] == facts
    assert [message.id for message in space.messages()] == ["m4"]
    erase("zanzibar", entity="Zanzibar Clinic")


def test_retention_without_the_facts_and_with_nothing_to_do(space, erase):
    head = space.log()[-1].number
    assert space.erase(before="2020").commit is None
    assert space.log()[-1].number == head
    erase("zanzibar", "brio", "ghent", before="2026-02")
    assert space.facts(as_of="all") == space.entities() == []


def test_a_dry_run_shows_what_would_go_and_changes_nothing(space, db):
    space.rebuild()
    files = files_of(space)
    report = space.erase(entity="Zanzibar Clinic", dry_run=True)
    assert report.preview.facts == ["Ana works at Zanzibar Clinic"]
    assert report.preview.messages == ["hush-hush m2, Ana: I joined Zanzibar Clinic last year."]
    assert files_of(space) == files
    real = space.erase(entity="Zanzibar Clinic")
    assert "zanzibar" not in real.model_dump_json().lower()
    same = {"messages", "claims", "facts", "names", "revised", "entries"}
    assert real.model_dump(include=same) == report.model_dump(include=same)


WRONG = [
    ({}, InvalidInput),
    ({"keep_facts": True}, InvalidInput),
    ({"entity": ""}, InvalidInput),
    ({"speaker": "  "}, InvalidInput),
    ({"conversation": "", "speaker": "Ana"}, InvalidInput),
    ({"before": "", "speaker": "Ana"}, InvalidInput),
    ({"before": "whenever"}, InvalidInput),
    ({"entity": "Ana", "speaker": "Ana"}, InvalidInput),
    ({"entity": "Ana", "keep_facts": True}, InvalidInput),
    ({"message_id": "m1"}, InvalidInput),
    ({"entity": "Nobody"}, NotFound),
    ({"entity": "%"}, NotFound),
    ({"speaker": "Nobody"}, NotFound),
    ({"conversation": "*"}, NotFound),
    ({"message_id": "m3", "conversation": "hush-hush"}, NotFound),
    ({"note": "none"}, NotFound),
]


def test_n3_a_wrong_target_erases_nothing(space):
    head = say(space, "m1", "The same id again.", conversation="c2").number
    for target, error in WRONG:
        with pytest.raises(error):
            space.erase(**target)
    assert space.log()[-1].number == head


def test_n3_other_spaces_are_untouched_and_none_is_made(db, space):
    say(db.space("b"), "m2", "I joined Zanzibar Clinic.", CLINIC)
    space.erase(entity="Zanzibar Clinic")
    assert objects(db.space("b").facts()) == ["Zanzibar Clinic"]
    with pytest.raises(NotFound):
        db.space("none").erase(entity="Ana")
    assert not db.space("none").path.exists()


@pytest.mark.parametrize(
    ("reason", "kept"),
    [
        ("Ticket 7: forget ZANZIBAR-clinic now", "Ticket 7: forget (erased) now"),
        ("she wrote 'i joined zanzibar clinic last year'", "(erased)"),
        ("Ticket 7", "Ticket 7"),
    ],
)
def test_the_reason_cannot_bring_the_text_back(space, data, reason, kept):
    space.erase(message_id="m2", reason=reason, on_behalf_of="dpo")
    assert (space.log()[-1].reason, space.log()[-1].on_behalf_of) == (kept, "dpo")
    assert traces(data, "zanzibar") == []


def test_a_hold_refuses_every_erasure_until_all_are_released(db, space):
    first, second = space.hold("Case 12"), space.hold()
    assert [(hold.id, hold.reason) for hold in space.holds()] == [
        (first.id, "Case 12"),
        (second.id, None),
    ]
    with pytest.raises(InvalidInput, match=second.id):
        space.release()
    space.release(second.id)
    with pytest.raises(NotFound):
        space.release(second.id)
    for call in (lambda: space.erase(before="2030"), lambda: db.delete_space("acme")):
        with pytest.raises(Conflict, match=first.id):
            call()
    space.release()
    assert space.erase(before="2030").messages == 3


@pytest.mark.parametrize("name", ["team-blue", "Quentin@example.com"])
def test_a_whole_space(db, data, space, name):
    doomed = db.space(name)
    job = say(doomed, "m1", "Xylazine helps.", claim("Ana", "likes", "xylazine"), wait=False)
    doomed.job(job.job_id, wait=60)
    doomed.search("xylazine")
    assert db.delete_space(name, dry_run=True).messages == 1
    assert db.delete_space(name).facts == 1
    assert traces(data, "xylazine", "team-blue", "quentin") == []
    assert (db.space_ids(), doomed.facts(), doomed.jobs()) == (["acme"], [], [])
    assert len(list((data / "erasures").iterdir())) == 1
    with pytest.raises(NotFound):
        db.delete_space(name)
    assert doomed.add_facts([claim("Bo", "likes", "tea")]).number == 1
    assert objects(doomed.facts()) == ["tea"]


def test_a_fact_is_absent_while_its_only_source_was_an_erased_message(db):
    def believed(commit):
        return sorted(objects(space.facts(known_at=f"commit:{commit}")))

    space = db.space("gaps")
    likes = [claim("Ana", "likes", thing, "2020") for thing in ("chess", "tea")]
    say(space, "m0", "I like chess and tea.", *likes, at="2025-01")
    gaps = []
    for month in (2, 6):
        space.add_facts([one | {"at": f"2025-0{month}"} for one in likes])
        say(space, f"m{month}", "As I said.", *likes, at=f"2025-0{month + 2}", conversation="x")
        never = {"kind": "never", "valid_from": None, "at": f"2025-0{month + 1}"}
        gaps.append(space.add_facts([one | never for one in likes]).number)
    last = space.add_facts([one | {"at": "2025-09"} for one in likes]).number
    assert len(space.history("Ana")) == 2

    space.erase(conversation="x")
    for commit in range(gaps[0] - 3, last + 2):
        found = [] if commit in gaps else ["chess", "tea"]
        assert believed(commit) == found
        hits = space.search("Ana", kinds=["fact"], known_at=f"commit:{commit}")
        assert sorted(hit.fact.object for hit in hits) == found
    assert_sound(space)
