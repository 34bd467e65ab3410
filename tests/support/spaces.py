"""Small helpers for tests that go through the public API."""

from datetime import UTC, datetime, timedelta

from hitherto import Hitherto


class Clock:
    """Starts in December 2026 and ticks a millisecond at each look."""

    def __init__(self, start="2026-12-15T12:00:00"):
        self.set(start)

    def set(self, when):
        self.now = datetime.fromisoformat(when).replace(tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now


def open_db(folder, **options):
    return Hitherto(folder, **{"extractor": "builtin", "clock": Clock(), **options})


def claim(subject, predicate, object_, valid_from=None, valid_to=None, **more):
    window = {"valid_from": valid_from, "valid_to": valid_to}
    return {"subject": subject, "predicate": predicate, "object": object_, **window, **more}


def objects(facts):
    return [fact.object for fact in facts]


def windows(facts):
    return [(fact.object, fact.valid_from, fact.valid_to) for fact in facts]


def files_of(space):
    """Every file that a person would see, with its bytes."""
    paths = (path for path in space.path.rglob("*") if path.is_file())
    found = {path.relative_to(space.path).as_posix(): path for path in paths}
    return {
        name: path.read_bytes() for name, path in found.items() if not name.startswith(".index")
    }
