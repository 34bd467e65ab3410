"""Claude's export. Abandoned branches, thinking, tool traffic and attachments are left out."""

import re
from collections.abc import Iterator

from hitherto.extract.readers.chat import role_of, text_of
from hitherto.extract.readers.items import Item
from hitherto.extract.readers.objects import (
    Object,
    as_object,
    as_string,
    first_of,
    is_list,
    object_format,
    objects_in,
)
from hitherto.extract.readers.protocol import Reading, each, said
from hitherto.extract.readers.times import BadRow


def _fits(conversation: Object) -> bool:
    return is_list(conversation.get("chat_messages"))


def _abandoned(conversation: Object) -> set[str]:
    """The messages that have a parent and do not lead to the last one."""
    messages = [as_object(message) for message in conversation["chat_messages"]]
    parents = {
        as_string(message.get("uuid")): as_string(message.get("parent_message_uuid"))
        for message in messages
    }
    if not any(parent in parents for parent in parents.values() if parent):
        return set()
    at = as_string(conversation.get("current_leaf_message_uuid"))
    if not at or at not in parents:
        at = as_string(messages[-1].get("uuid"))
    while at in parents:
        at = parents.pop(at)
    # A branch that does not reach the root has a gap, so nothing is known to be abandoned.
    return set(parents) if not at or at.startswith("00000000-") else set()


def _read(reading: Reading, place: str, conversation: Object) -> Iterator[Item]:
    if not _fits(conversation):
        raise BadRow("chat_messages is missing")
    name = as_string(first_of(conversation, ("uuid", "id", "name"))) or reading.source.stem
    abandoned = _abandoned(conversation)

    def message(here: str, fields: Object) -> list[Item]:
        if as_string(fields.get("uuid")) in abandoned:
            return []
        return said(
            here,
            name,
            text_of(fields.get("content") or fields.get("text")),
            id=fields.get("uuid"),
            role=role_of(as_string(fields.get("sender"))),
            at=reading.dates.read(fields.get("created_at") or conversation.get("created_at"), here),
        )

    return each(objects_in(conversation["chat_messages"], place), message)


CLAUDE = object_format("claude", _fits, _read)._replace(
    own_files=re.compile(r"(^|/)conversations[^/]*\.json$")
)
