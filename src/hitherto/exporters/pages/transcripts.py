"""Conversations, in parts of bounded size. A message's number is the anchor that quotes link to."""

from hitherto.exporters.pages import markdown as md
from hitherto.exporters.pages.front_matter import front_matter
from hitherto.exporters.paths import transcript_path
from hitherto.index.view import View


def render_transcript(view: View, stem: str, part: int) -> tuple[str, str]:
    """The path and text of one part."""
    rows = view.rows(
        "SELECT conversation, position, id, speaker, role, at, text FROM page_messages "
        "CROSS JOIN messages USING (entry) WHERE stem = ? AND part = ? ORDER BY at, entry",
        stem,
        part,
    )
    conversation = rows[0][0]
    speakers = list(dict.fromkeys(row[3] for row in rows if row[3]))
    blocks = [
        front_matter({"conversation": conversation, "part": part, "speakers": speakers}),
        f"# {md.inline(conversation)}" + (f", part {part}" if part > 1 else ""),
    ]
    if part > 1:
        blocks.append(f"[Earlier messages](../{transcript_path(stem, part - 1)})")
    for _, position, message_id, speaker, role, at, text in rows:
        who = md.inline(speaker or role) + (f" ({role})" if speaker and role != "user" else "")
        credits = f"**{who}** · {md.minute(at)} · {md.inline(message_id)}"
        blocks += (f"###### {position}", credits, md.blockquote(text))
    if view.scalar("SELECT 1 FROM page_messages WHERE stem = ? AND part > ?", stem, part):
        blocks.append(f"[Later messages](../{transcript_path(stem, part + 1)})")
    return transcript_path(stem, part), "\n\n".join(blocks) + "\n"
