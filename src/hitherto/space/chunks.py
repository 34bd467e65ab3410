"""What an extractor is told besides the messages themselves."""

from collections.abc import Iterable, Mapping

from hitherto.extract.protocol import DEFAULT_SPEAKER, Chunk
from hitherto.index.entities import describe, named_in, with_id, with_name
from hitherto.index.facts import build_facts
from hitherto.index.messages import load_messages
from hitherto.index.versions import Version, select_versions
from hitherto.index.view import View
from hitherto.timeline.bounds import to_moment
from hitherto.timeline.results import StoredMessage

# Who a team's "we" is when no project is named.
_TEAM = "Team"
_EARLIER_TURNS = 6
_MOST_ENTITIES = 60
_FACTS_PER_ENTITY = 40
_SCANNED_CHARACTERS = 50_000


def spoken(view: View, entries: Iterable[int]) -> dict[int, StoredMessage]:
    """Messages for an extractor. One with only a `speaker_id` gets that speaker's name."""
    messages = load_messages(view, entries)
    for message in messages.values():
        if message.speaker_id and not message.speaker:
            known = describe(view, with_id(view, message.speaker_id)[:1]).values()
            message.speaker = next((one.name for one in known), message.speaker_id)
    return messages


def build_chunk(view: View, messages: Mapping[int, StoredMessage]) -> Chunk:
    """`messages` are consecutive in one conversation, and keyed by entry."""
    entry, first = next(iter(messages.items()))
    view = view.at(view.known, to_moment(first.at))
    before = view.column(
        "SELECT entry FROM messages WHERE conversation = ?1 AND at <= ?2 "
        f"AND (at < ?2 OR entry < ?3) ORDER BY at DESC, entry DESC LIMIT {_EARLIER_TURNS}",
        first.conversation,
        view.now,
        entry,
    )
    earlier = list(spoken(view, reversed(before)).values())
    entities = _relevant_entities(view, [*messages.values(), *earlier])
    named = describe(view, entities)
    versions = {version for entity in entities for version in _latest_facts(view, entity)}
    return Chunk(
        messages=list(messages.values()),
        ontology=view.ontology,
        earlier=earlier,
        entities=[named[entity].public() for entity in entities],
        facts=build_facts(view, sorted(versions, key=Version.time_order)),
        other_predicates=[
            name for name in view.predicates().values() if name not in view.ontology.predicates
        ],
    )


def _relevant_entities(view: View, messages: list[StoredMessage]) -> list[int]:
    found = []
    speakers = ((m.speaker_id, m.speaker) for m in messages if m.role == "user")
    for speaker_id, speaker in dict.fromkeys(speakers):
        found += (
            with_id(view, speaker_id) if speaker_id else with_name(view, speaker or DEFAULT_SPEAKER)
        )
    found += with_name(view, _TEAM)
    text = "\n".join(message.text for message in messages)[:_SCANNED_CHARACTERS]
    found += [entity for entities in named_in(view, text).values() for entity in entities]
    return list(dict.fromkeys(map(view.root, found)))[:_MOST_ENTITIES]


def _latest_facts(view: View, entity: int) -> list[Version]:
    """Those still open come first, since they are what a message can end."""
    return [
        version
        for end, most in (("subject", _FACTS_PER_ENTITY), ("object", _FACTS_PER_ENTITY // 4))
        for version in select_versions(
            view,
            f"{end} = ? AND +until > ? ORDER BY end_latest <= ?, entry DESC LIMIT {most}",
            entity,
            view.known,
            view.now,
        )
    ]
