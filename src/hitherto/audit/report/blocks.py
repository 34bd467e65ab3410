"""A document's parts. Every string in them is plain text, which each format escapes."""

from typing import NamedTuple


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    text: str


class Fields(NamedTuple):
    """Those with no value are not shown."""

    pairs: list[tuple[str, str | None]]


class Table(NamedTuple):
    headers: list[str]
    rows: list[list[str]]


class Quote(NamedTuple):
    text: str
    caption: str


Block = Heading | Paragraph | Fields | Table | Quote
