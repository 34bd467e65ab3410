"""ChatGPT's export. Abandoned branches, hidden messages, tool traffic and images are left out."""

import re
from collections.abc import Iterator

from hitherto.extract.readers.chat import text_of
from hitherto.extract.readers.items import Item
from hitherto.extract.readers.objects import Object, as_object, as_string, first_of, object_format
from hitherto.extract.readers.protocol import Reading, said
from hitherto.extract.readers.times import BadRow

_CITATION = re.compile(" ?\ue200[^\ue201]*\ue201|【[^】†]*†[^】]*】|[\ue202-\ue206]")


def _fits(conversation: Object) -> bool:
    return isinstance(conversation.get("mapping"), dict)


def _branch(conversation: Object) -> list[str]:
    """The ids from the root to the message that was last on screen."""
    nodes = {key: as_object(node) for key, node in conversation["mapping"].items()}
    at = as_string(conversation.get("current_node"))
    if at not in nodes:
        parents = {as_string(node.get("parent")) for node in nodes.values()}
        leaves = [key for key in reversed(nodes) if key not in parents]
        at = max(leaves, key=lambda key: _latest(nodes, key), default="")
    return _ancestors(nodes, at)[::-1]


def _ancestors(nodes: dict[str, Object], at: str) -> list[str]:
    found: dict[str, None] = {}
    while at in nodes and at not in found:
        found[at] = None
        at = as_string(nodes[at].get("parent"))
    return list(found)


def _latest(nodes: dict[str, Object], leaf: str) -> float:
    messages = (as_object(nodes[key].get("message")) for key in _ancestors(nodes, leaf))
    times = (message.get("create_time") for message in messages)
    return next((time for time in times if isinstance(time, int | float)), 0)


def _words(message: Object) -> str:
    content = as_object(message.get("content"))
    if content.get("content_type") == "user_editable_context":
        profile = as_string(content.get("user_profile"))
        # The user's own words stand in a fence, inside an instruction to the model.
        return profile.split("```")[1] if profile.count("```") > 1 else profile
    if (
        as_object(message.get("metadata")).get("is_visually_hidden_from_conversation")
        or message.get("recipient") not in (None, "all")
        or content.get("content_type") not in (None, "text", "multimodal_text")
    ):
        return ""
    return _CITATION.sub("", text_of(first_of(content, ("parts", "text"))))


def _read(reading: Reading, place: str, conversation: Object) -> Iterator[Item]:
    if not _fits(conversation):
        raise BadRow("mapping is missing")
    name = as_string(first_of(conversation, ("conversation_id", "id", "title")))
    time = conversation.get("create_time")
    for key in _branch(conversation):
        message = as_object(as_object(conversation["mapping"][key]).get("message"))
        role = as_object(message.get("author")).get("role")
        time = message.get("create_time") or time
        if role in ("user", "assistant", "system"):
            here = f"{place}, message {key[:80]}"
            at = reading.dates.read(time, here)
            yield from said(
                here, name or reading.source.stem, _words(message), id=key, role=role, at=at
            )


CHATGPT = object_format("chatgpt", _fits, _read)._replace(
    own_files=re.compile(r"(^|/)conversations[^/]*\.json$")
)
