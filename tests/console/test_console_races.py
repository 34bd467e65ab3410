"""Input that outruns the page, and answers that come late, twice or not at all."""

import re

import pytest

from tests.support.server import claim

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def fact(space):
    return space.add_facts([claim(valid_from="2022")]).added[0]


def test_a_quick_typist_loses_no_key(console, space, fact):
    page = console.open(space=space.id, fact=fact.id).page
    console.stop_timers()
    console.click("End")
    page.keyboard.type("2024-02\n")
    expect(page.locator(".versions")).to_contain_text("2022 – Feb 2024")
    expect(page.get_by_role("button", name="End", exact=True)).to_be_focused()

    console.click("All predicates")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Show only")).to_have_count(0)
    console.click("Correct")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Correct")).to_be_focused()

    console.click("Ask", "link")
    page.get_by_label("Ask or search").press_sequentially("Brio\n")
    expect(page).to_have_url(re.compile("q=Brio$"))


def test_enter_writes_once_and_never_by_accident(console, space, fact):
    page = console.open(space=space.id, fact=fact.id).page
    with console.holding(re.compile("/(end|retract)$")) as writes:
        page.get_by_role("button", name="End").press("Enter")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Retract").focus()
        for _ in range(3):
            page.keyboard.down("Enter")
        page.keyboard.up("Enter")
        page.keyboard.type("twice")
        page.locator("form").evaluate("form => { form.requestSubmit(); form.requestSubmit() }")
        console.until(lambda: writes)
    expect(page.locator(".badge.retracted").first).to_be_visible()
    assert [route.request.post_data_json for route in writes] == [
        {"fact_id": fact.id, "reason": "twice"}
    ]


def test_a_refresh_keeps_what_is_being_typed_even_if_it_fails(console, space, fact):
    page = console.open(space=space.id, fact=fact.id).page
    console.click("Correct")
    page.get_by_label("Reason").fill("half a")
    space.end(fact.id, "2025")
    expect(page.get_by_label("True until")).to_have_value("2025")
    expect(page.locator(".extent")).to_contain_text("0 facts")

    page.route(re.compile("/(why|graph_history)"), lambda route: route.abort())
    space.add_facts([claim("Ben")])
    expect(page.get_by_role("alert")).to_have_count(2)
    console.forgive("ERR_FAILED")
    page.keyboard.type(" thought")
    expect(page.get_by_label("Reason")).to_have_value("half a thought")


def test_a_late_answer_undoes_nothing_done_since(console, space, fact):
    page = console.open(space=space.id, fact=fact.id).page
    console.click("Correct")
    page.get_by_label("Object").fill("Acme")
    with console.holding("**/correct"):
        console.click("Save the correction")
        console.click("Add", "link")
        page.get_by_label("Paste it").fill("Ana: I live in Lisbon.")
    expect(page.get_by_text("Corrected.")).to_be_visible()
    assert "fact=" not in page.evaluate("location.hash")

    with console.holding("**/ingest*"):
        console.click("Add the conversation")
        page.get_by_label("Paste it").fill("Ben: I live in")
    expect(page.get_by_text("1 new message")).to_be_visible()
    expect(page.get_by_label("Paste it")).to_have_value("Ben: I live in")


def test_what_happens_before_an_answer_is_not_lost(console, space, fact):
    with console.holding("**/events*"):
        page = console.open(space=space.id, central=0, entity="Ana").page
        space.add_facts([claim(predicate="lives_in", object="Faro"), claim("Zed", "knows", "Yan")])
    expect(page.get_by_role("link", name="Ana lives in Faro")).to_be_visible()

    with console.holding("**/entities*"):
        page.get_by_role("combobox").press_sequentially("zed\n")
    expect(page.get_by_role("heading", name="Zed")).to_be_visible()

    console.open(space=space.id, panel="ask", q="Where does Ana live?")
    expect(page.locator(".answer")).to_contain_text("Faro")
    with console.holding("**/ask?*"):
        page.get_by_label("Ask or search").fill("Where does Ana work?")
        page.keyboard.press("Enter")
        expect(page.locator(".answer")).to_have_count(0)
    expect(page.locator(".answer")).to_contain_text("Brio")
