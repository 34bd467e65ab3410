import time

import pytest

from hitherto.errors import InvalidInput
from hitherto.service.retention import RetentionSchedule
from tests.support.erasing import open_told, say, traces
from tests.support.spaces import Clock, claim, objects


def test_every_space_but_those_held_or_broken(data):
    with open_told(data) as db:
        for name in ("broken", "held", "plain"):
            say(db.space(name), "m1", f"Old {name} words.", claim("Ana", "likes", "tea"))
            say(db.space(name), "m2", "New words.", at="2026-12-01")
        db.space("held").hold()
        with pytest.raises(InvalidInput, match="HITHERTO_RETENTION_DAYS"):
            db.apply_retention()
    (data / "spaces/broken/ledger/000001.md").write_text("Oops.")
    with open_told(data, retention_days=30) as db:
        assert db.apply_retention(dry_run=True).erased["plain"].commit is None
        report = db.apply_retention()
        assert [*report.erased, *report.held, *report.failed] == ["plain", "held", "broken"]
        assert traces(data, "Old plain") == []
        assert objects(db.space("plain").facts()) == ["tea"]
        assert [message.id for message in db.space("plain").messages()] == ["m2"]
        assert db.apply_retention().erased == {}


def test_an_old_message_first_gets_its_chance_to_be_extracted(data):
    clock = Clock()
    with open_told(data, retention_days=30, job_workers=0, clock=clock) as db:
        say(db.space(), "m1", "Old words.", wait=False)
        assert db.apply_retention().erased == {}
        clock.set("2027-02-01")
        assert db.apply_retention().erased["default"].messages == 1


def test_on_a_schedule(data):
    options = {"retention_interval_hours": 1e-5, "retention_keep_facts": False}
    with open_told(data, retention_days=30, **options) as db:
        schedule = RetentionSchedule(db).start()
        say(db.space(), "m1", "Old words.", claim("Ana", "likes", "tea"))
        deadline = time.monotonic() + 20
        while db.space().messages() and time.monotonic() < deadline:
            time.sleep(0.02)
        schedule.stop()
        assert (db.space().facts(), db.space().log()[-1].actor) == ([], "retention")
