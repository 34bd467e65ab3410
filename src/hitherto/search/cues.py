"""What a query says besides its subject: who said it, and when."""

import re
from collections.abc import Collection

from hitherto.search.words import STOP_WORDS
from hitherto.timeline.bounds import Period, parse_bound
from hitherto.timeline.dates.resolve import find
from hitherto.timeline.dates.words import MONTHS
from hitherto.timeline.names import name_key

_NAME_WORD = re.compile(r"(\w(?:[\w.@-]*\w)?)(?:['’]s\b)?")


def names_month(query: str) -> bool:
    return re.search(rf"\b(?:{MONTHS})\b", query, re.IGNORECASE) is not None


def periods_named(query: str, now: int, zone: str) -> list[Period]:
    """The days, months and the like that the query names. An open end names none."""
    return [
        Period(parse_bound(when.start, zone).earliest, parse_bound(when.end, zone).latest)
        for when in (mention.when for mention in find(query, now, zone))
        if when.start and when.end
    ]


def speakers_named(query: str, speakers: Collection[str]) -> tuple[list[str], str]:
    """The speakers that the query names in full or by first name, and the query without them.

    >>> speakers_named("Will Ana's team meet Will?", ["ana silva", "will", "ben"])
    (['ana silva', 'will'], 'Will team meet ?')
    """
    words = {
        word.span(): key
        for word in _NAME_WORD.finditer(query)
        if (key := name_key(word[1])) not in STOP_WORDS or (word.start() and word[1].istitle())
    }
    said = set(words.values())
    alike = {name: name.split() for name in speakers if name.partition(" ")[0] in said}
    whole = {parts[0] for parts in alike.values() if said.issuperset(parts)}
    named = [n for n, parts in alike.items() if said.issuperset(parts) or parts[0] not in whole]
    names = {part for name in named for part in alike[name]}
    for start, end in reversed([span for span, key in words.items() if key in names]):
        query = query[:start] + query[end:]
    return named, " ".join(query.split())
