"""Claude Code's transcripts, without tool traffic, commands, side chains or rewound turns."""

import re
from collections.abc import Iterator

from hitherto.extract.readers.chat import text_of
from hitherto.extract.readers.items import Item
from hitherto.extract.readers.objects import Object, as_object, as_string, holds, objects
from hitherto.extract.readers.protocol import Format, Reading, each, said
from hitherto.extract.readers.sources import Source
from hitherto.extract.readers.times import BadRow

_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_COMMAND = re.compile(
    r"\s*(<(command-|local-command-|bash-|task-notification)|\[Request interrupted by user)"
)
_INJECTED = re.compile(r"<(system-reminder|ide_\w+)>.*?(</\1>|\Z)", re.S)


def _fits(line: Object) -> bool:
    if line.get("type") in ("file-history-snapshot", "queue-operation") or "leafUuid" in line:
        return True
    is_entry = "parentUuid" in line or "role" in as_object(line.get("message"))
    return is_entry and "sessionId" in line and "type" in line


def _words(line: Object) -> str:
    if line.get("type") not in ("user", "assistant") or any(map(line.get, _NOT_SAID)):
        return ""
    text = text_of(as_object(line.get("message")).get("content"))
    if line["type"] == "assistant":
        return text.strip()
    return "" if _COMMAND.match(text) else _INJECTED.sub("", text).strip()


def _parent(line: Object) -> str:
    return as_string(line.get("parentUuid") or line.get("logicalParentUuid"))


def _rewound(source: Source) -> set[str]:
    """The prompts that a later prompt to the same parent replaced."""
    latest: dict[str, str] = {}
    replaced = set()
    for _, given in objects(source, _fits):
        line = as_object(given)
        if line.get("type") == "user" and (parent := _parent(line)) and _words(line):
            uuid = as_string(line.get("uuid"))
            if latest.get(parent, uuid) != uuid:
                replaced.add(latest[parent])
            latest[parent] = uuid
    return replaced - {""}


def _turns(source: Source) -> Iterator[tuple[str, Object | BadRow]]:
    """Each prompt, and each reply joined from the lines that share its id."""
    abandoned = _rewound(source)
    held: tuple[str, Object] | None = None
    for place, line in objects(source, _fits):
        if isinstance(line, BadRow):
            yield place, line
        elif (uuid := as_string(line.get("uuid"))) in abandoned or _parent(line) in abandoned:
            abandoned.update([uuid] if uuid else [])
        elif text := _words(line):
            reply = as_object(line.get("message")).get("id")
            if held and reply and held[1]["reply"] == reply:
                # The last line names the reply, so one that grew is not taken for a changed one.
                held[1].update(text=f"{held[1]['text']}\n\n{text}", uuid=uuid)
                continue
            if held:
                yield held
            held = place, line | {"text": text, "reply": reply}
    if held:
        yield held


def _read(reading: Reading) -> Iterator[Item]:
    def message(place: str, turn: Object | BadRow) -> list[Item]:
        line = as_object(turn)
        return said(
            place,
            as_string(line.get("sessionId")) or reading.source.stem,
            line["text"],
            id=line.get("uuid"),
            role=line["type"],
            at=reading.dates.read(line.get("timestamp"), place),
        )

    return each(_turns(reading.source), message)


CLAUDE_CODE = Format("claude-code", lambda source: holds(source, _fits), _read)
