"""Basic Memory's notes: an entity for each file, with its observations and relations."""

import re
from collections.abc import Iterator
from typing import Any

from hitherto.extract.readers.ids import observation_key
from hitherto.extract.readers.items import Item, ReadClaim, ReadEntity, ReadNote
from hitherto.extract.readers.notes import front_matter, links, prose, time_of, unlinked, whole_note
from hitherto.extract.readers.objects import as_string
from hitherto.extract.readers.protocol import Format, Reading, build, each
from hitherto.extract.readers.sources import Source
from hitherto.timeline.inputs import Claim

_BULLET = re.compile(r"\s*[-*+] +(.*)")
_CATEGORY = re.compile(r"\[(?![xX]\])([^\W\d][^\[\]()]*)\] +(.+)")
_CHECKBOX_OR_CLOCK = re.compile(r"\[(?:[ xX-]|[\d:.]+)\]")
_RELATION = re.compile(r"(?:\"([^\"]+)\"|'([^']+)'|([\w-]+)) +\[\[[^\[\]]+\]\](?: *\((.*)\))?")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_WHEN = re.compile(r"@(?:\w+:)?(?:(\d{4}[\w:.+-]*)|\w*[\[(]([^,\s]*), ?([^\])\s]*)[\])]) +")


def _detects(source: Source) -> bool:
    fields = front_matter(source).fields
    if "permalink" in fields and "type" in fields:
        return True
    bullets = [match[1] for line in source.head.split("\n") if (match := _BULLET.match(line))]
    observed, related = any(map(_CATEGORY.match, bullets)), any(map(_RELATION.fullmatch, bullets))
    sectioned = bool(re.search(r"(?mi)^#+ (observations|relations)\s*$", source.head))
    return (observed and related) or (
        (observed or related) and (sectioned or "permalink" in fields or "type" in fields)
    )


class _Note:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._front = front_matter(reading.source)
        self._title = as_string(self._front.fields.get("title")) or reading.source.path.stem
        self._at = time_of(reading, self._front)
        self._linked = {self._title}

    def items(self) -> Iterator[Item]:
        source, fields = self._reading.source, self._front.fields
        kind = as_string(fields.get("type"))
        yield ReadEntity(source.place(1), self._title, kind if kind not in ("", "note") else None)
        key = as_string(fields.get("permalink")) or source.stem
        yield from whole_note(source, self._front, key, [self._title], self._at)
        yield from each(prose(source, self._front), self._line)

    def _line(self, place: str, line: str) -> Iterator[Item]:
        entry = bullet[1] if (bullet := _BULLET.match(line)) else ""
        if (relation := _RELATION.fullmatch(entry)) and links(entry):
            predicate = relation[1] or relation[2] or relation[3]
            yield self._claim(place, predicate, links(entry)[0], relation[4])
            return
        if category := _CATEGORY.match(entry):
            yield self._observation(place, category[2], category[1])
        elif _TAG.search(entry) and not _CHECKBOX_OR_CLOCK.match(entry):
            yield self._observation(place, entry, None)
        for target in links(line):
            if target not in self._linked:
                self._linked.add(target)
                yield self._claim(place, "links_to", target, None)

    def _claim(self, place: str, predicate: str, target: str, context: str | None) -> Item:
        fields = {"subject": self._title, "predicate": predicate, "object": target, "at": self._at}
        metadata = {"context": context} if context else None
        return ReadClaim(place, build(Claim, {**fields, "metadata": metadata}))

    def _observation(self, place: str, text: str, category: str | None) -> Item:
        known: dict[str, Any] = {"category": category, "tags": _TAG.findall(text)}
        key, at = observation_key(self._title, text), self._at
        if when := _WHEN.match(text):
            at = self._reading.dates.read(when[1] or when[2], place) or at
            known["until"], text = when[3], text[when.end() :]
        metadata = {name: value for name, value in known.items() if value} or None
        return ReadNote(place, unlinked(text), key, "observation", [self._title], at, metadata)


BASIC_MEMORY = Format("basic-memory", _detects, lambda reading: _Note(reading).items())
