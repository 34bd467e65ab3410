"""From what the caller asked for to the messages and notes that it means."""

from hitherto.audit.erasure.entities import select_entity
from hitherto.audit.erasure.plan import Plan
from hitherto.errors import AmbiguousName, InvalidInput, NotFound
from hitherto.index.view import View
from hitherto.timeline.erasures import Target
from hitherto.timeline.names import name_key


def select(view: View, target: Target, before: int | None) -> Plan:
    """`before` is the target's, as a moment. A name or id that fits nothing is NotFound."""
    plan = Plan(target.kind, target.keep_facts)
    if target.entity is not None:
        select_entity(view, target.entity, plan)
    elif target.note is not None:
        plan.gone.update(view.column("SELECT entry FROM notes WHERE key = ?", target.note))
        plan.labels.add(target.note)
    else:
        plan.gone.update(_messages(view, target, before, plan))
    if not plan.gone and not plan.trims and before is None:
        raise NotFound(f"Nothing was erased: no {target.kind} in this space matches.")
    return plan


def _messages(view: View, target: Target, before: int | None, plan: Plan) -> list[int]:
    rows = view.rows(
        "SELECT entry, conversation, speaker, speaker_id FROM messages WHERE "
        "(?1 IS NULL OR conversation = ?1) AND (?2 IS NULL OR id = ?2) AND (?3 IS NULL OR at < ?3)",
        target.conversation,
        target.message_id,
        before,
    )
    if target.speaker is not None:
        speakers = _spellings(view, target.speaker)
        rows = [row for row in rows if row[2:] in speakers]
        kept_out = plan.words if target.given == ["speaker"] else plan.labels
        kept_out.update(word for speaker in speakers for word in speaker if word)
    if target.message_id is not None and len(places := sorted({row[1] for row in rows})) > 1:
        raise InvalidInput(
            f"The message id {target.message_id[:80]!r} is in {len(places)} conversations. "
            f"Give one of them as `conversation`: {', '.join(places[:20])}"
        )
    if target.kind == "conversation" and target.conversation:
        plan.labels.add(target.conversation)
    return [row[0] for row in rows]


def _spellings(view: View, speaker: str) -> set[tuple[str | None, str | None]]:
    """Each name and id under which this speaker wrote. An id decides first."""
    known = view.rows("SELECT DISTINCT speaker, speaker_id FROM messages")
    if by_id := {row for row in known if row[1] == speaker}:
        return by_id
    by_name = {row for row in known if name_key(row[0] or "") == name_key(speaker)}
    ids = sorted({row[1] for row in by_name if row[1]})
    if len(ids) > 1:
        message = f"{speaker!r} fits {len(ids)} speakers; use one of these ids: "
        raise AmbiguousName(message + ", ".join(ids[:20]), ids)
    return by_name | {row for row in known if row[1] in ids}
