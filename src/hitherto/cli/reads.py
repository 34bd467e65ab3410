"""Commands that read facts."""

from typing import Annotated

from hitherto.cli.call import Call
from hitherto.cli.fact_views import print_facts
from hitherto.cli.options import AsOf, Either, KnownAt


def facts(
    call: Call,
    subject: Annotated[str | None, Either("An entity's name or id.")] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
) -> None:
    found = call.space.facts(subject, as_of=as_of, known_at=known_at)
    call.show(found, lambda: print_facts(found))
