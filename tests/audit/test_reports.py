"""Audit reports."""

import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from hitherto.errors import InvalidInput, LimitExceeded
from tests.support.auditing import AWKWARD, fill
from tests.support.cli import hitherto
from tests.support.erasing import Told, say
from tests.support.spaces import claim, objects, open_db


@pytest.fixture
def corrected(db, space, clock):
    fill(space).add_facts(
        [claim("Ana", "likes", "tea", "2020"), claim("Bo", "uses", "vim", "2020")]
    )
    clock.set("2026-05-01")
    admin = db.space("acme", actor="noor")
    admin.add_facts([claim("Ana", "lives_in", "Lisbon", "2026-03-20")])
    admin.retract(admin.facts(object="tea")[0].id, reason="misheard", on_behalf_of="u7")
    return space


def kinds(report):
    return {one.after.object: one.kind for one in report.differences}


def test_what_was_believed_and_what_was_corrected_since(corrected):
    report = corrected.audit(known_at="2026-04-03", entity="Ana")
    assert sorted(objects(report.facts)) == ["Porto", "Qrt", "tea"]
    assert kinds(report) == {"Porto": "revised", "Lisbon": "added", "tea": "retracted"}
    assert (report.commit, report.head) == (4, corrected.verify().head)
    source = corrected.facts(object="Porto", as_of="all")[0].sources[0]
    for words in (
        "> I live in Porto",
        "Extracted by builtin. Recorded by app in commit 2",
        f"{source.path}, line {source.line}",
        "by noor for u7: misheard",
        report.head,
    ):
        assert words in report.text
    assert "vim" not in report.text
    assert corrected.audit(entity="Ana").differences == []


def test_a_diff_on_each_axis(corrected):
    world = corrected.audit_diff(as_of="2023", to_as_of="2026-01", entity="Ana")
    assert kinds(world) == {"Brio": "ended", "Qrt": "began"}
    assert kinds(corrected.audit_diff(as_of="2023")) == {
        "Brio": "ended",
        "Qrt": "began",
        "Lisbon": "began",
    }
    times = {"known_at": "commit:6", "to_known_at": "commit:5"}
    assert kinds(corrected.audit_diff(as_of="2026-04", **times)) == {"tea": "retracted"}
    assert kinds(corrected.audit_diff(as_of="2023", known_at="commit:4")) == {"tea": "retracted"}


def test_a_name_from_another_time_and_a_merge(corrected):
    corrected.add_facts([claim("Ana Costa", "uses", "emacs", "2020")])
    corrected.merge("Ana", "Ana Costa")
    assert "Porto" in objects(corrected.audit(known_at="commit:4", entity="Ana").facts)
    assert kinds(corrected.audit(known_at="commit:4", entity="Ana"))["emacs"] == "added"
    assert "No entity is called Nobody" in corrected.audit(entity="Nobody").text


def test_the_model_notes_and_later_erasures_are_named(tmp_path):
    told = Told()
    told.model = "small-1"
    with open_db(tmp_path, extractor=told) as db:
        say(db.space(), "m1", "I like tea.", claim("Ana", "likes", "tea", "2020"))
        db.space().add_note("Be brief.", key="style")
        say(db.space(), "m2", "Zanzibar.")
        db.space().erase(message_id="m2")
        text = db.space().audit(known_at="commit:5").text
    assert all(words in text for words in ("model small-1", "> Be brief.", "erased afterwards"))


def test_an_empty_space_a_wrong_format_and_a_limit(db, space):
    assert (space.audit().facts, space.audit_diff().head) == ([], None)
    with pytest.raises(InvalidInput, match="format"):
        space.audit(format="pdf")
    fill(space)
    with open_db(db.settings.data, max_traversal_facts=1) as small, pytest.raises(LimitExceeded):
        small.space("acme").audit()


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def awkward_report(space, format):
    for text in AWKWARD:
        space.add_facts([claim(text, "likes", text, "2020", reason=text)], on_behalf_of=text)
        space.add_note(f"{text}\n\n# <img src=x>", key=text)
    return space.audit(format=format).text


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_text_stays_text(space, format):
    text = awkward_report(space, format)
    page = Parsed(text if format == "html" else MarkdownIt().enable("table").render(text))
    assert not page.tags & {"script", "img", "a", "code", "link"}
    assert all(f"{one} likes {one}" in page.text for one in AWKWARD)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser(space, tmp_path):
    (file := tmp_path / "audit.html").write_text(awkward_report(space, "html"), encoding="utf-8")
    options = [
        "--headless",
        "--no-sandbox",
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
    ]
    shown = subprocess.run(["chromium", *options, file.as_uri()], capture_output=True, check=True)
    assert "<title>Audit: acme</title>" in shown.stdout.decode()
    assert all(one in Parsed(shown.stdout.decode()).text for one in AWKWARD)


def test_the_command(db, corrected, tmp_path):
    audit = ("audit", "--data", db.settings.data, "--space", "acme", "--known-at", "2026-04-03")
    assert hitherto(*audit).out.startswith("# Audit: acme")
    assert "Retracted" in hitherto(*audit, "--diff").out
    hitherto(*audit, "--entity", "Ana", "-o", tmp_path / "ana.html")
    assert (tmp_path / "ana.html").read_text().startswith("<!doctype html>")
    assert "--known-at does not go with --reads" in hitherto(*audit, "--reads", code=None).err
