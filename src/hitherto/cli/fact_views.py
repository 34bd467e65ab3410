"""Facts and commits, as people read them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hitherto.cli.tables import print_table

if TYPE_CHECKING:
    from hitherto.timeline.results import Fact


def print_facts(facts: Iterable["Fact"]) -> None:
    print_table(
        ["id", "subject", "predicate", "object", "from", "to"],
        ([f.id, f.subject, f.predicate, f.object, f.valid_from, f.valid_to] for f in facts),
    )
