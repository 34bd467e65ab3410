"""Every read's Cypher. Both time filters are part of each query."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hitherto.graph.engine import Parameters
from hitherto.graph.lens import Direction, Lens
from hitherto.graph.loading import PROPERTIES
from hitherto.timeline.bounds import BEGINNING, FOREVER

Run = Callable[[str, Parameters], list[list[Any]]]

_KNOWN = "r.since <= $known AND r.until > $known"
_HELD = "r.start_earliest <= $last AND r.end_latest > $first"
_STARTS = (
    f"r.start_earliest > {BEGINNING} AND r.start_earliest <= $last AND r.start_latest >= $first"
)
_ENDS = f"r.end_latest < {FOREVER} AND r.end_earliest <= $last AND r.end_latest >= $first"
_SWAPS = "r.predicate IN $symmetric"
_SYMMETRIC = f"({_SWAPS} AND r.is_value = 0)"
_ARROWS = {"out": "-[r:Version]->", "in": "<-[r:Version]-", "both": "-[r:Version]-"}
_ONE = "a.id = $entity"

_SOME = "a.id IN $entities"
# IN walks its list for every node, so a long list goes behind a Bloom filter.
_MANY = f"(list_extract($bits, a.id % $words + 1) >> (a.id % 61)) & 1 = 1 AND {_SOME}"

# Up to this many entities, a key lookup for each beats one scan of the node table.
FEW_ENTITIES = 4
MANY_ENTITIES = 40
_BATCH = 2000
# A list for each column costs 0.6 ms more than rows to start, and a quarter as much for each row.
FEW_RESULTS = 200


class Queries:
    """The reads through one lens."""

    def __init__(self, run: Run, lens: Lens) -> None:
        self._run = run
        self._symmetric = lens.symmetric
        self._lens: Parameters = {
            "known": lens.known,
            "first": lens.period.first,
            "last": lens.period.last,
            "symmetric": list(lens.symmetric),
        }

    def facts(
        self, subject: int | None, predicate: int | None, object: int | None, is_value: bool
    ) -> list[int]:
        asked = {"subject": subject, "predicate": predicate, "object": object}
        given = {name: number for name, number in asked.items() if number is not None}
        where = [_KNOWN, _HELD]
        if predicate is not None:
            where.append("r.predicate = $predicate")
        if object is not None:
            where.append(f"r.is_value = {int(is_value)}")
        direction: Direction = "in" if subject is None else "out"
        if ends := [end for end in ("subject", "object") if end in given]:
            match = " AND ".join(f"r.{end} = ${end}" for end in ends)
            if self._any_symmetric(None if predicate is None else frozenset([predicate])):
                other = {"subject": "object", "object": "subject"}
                turned = " AND ".join(f"r.{other[end]} = ${end}" for end in ends)
                # Each term costs planning time. An edge that meets the subject has it at one end.
                swaps = _SWAPS if ends == ["subject"] else f"{turned} AND {_SYMMETRIC}"
                match, direction = f"({match} OR {swaps})", "both"
            where.append(match)
        entity = object if subject is None and not is_value else subject
        return self._entries(entity, direction, where, given)

    def history(self, entity: int) -> list[int]:
        return self._entries(entity, "both", ["r.since <= $known", _HELD], {})

    def changes(self, entity: int | None) -> list[int]:
        return self._entries(entity, "both", [_KNOWN, f"({_STARTS} OR {_ENDS})"], {})

    def recorded(self, after: int) -> list[int]:
        where = "(r.since > $after AND r.since <= $known OR r.until > $after AND r.until <= $known)"
        return self._entries(None, "out", [where], {"after": after})

    def whole_rows(self, after: int, last: int | None) -> list[tuple[int, ...]]:
        where = ["r.since <= $known", "r.entry > $after", "r.entry <= $through"]
        columns = [f"r.{name}" for name in PROPERTIES]
        columns[PROPERTIES.index("until")] = (
            f"CASE WHEN r.until > $known THEN {FOREVER} ELSE r.until END"
        )
        given = {"after": after, "through": FOREVER if last is None else last}
        return sorted(self._rows(_match("out", where), columns, given))

    def links(self) -> list[tuple[int, int, int, int]]:
        match = _match("out", [_KNOWN, _HELD, "r.is_value = 0"])
        return sorted(self._rows(match, ["r.entry", "r.subject", "r.predicate", "r.object"], {}))

    def steps(
        self,
        entities: Sequence[int],
        predicates: frozenset[int] | None,
        direction: Direction,
        values: bool,
        times: bool,
        most: int | None = None,
    ) -> Iterator[Sequence[Sequence[int]]]:
        """In batches, the facts that lead away from the entities.

        Each is (entity, entry, the entity at its other end), then its start and end if `times`.
        A value leads back to its own subject. A batch is cut short at `most` rows.
        """
        if predicates is not None and not predicates:
            return
        where = [_KNOWN, _HELD]
        if predicates is not None:
            where.append("r.predicate IN $predicates")
        far = "(r.subject + r.object - 2 * a.id) * (1 - r.is_value) + a.id"
        if not values or direction == "in":
            where.append("r.is_value = 0")
            far = "r.subject + r.object - a.id"
        if direction != "both" and self._any_symmetric(predicates):
            where.append(
                f"(r.{'subject' if direction == 'out' else 'object'} = a.id OR {_SYMMETRIC})"
            )
            direction = "both"
        columns = ["a.id", "r.entry", far]
        if times:
            columns += ["r.start_earliest", "r.end_latest"]
        for anchor, given in _anchors(entities):
            match = _match(direction, [anchor, *where])
            given = {**given, "predicates": list(predicates or ())}
            if most is None:
                yield self._rows(match, columns, given)
            else:
                yield self._first_rows(match, columns, given, most)

    def adjacent(self, entities: Sequence[int], most: int) -> Iterator[int]:
        """The entities one fact away, by the `most` latest facts of each batch."""
        for anchor, given in _anchors(entities):
            match = _match("both", [anchor, _KNOWN, _HELD, "r.is_value = 0"])
            query = f"{match} RETURN r.entry, r.subject, r.object ORDER BY r.entry DESC LIMIT $most"
            for _, subject, object in self._run(query, {**self._lens, **given, "most": most}):
                yield subject
                yield object

    def _any_symmetric(self, predicates: frozenset[int] | None) -> bool:
        return bool(self._symmetric if predicates is None else self._symmetric & predicates)

    def _entries(
        self, entity: int | None, direction: Direction, where: list[str], given: Parameters
    ) -> list[int]:
        if entity is None:
            match = _match("out", where)
        else:
            match, given = _match(direction, [_ONE, *where]), {**given, "entity": entity}
        # A loop is met from both of its ends.
        return sorted({entry for (entry,) in self._rows(match, ["r.entry"], given)})

    def _first_rows(
        self, match: str, columns: Sequence[str], given: Parameters, most: int
    ) -> list[Any]:
        query = f"{match} RETURN {', '.join(columns)} LIMIT {most:d}"
        return self._run(query, {**self._lens, **given})

    def _rows(self, match: str, columns: Sequence[str], given: Parameters) -> list[Any]:
        if "entity" in given:
            rows = self._first_rows(match, columns, given, FEW_RESULTS)
            if len(rows) < FEW_RESULTS:
                return rows
        lists = ", ".join(f"collect({column})" for column in columns)
        (row,) = self._run(f"{match} RETURN {lists}", {**self._lens, **given})
        return list(zip(*row, strict=True)) if row[0] else []


def _match(direction: Direction, where: Sequence[str]) -> str:
    # Without the hint, the planner starts from the far end and scans every edge.
    return (
        f"MATCH (a:Entity){_ARROWS[direction]}(b:Entity) WHERE {' AND '.join(where)} "
        "HINT (a JOIN r) JOIN b"
    )


def _anchors(entities: Sequence[int]) -> Iterator[tuple[str, Parameters]]:
    if len(entities) <= FEW_ENTITIES:
        for entity in entities:
            yield _ONE, {"entity": entity}
    elif len(entities) < MANY_ENTITIES:
        yield _SOME, {"entities": list(entities)}
    else:
        for start in range(0, len(entities), _BATCH):
            batch = list(entities[start : start + _BATCH])
            bits = [0] * (len(batch) | 1)
            for entity in batch:
                bits[entity % len(bits)] |= 1 << entity % 61
            yield _MANY, {"entities": batch, "bits": bits, "words": len(bits)}
