"""The example: a small company's year, each part recorded on the day that it was learned."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from hitherto.space.database import Hitherto
from hitherto.space.space import Space

_CHATS = ("team-chat", "customer-call")
_ONTOLOGY = {"predicates": {"seats": {"single": True, "value": "number", "authority": ["billing"]}}}
_TYPES = {
    "person": ("Ana", "Ben", "Chloe", "Dara", "Mei", "Omar", "Priya"),
    "organization": ("Brio", "Tidewell", "Lumen", "Northwind", "Northwind Ltd", "Team"),
    "place": ("Berlin", "Leeds", "Lisbon", "Porto", "Rotterdam"),
    "product": ("Atlas", "Fly.io", "Heroku", "Postgres", "Redis"),
}


@dataclass
class _Scene:
    at: datetime
    write: Callable[[], object]


def load_example(data: Path, space_id: str) -> None:
    """Fill an empty space. Only the built-in extractor is used, so nothing leaves the machine."""
    today = moment = datetime.now(UTC)
    with Hitherto(data, extractor="builtin", clock=lambda: min(moment, today)) as db:
        space = db.space(space_id, actor="demo")
        scenes = [*_records(space, today), *(s for name in _CHATS for s in _chat(space, name))]
        for scene in sorted(scenes, key=lambda scene: scene.at):
            moment = scene.at
            scene.write()


def _chat(space: Space, name: str) -> list[_Scene]:
    """A day's messages are recorded a minute after the last of them."""
    messages = []
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        at, _, said = line.removeprefix("[").partition("] ")
        speaker, _, text = said.partition(": ")
        messages.append({"id": f"m{number}", "speaker": speaker, "at": f"{at}Z", "text": text})
    days = [list(day) for _, day in groupby(messages, lambda message: message["at"][:10])]
    return [
        _Scene(_time(day[-1]["at"]) + timedelta(minutes=1), partial(space.add_messages, day, name))
        for day in days
    ]


def _records(space: Space, today: datetime) -> list[_Scene]:
    def claims(day: str, source: str, *rows: dict[str, Any]) -> _Scene:
        return _Scene(_time(day), partial(space.add_facts, [r | {"source": source} for r in rows]))

    def seats(day: str, count: int) -> _Scene:
        record = {"name": "Tidewell", "seats": count}
        return _Scene(_time(day), partial(space.add_record, "billing", "cus_204", record))

    soon = f"{today + timedelta(days=100):%Y-%m}"
    return [
        _Scene(_time("2026-01-05"), partial(_introduce, space)),
        claims(
            "2026-01-06",
            "hr",
            _claim("Dara", "works_at", "Brio", valid_from="2021"),
            _claim("Ana", "works_at", "Lumen", valid_from="2022", valid_to="2024"),
            _claim("Ana", "works_at", "Brio", valid_from="2025-02"),
            _claim("Ana", "lives_in", "Berlin", valid_from="2023"),
            _claim("Chloe", "works_at", "Brio", valid_from="2025-06"),
            _claim("Brio", "owns", "Atlas", valid_from="2025-04"),
            _claim("Team", "member_of", "Brio", valid_from="2025-04"),
        ),
        seats("2026-02-01", 50),
        seats("2026-06-01", 80),
        claims("2026-06-10", "crm", _claim("Northwind Ltd", "uses", "Atlas", valid_from="2026-06")),
        # Two systems disagree.
        claims("2026-09-15", "hr", _claim("Chloe", "reports_to", "Dara", valid_from="2026-09")),
        claims(
            "2026-09-22",
            "payroll",
            _claim("Chloe", "reports_to", "Ana", valid_from="2026-06", valid_to=soon),
        ),
        claims(
            "2026-10-05", "hr", _claim("Ben", "lives_in", "Porto", valid_from=soon, planned=True)
        ),
    ]


def _introduce(space: Space) -> None:
    space.set_ontology(_ONTOLOGY)
    for entity_type, names in _TYPES.items():
        for name in names:
            space.add_entity(name, type=entity_type)


def _claim(subject: str, predicate: str, object_: str, **more: object) -> dict[str, Any]:
    return {"subject": subject, "predicate": predicate, "object": object_, **more}


def _time(text: str) -> datetime:
    """A day stands for its noon."""
    return datetime.fromisoformat(text if text.endswith("Z") else f"{text}T12:00Z")
