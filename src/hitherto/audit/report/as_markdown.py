"""A report as markdown."""

from collections.abc import Iterable

from hitherto.audit.report.blocks import Block, Fields, Heading, Paragraph, Table
from hitherto.exporters.pages.markdown import blockquote, inline, line


def as_markdown(title: str, blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, [Heading(1, title), *blocks])) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {inline(block.text)}"
    if isinstance(block, Paragraph):
        return line(block.text)
    if isinstance(block, Fields):
        return "\n".join(f"- {label}: {inline(value)}" for label, value in block.pairs if value)
    if isinstance(block, Table):
        rows = [block.headers, ["---"] * len(block.headers), *block.rows]
        return "\n".join(f"| {' | '.join(map(inline, row))} |" for row in rows)
    return f"{blockquote(block.text)}\n\n{line(block.caption)}"
