"""Changes to the ledger's bytes, seen through the public API."""

import random
import re
import shutil

import pytest

from hitherto.errors import InvalidInput, LedgerDamaged
from hitherto.record.framing import GAP, frame, stub
from tests.support.auditing import drop_index, fill, forge, write_pages
from tests.support.spaces import claim, files_of, objects, open_db


def overwrite(file, data):
    """Some file systems flush a file that is emptied and written again, which is slow."""
    with file.open("r+b") as opened:
        opened.write(data)
        opened.truncate()


def test_a_thousand_one_byte_changes_are_all_caught(tmp_path):
    with open_db(tmp_path, segment_bytes=6000) as db:
        space = fill(db.space())
        space.add_messages([{"id": "m2", "speaker": "Bo", "text": "Zoë says: I like rye."}], "c2")
        space.erase(message_id="m2")
        space.add_facts([claim("Ana", "likes", "tea")])
        # With no index and no kept hash, the chain alone must show each change.
        drop_index(space)
        assert space.verify().ok
        files = {path: path.read_bytes() for path in sorted(space.path.glob("ledger/*.md"))}
        places = [(path, at) for path, data in files.items() for at in range(len(data))]
        in_last = len(files[places[-1][0]].rpartition(b"## Commit")[2]) + len("## Commit")
        rng = random.Random(7)
        assert len(files) > 1
        for path, at in rng.sample(places[:-in_last], 750) + rng.sample(places[-in_last:], 250):
            changed = bytearray(files[path])
            changed[at] = rng.choice([byte for byte in range(256) if byte != changed[at]])
            overwrite(path, changed)
            first = space.verify().problems[0]
            assert (first.kind, first.path) == ("ledger", f"ledger/{path.name}"), (path, at)
            commit_start = files[path].rfind(b"## Commit", 0, at + len("## Commit"))
            lines = [files[path].count(b"\n", 0, end) + 1 for end in (commit_start, at)]
            assert lines[0] <= first.line <= lines[1] + 2, (path, at)
            assert path.read_bytes() == changed
            overwrite(path, files[path])


def test_an_entry_blanked_to_look_erased(space):
    file = fill(space).path / "ledger/000001.md"
    first, rest = re.split(rb"(?=## Commit 2 )", file.read_bytes())
    parts = first.split(GAP)[1:]
    at = next(n for n, part in enumerate(parts) if b"I live in Porto" in part)
    parts[at] = stub(parts[at].count(b"\n") + 1)
    file.write_bytes(frame(1, parts) + rest)
    (problem,) = space.verify().problems
    assert "no erasure lists it" in problem.message
    assert " message " in file.read_text().split("\n")[problem.line - 1]


def test_a_ledger_cut_at_every_byte_of_its_last_commit(tmp_path):
    with open_db(tmp_path / "whole") as db:
        space = db.space()
        space.set_ontology({"predicates": {"p": {}}})
        space.add_facts([claim("Ana", "p", "x")])
        write_pages(space)
        file = space.path / "ledger/000001.md"
        before, kept = file.read_bytes(), space.verify().head
        shutil.copytree(space.path, tmp_path / "cut/spaces/default")
        space.add_entity("Bo")
        write_pages(space)
        whole, head = file.read_bytes(), space.verify().head
        # One index has seen the last commit, and the other was killed before it could.
        with open_db(tmp_path / "cut") as other:
            crashed = other.space()
            for size in range(len(before), len(whole)):
                overwrite(file, whole[:size])
                assert [problem.kind for problem in space.verify().problems] == ["ledger"]
                with pytest.raises(LedgerDamaged):
                    space.add_entity("Cy")
                assert file.read_bytes() == whole[:size]

                if size % 16 == 0:
                    # Else the thread that writes pages may move the tail first.
                    write_pages(crashed)
                overwrite(crashed.path / "ledger/000001.md", whole[:size])
                if size % 16 == 0:
                    report = crashed.verify(kept)
                    assert (report.ok, "ledger/000001.md" in report.torn) == (
                        True,
                        size > len(before),
                    )
                    assert not crashed.verify(head).ok
                assert objects(crashed.facts()) == ["x"]
                assert (crashed.path / "ledger/000001.md").read_bytes() == before
            assert len(crashed.verify().torn) == len(whole) - len(before) - 1
            assert crashed.add_entity("Cy").number == 3
        file.write_bytes(whole)


