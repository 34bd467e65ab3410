"""The LoCoMo benchmark: a conversation for each session. Questions and summaries are left out."""

import re
from collections.abc import Iterator
from functools import partial

from hitherto.extract.readers.items import Item
from hitherto.extract.readers.objects import Object, as_object, as_string, object_format, objects_in
from hitherto.extract.readers.protocol import Reading, each, said
from hitherto.extract.readers.times import BadRow


def _sessions(sample: Object) -> list[str]:
    names = [n for n in as_object(sample.get("conversation")) if re.fullmatch(r"session_\d+", n)]
    return sorted(names, key=lambda name: (len(name), name))


def _turn(conversation: str, at: str | None, place: str, turn: Object) -> list[Item]:
    caption = as_string(turn.get("blip_caption"))
    return said(
        place,
        conversation,
        as_string(turn.get("text")),
        id=turn.get("dia_id"),
        speaker=turn.get("speaker"),
        at=at,
        metadata={"image_caption": caption} if caption else None,
    )


def _read(reading: Reading, place: str, sample: Object) -> Iterator[Item]:
    if not (sessions := _sessions(sample)):
        raise BadRow("conversation has no sessions")
    name = as_string(sample.get("sample_id")) or reading.source.stem
    for session in sessions:
        here = f"{place}, {session}"
        at = reading.dates.read(sample["conversation"].get(f"{session}_date_time"), here)
        turns = objects_in(sample["conversation"][session], here)
        yield from each(turns, partial(_turn, f"{name}/{session}", at))


LOCOMO = object_format("locomo", lambda sample: bool(_sessions(sample)), _read)
