"""Wording that pages, reports and the command line share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hitherto.timeline.results import Fact


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "fact"), counted(1200, "entity", "entities")
    ('1 fact', '1,200 entities')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def triple(fact: "Fact") -> str:
    return f"{fact.subject} {fact.predicate} {fact.object}"
