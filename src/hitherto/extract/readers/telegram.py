"""Telegram Desktop's JSON export, of one chat or all. Service messages and media are left out."""

from collections.abc import Iterator

from hitherto.extract.readers.items import Item
from hitherto.extract.readers.json_stream import LongList
from hitherto.extract.readers.objects import (
    Object,
    as_list,
    as_object,
    as_string,
    first_of,
    object_format,
    objects_in,
)
from hitherto.extract.readers.protocol import Reading, each, said
from hitherto.extract.readers.times import BadRow

_CHAT_TYPES = ("personal_chat", "bot_chat", "saved_messages", "_group", "_supergroup", "_channel")
_OWN_FIELDS = {"date_unixtime", "text_entities"}


def _fits(chat: Object) -> bool:
    messages = chat.get("messages")
    start = messages.start if isinstance(messages, LongList) else messages
    if not isinstance(start, list):
        return False
    if any(_OWN_FIELDS & as_object(message).keys() for message in start[:5]):
        return True
    return as_string(chat.get("type")).endswith(_CHAT_TYPES) and all(
        as_object(message).get("type") in ("message", "service") for message in start[:5]
    )


def _words(text: object) -> str:
    pieces = (as_string(as_object(piece).get("text", piece)) for piece in as_list(text))
    return as_string(text) or "".join(pieces)


def _read(reading: Reading, place: str, chat: Object) -> Iterator[Item]:
    name = as_string(first_of(chat, ("id", "name"))) or reading.source.stem

    def message(here: str, fields: Object) -> list[Item]:
        if fields.get("type") in ("service", "unsupported"):
            return []
        if "text" not in fields:
            raise BadRow("text is missing")
        sender = first_of(fields, ("from", "from_id"))
        who = {"speaker": sender, "speaker_id": as_string(fields.get("from_id"))}
        if "forwarded_from" in fields:
            # These are another's words, so "I" in them is not the sender.
            author = fields["forwarded_from"] or "Unknown sender"
            who = {"speaker": author, "metadata": {"forwarded_by": sender}}
        own, edited = as_string(fields.get("id")), as_string(fields.get("edited_unixtime"))
        return said(
            here,
            name,
            _words(fields.get("text")),
            id=f"{own}@{edited}" if own and edited else own,
            at=reading.dates.read(first_of(fields, ("date_unixtime", "date")), here),
            **who,
        )

    return each(objects_in(chat.get("messages"), place), message)


TELEGRAM = object_format("telegram", _fits, _read)