def test_a_kept_hash_may_be_an_earlier_commits(space):
    head = fill(space).verify().head
    assert space.verify(f" {head.upper()}\n").matched_commit == 3
    space.add_entity("Bo")
    report = space.verify(head)
    assert (report.ok, report.matched_commit, report.commit) == (True, 3, 4)
    for wrong in ("", head[:12], "z" * 64):
        with pytest.raises(InvalidInput, match="head"):
            space.verify(wrong)


@pytest.mark.parametrize("attack", ["rewritten", "cut", "deleted"])
def test_only_a_kept_hash_shows_a_ledger_replaced_with_all_that_is_made_from_it(space, attack):
    head, file = fill(space).verify().head, space.path / "ledger/000001.md"
    forge(space, lambda commit: None)
    if attack != "rewritten":
        file.write_bytes(
            file.read_bytes().partition(b"## Commit 3 ")[0] if attack == "cut" else b""
        )
    for folder in ("facts", "entities"):
        shutil.rmtree(space.path / folder)
    (space.path / "MEMORY.md").unlink()
    assert space.verify().ok
    assert [problem.kind for problem in space.verify(head).problems] == ["head"]


def test_the_index_shows_a_rewritten_ledger(space, tmp_path):
    with fill(space)._store() as store:
        store.let_go()
    shutil.copytree(space.path / ".index", tmp_path / "index")
    forge(space, lambda commit: None)
    shutil.copytree(tmp_path / "index", space.path / ".index")
    before = files_of(space)
    (problem,) = space.verify().problems
    assert (problem.kind, problem.line, files_of(space)) == ("ledger", 1, before)


def changing(kind, old, /, **new):
    def change(commit):
        for entry in commit.entries:
            if entry.kind == kind and old in str(entry.fields):
                entry.fields |= new

    return change


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        (changing("quote", "Porto", text="I live in Faro."), "quote", "not in its message"),
        (changing("message", "Porto", text="Hello."), "quote", "not in its message"),
        (changing("version", "'2022'", to=["2030", 1, 2]), "fact", "window"),
        (changing("version", "'2022'", replaced_by=3), "fact", "successor"),
        (changing("version", "'2022'", conflicts=[3]), "fact", "conflicts"),
        (changing("version", "'2022'", subject=3), "fact", "subject"),
        (changing("version", "'2022'", add=[]), "fact", "the ledger lacks"),
        (changing("claim", "Brio", valid_from="2021"), "fact", "window"),
        (changing("claim", "Brio", kind="never"), "fact", "does not follow"),
        (changing("claim", "Brio", object="Evil Corp"), "fact", "its object"),
        (changing("claim", "Brio", subject="Bo"), "fact", "its subject"),
        (changing("claim", "Brio", predicate="owns"), "fact", "its predicate"),
        (changing("claim", "Brio", timeline=None), "ledger", "shape"),
        (changing("claim", "Brio", valid_from=["x"]), "ledger", "do not fit"),
    ],
)
def test_sound_hashes_do_not_hide_a_forged_entry(space, change, kind, words):
    forge(fill(space), change)
    problem = space.verify().problems[0]
    assert (problem.kind, problem.path) == (kind, "ledger/000001.md")
    assert words in problem.message
    assert (space.path / problem.path).read_text().split("\n")[problem.line - 1].startswith("##")


def test_timelines_of_other_rules_are_counted_and_not_derived(space):
    def change(commit):
        changing("version", "'2022'", replaced_by=None)(commit)
        commit.rules = 0 if commit.number == 3 else commit.rules

    forge(fill(space), change)
    space.rebuild()
    report = space.verify()
    assert (report.ok, report.checked.timelines, report.checked.timelines_skipped) == (True, 1, 1)
    space.add_facts([claim("Ana", "works_at", "Zed", "2026")])
    report = space.verify()
    assert (report.ok, report.checked.timelines_skipped) == (True, 0)
