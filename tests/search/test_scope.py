"""Times and filters. Each applies before the cut to the best hits."""

import pytest

from tests.support.searching import claim, objects, say, texts


def test_t6_a_superseded_fact_is_not_current(space):
    first = space.add_facts([claim("Noor", "lives_in", "Turin", valid_from="2019")])
    assert objects(space.search("where does Noor live")) == ["Turin"]
    space.add_facts([claim("Noor", "lives_in", "Ghent", valid_from="2024")])

    def found(**times):
        hits = space.search("where does Noor live", kinds=["fact"], **times)
        return {(hit.fact.object, hit.fact.valid_from, hit.fact.valid_to) for hit in hits}

    assert found() == {("Ghent", "2024", None)}
    assert found(as_of="2020") == {("Turin", "2019", "2024")}
    assert found(as_of="all") == {("Turin", "2019", "2024"), ("Ghent", "2024", None)}
    assert found(known_at=f"commit:{first.number}") == {("Turin", "2019", None)}


def test_many_past_facts_do_not_crowd_out_the_current_one(space):
    past = [claim("Noor", "lives_in", f"Noor {n}", valid_from=str(1700 + n)) for n in range(300)]
    space.add_facts([*past, claim("Noor", "lives_in", "Ghent", valid_from="2024")])
    assert objects(space.search("Noor lives", 1, ["fact"])) == ["Ghent"]


def test_a_retracted_fact_and_its_entity_are_gone(space):
    commit = space.add_facts([claim("Noor", "lives_in", "Turin")])
    assert {hit.kind for hit in space.search("Turin")} >= {"fact", "entity"}
    space.retract(commit.added[0].id)
    assert space.search("Turin", as_of="all") == []
    assert space.search("Turin", kinds=["entity"], known_at="commit:1")[0].entity.name == "Turin"


def test_messages_and_notes_have_both_times(space):
    say(space, "The code is 1111.", at="2026-01-10")
    space.add_note("The code is 2222.", key="door", at="2026-02-10")
    space.add_note("The code is 3333.", key="door", at="2026-04-10")
    say(space, "The code is 4444.", at="2026-03-10")

    def codes(**times):
        return sorted(text[-2] for text in texts(space.search("code", **times)))

    assert codes() == ["1", "3", "4"]
    assert codes(as_of="2026-02") == ["1", "2"]
    assert codes(as_of="all") == ["1", "2", "3", "4"]
    assert codes(known_at="commit:2") == ["1", "2"]
    space.remove_note("door")
    assert codes() == ["1", "4"]


def test_later_writes_do_not_change_a_past_answer(space):
    say(space, "Tea with milk.", "Green tea, please, and more tea.", conversation="c")
    before = space.search("tea milk", explain=True)
    say(space, "Milk, milk and tea.", "No milk.", conversation="c")
    assert space.search("tea milk", known_at="commit:2", explain=True) == before


@pytest.fixture
def team(opened):
    space = opened(extractor="builtin").space("s")
    say(space, "I live in Oslo.", conversation="a", speaker="Ana", metadata={"ticket": 7})
    say(space, "I live in Rome.", conversation="b", speaker="Ben", speaker_id="u2")
    space.add_note("People live far apart.", metadata={"ticket": 8})
    space.add_facts([claim(f"Live {n}", "owns", "Live", metadata={"n": n}) for n in range(60)])
    return space


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"conversation": "a"}, {"I live in Oslo.", "Ana lives in Oslo"}),
        ({"speaker": "ben"}, {"I live in Rome.", "Ben lives in Rome"}),
        ({"speaker": "u2", "kinds": ["fact"]}, {"Ben lives in Rome"}),
        ({"speaker": "Ben", "conversation": "a"}, set()),
        ({"predicate": "resides_in"}, {"Ana lives in Oslo", "Ben lives in Rome"}),
        ({"predicate": "unheard_of"}, set()),
        ({"where": {"ticket": "7"}}, {"I live in Oslo.", "Ana lives in Oslo"}),
        ({"where": {"ticket": 8}}, {"People live far apart."}),
        ({"where": {"n": 3}}, {"Live 3 owns Live"}),
        ({"kinds": "note"}, {"People live far apart."}),
    ],
)
def test_filters(team, filters, expected):
    assert set(texts(team.search("live", 2, **filters))) == expected


def test_a_fact_names_its_message(team):
    message, fact = (team.search("Oslo", kinds=[kind])[0] for kind in ("message", "fact"))
    assert (fact.message_id, fact.conversation, fact.speaker) == (message.message_id, "a", "Ana")


def test_a_cursor_goes_on_where_the_limit_stopped(team):
    first = team.search("live", 5)
    team.add_facts([claim("Live", "likes", "Live")])
    assert first + team.search("live", 5, cursor=first.next_cursor) == team.search(
        "live", 10, known_at=f"commit:{first.commit}"
    )


def test_nothing_crosses_between_spaces(opened):
    db = opened()
    for name, city in [("a", "Turin"), ("b", "Ghent"), ("a", "Oslo")]:
        db.space(name).add_facts([claim("Noor", "likes", city)])
        assert {hit.space for hit in db.space(name).search("Noor")} == {name}
    assert sorted(objects(db.space("a").search("Noor"))) == ["Oslo", "Turin"]
    assert objects(db.space("b").search("Noor")) == ["Ghent"]


def test_an_empty_space_stays_uncreated(space):
    assert space.search("anything") == []
    space.prepare_search()
    assert not space.path.exists()
