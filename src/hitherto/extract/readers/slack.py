"""Slack's export: a conversation for each channel. Joins, reactions and files are left out."""

import re
from collections.abc import Iterator

from hitherto.extract.readers.items import Item
from hitherto.extract.readers.objects import (
    Object,
    as_object,
    as_string,
    first_of,
    holds,
    objects,
)
from hitherto.extract.readers.protocol import Format, Reading, each, said
from hitherto.extract.readers.sources import Source

_DAY_FILE = re.compile(r"(^|/)\d{4}-\d\d-\d\d\.json$")
_NOTICE = re.compile(r"(channel|group)_|bot_(add|remove)|(un)?pinned_|tombstone|message_|huddle")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_TS = re.compile(r"\d{9,11}\.\d+")


def _fits(message: Object) -> bool:
    ts = message.get("ts")
    is_slack = "speaker" not in message and "role" not in message
    return is_slack and isinstance(ts, str) and bool(_TS.fullmatch(ts))


def _name(user: Object) -> str:
    fields = as_object(user.get("profile"))
    found = fields.get("real_name") or user.get("real_name") or fields.get("display_name")
    return as_string(found or first_of(user, ("display_name", "name"))).strip()


def _names(reading: Reading) -> dict[str, str]:
    """The name of each user and channel in the export, by id."""
    if "slack" not in reading.shared:
        reading.shared["slack"] = {
            as_string(entry.get("id")): _name(entry)
            for source in reading.siblings
            if source.path.name in ("users.json", "org_users.json", "channels.json", "groups.json")
            for entry in (as_object(one) for _, one in objects(source, lambda one: "id" in one))
        }
    return reading.shared["slack"]


def _plain(text: str, names: dict[str, str]) -> str:
    def expand(match: re.Match[str]) -> str:
        target, label = match[1], match[2]
        if target.startswith("@"):
            return names.get(target[1:]) or label or target
        if target.startswith("#"):
            return "#" + (label or names.get(target[1:]) or target[1:])
        if target.startswith("!"):
            return label or "@" + target[1:]
        return f"{label} ({target})" if label and label not in target else label or target

    text = _MARKUP.sub(expand, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _in_order(source: Source) -> Iterator[tuple[str, Object]]:
    found = objects(source, _fits)
    if source.size > 32 * 1024 * 1024:  # too much to hold for sorting
        return found
    return iter(sorted(found, key=lambda one: as_string(as_object(one[1]).get("ts")).zfill(20)))


def _read(reading: Reading) -> Iterator[Item]:
    names = _names(reading)
    channel = reading.source.path.parent.name or reading.source.stem

    def message(place: str, fields: Object) -> list[Item]:
        if _NOTICE.match(as_string(fields.get("subtype"))):
            return []
        user, ts = as_string(fields.get("user")), as_string(fields.get("ts"))
        if user and not names.get(user):
            names[user] = _name(as_object(fields.get("user_profile")))
        bot = fields.get("username") or as_object(fields.get("bot_profile")).get("name")
        edited = as_string(as_object(fields.get("edited")).get("ts"))
        thread = as_string(fields.get("thread_ts"))
        return said(
            place,
            as_string(fields.get("channel")) or channel,
            _plain(as_string(fields.get("text")), names),
            id=f"{ts}@{edited}" if edited else ts,
            speaker=(user and names[user]) or bot or user,
            speaker_id=user,
            role="assistant" if fields.get("bot_id") else "user",
            at=reading.dates.read(fields.get("ts"), place),
            metadata={"thread": thread} if thread and thread != ts else None,
        )

    return each(_in_order(reading.source), message)


SLACK = Format("slack", lambda source: holds(source, _fits), _read, own_files=_DAY_FILE)
