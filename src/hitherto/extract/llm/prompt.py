"""A chunk as the model sees it.

Whatever a person wrote appears as a JSON string on one line, so it cannot pass for a heading or
for another speaker's turn. Only users' turns have numbers, so no other can be cited.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence

from hitherto.extract.protocol import DEFAULT_SPEAKER, Chunk
from hitherto.extract.secrets import mask_secrets
from hitherto.llm.tokens import count_tokens
from hitherto.settings import Settings
from hitherto.timeline.bounds import time_zone
from hitherto.timeline.results import Entity, Fact, StoredMessage

# Tokens for each kind of context beside a short message. A full chunk gets four times as many.
_EARLIER_TOKENS = 180
_FACT_TOKENS = 190
_ENTITY_TOKENS = 60
_PREDICATE_TOKENS = 40
_EARLIER_BYTES = 300
_REPLY_BYTES = 1200
_VALUE_BYTES = 240
_LINE_BREAKS = {ord(c): " " for c in "\x85\u2028\u2029"}
_WORD = re.compile(r"\w{3,}")


def is_evidence(message: StoredMessage) -> bool:
    """An assistant may guess, or repeat what it recalled, so only a user's words count."""
    return message.role == "user" and bool(message.text.strip())


def numbered(chunk: Chunk) -> dict[int, StoredMessage]:
    return dict(enumerate(filter(is_evidence, chunk.messages), start=1))


def fact_label(fact: Fact) -> str:
    """Short, and the same whichever facts are known when a Batch result comes back."""
    return f"F{int.from_bytes(hashlib.sha256(fact.id.encode()).digest()[:4]) % 1_000_000}"


def shown_text(message: StoredMessage) -> str:
    return message.text if is_evidence(message) else _clipped(message.text, _REPLY_BYTES)


class Prompt:
    """Writes the user turn of a request."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def write(self, chunk: Chunk) -> str:
        turns = self._turns(chunk)
        scale = min(4.0, max(1.0, count_tokens("\n".join(turns), self._settings) / 600))
        earlier = (
            self._turn("-", message, _clipped(message.text, _EARLIER_BYTES))
            for message in reversed(chunk.earlier)
        )
        entities = self._within(map(self._entity, chunk.entities), _ENTITY_TOKENS * scale)
        predicates = self._within(map(self._quoted, _coined(chunk)), _PREDICATE_TOKENS * scale)
        sections = {
            "Known predicates": [", ".join(predicates)] if predicates else [],
            "Known entities": entities,
            "Known facts": self._within(map(self._fact, _by_bearing(chunk)), _FACT_TOKENS * scale),
            "Earlier": self._within(earlier, _EARLIER_TOKENS * scale)[::-1],
            "Messages": turns,
        }
        return "\n\n".join(
            "\n".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines
        )

    def _turns(self, chunk: Chunk) -> list[str]:
        zone = time_zone(chunk.ontology.time_zone)
        lines: list[str] = []
        number, day = 0, None
        for message in chunk.messages:
            if (said_on := message.at.astimezone(zone).date()) != day:
                day = said_on
                lines.append(f"({day:%a} {day.isoformat()})")
            number += is_evidence(message)
            mark = f"{number}." if is_evidence(message) else "-"
            lines.append(self._turn(mark, message, shown_text(message)))
        return lines

    def _turn(self, mark: str, message: StoredMessage, text: str) -> str:
        is_user = message.role == "user"
        who = self._quoted(message.speaker or DEFAULT_SPEAKER) if is_user else message.role
        return f"{mark} {who}: {self._quoted(text)}"

    def _entity(self, entity: Entity) -> str:
        kind = f" {self._quoted(entity.type)}" if entity.type else ""
        aliases = "".join(f" aka {self._quoted(alias)}" for alias in entity.aliases[:3])
        return self._quoted(entity.name) + kind + aliases

    def _fact(self, fact: Fact) -> str:
        value = self._quoted(_clipped(fact.object, _VALUE_BYTES))
        window = f"{(fact.valid_from or '')[:10]}..{(fact.valid_to or '')[:10]}"
        return f"{fact_label(fact)} {self._quoted(fact.subject)} {fact.predicate} {value} {window}"

    def _quoted(self, text: str) -> str:
        text = mask_secrets(text) if self._settings.mask_secrets else text
        return json.dumps(text.translate(_LINE_BREAKS), ensure_ascii=False)

    def _within(self, lines: Iterable[str], tokens: float) -> list[str]:
        kept = []
        for line in lines:
            tokens -= count_tokens(line, self._settings) + 1
            if tokens < 0:
                break
            kept.append(line)
        return kept


def _coined(chunk: Chunk) -> Sequence[str]:
    if chunk.ontology.strict:
        return ()
    said = _stems(message.text for message in chunk.messages)
    return sorted(chunk.other_predicates, key=lambda name: said.isdisjoint(_stems([name])))


def _by_bearing(chunk: Chunk) -> list[Fact]:
    """Facts that share words with the messages first, then those that still hold."""
    said = _stems(message.text for message in chunk.messages)

    def bearing(fact: Fact) -> tuple[int, bool]:
        shared = said & _stems([fact.subject, fact.predicate, fact.object])
        return -len(shared), fact.valid_to is not None

    return sorted(chunk.facts, key=bearing)


def _stems(texts: Iterable[str]) -> set[str]:
    words = _WORD.findall(" ".join(texts).replace("_", " ").casefold())
    return {word[:4] for word in words}


def _clipped(text: str, size: int) -> str:
    """The opening, and the close where a turn asks its question. Bytes suit every script."""
    if len(whole := text.encode()) <= size:
        return text
    return (whole[: size // 2] + b" ... " + whole[-size // 2 :]).decode(errors="ignore")
