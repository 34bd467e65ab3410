"""Entities with names alike, and nothing in the space to say that they are two."""

from collections.abc import Sequence

from hitherto.audit.commands import command
from hitherto.audit.doctor.likeness import INITIALS, PART, REASONS, Pair, alike, read_name
from hitherto.index.entities import Named, describe, made_id
from hitherto.index.view import View
from hitherto.timeline.diagnoses import Duplicate
from hitherto.timeline.names import name_key

_KNOWN = "since <= ?1 AND +until > ?1"


def likely_duplicates(view: View, entity: int | None = None) -> list[Pair]:
    """The likeliest first. Each pair's second entity is the one to keep."""
    rows = view.db.execute("SELECT entity, name FROM names WHERE since <= ?", (view.known,))
    pairs: dict[frozenset[int], Pair] = {}
    for pair in alike([read_name(view.root(number), name) for number, name in rows]):
        if pair.one != pair.other and entity in (None, pair.one, pair.other):
            pairs.setdefault(frozenset(pair[:2]), pair)
    for parted in view.rows("SELECT entity, target FROM merges WHERE until <= ?", view.known):
        pairs.pop(frozenset(map(view.root, parted)), None)
    named = describe(view, {number for ends in pairs for number in ends})
    likely = [
        _keeper_last(view, named, pair) for pair in pairs.values() if _may_be_one(view, named, pair)
    ]
    return sorted(likely, key=lambda pair: (REASONS.index(pair.reason), pair.other, pair.one))


def build_duplicates(view: View, pairs: Sequence[Pair]) -> list[Duplicate]:
    named = describe(view, {number for pair in pairs for number in pair[:2]})
    return [
        Duplicate(
            entity=named[one].public(),
            into=named[other].public(),
            reason=reason,
            # These ids fit one entity each, and cannot be taken for an option.
            command=command(view.space["id"], "merge", made_id(view, one), made_id(view, other)),
        )
        for one, other, reason in pairs
    ]


def _may_be_one(view: View, named: dict[int, Named], pair: Pair) -> bool:
    one, other, reason = pair
    types = {name_key(named[end].type or "") for end in (one, other)}
    if len(types - {""}) > 1 or all(_has_own_id(view, named, end) for end in (one, other)):
        return False
    linked = f"SELECT 1 FROM versions WHERE subject = ?2 AND +object = ?3 AND {_KNOWN} LIMIT 1"
    if view.scalar(linked, view.known, one, other) or view.scalar(linked, view.known, other, one):
        return False
    # A part of a name is weak, so the two must also be the same sort of thing.
    return reason != PART or "" not in types or bool(_roles(view, one) & _roles(view, other))


def _has_own_id(view: View, named: dict[int, Named], entity: int) -> bool:
    return named[entity].id != made_id(view, entity)


def _roles(view: View, entity: int) -> set[tuple[str, int]]:
    """The ends of predicates at which it stands."""
    sql = f"SELECT DISTINCT predicate FROM versions WHERE {{}} = ?2 AND {_KNOWN}"
    return {
        (end, predicate)
        for end in ("subject", "object")
        for predicate in view.column(sql.format(end), view.known, entity)
    }


def _keeper_last(view: View, named: dict[int, Named], pair: Pair) -> Pair:
    """Keep the one with a caller's id, else the fuller name, else the one more spoken of."""
    sql = "SELECT count(*) FROM claims WHERE (subject = ?2 OR object = ?2) AND since <= ?1"

    def standing(entity: int) -> tuple[int, ...]:
        is_fuller = pair.reason in (INITIALS, PART) and entity == pair.other
        uses = view.scalar(sql, view.known, entity)
        return _has_own_id(view, named, entity), is_fuller, uses, -entity

    one, other = sorted(pair[:2], key=standing)
    return Pair(one, other, pair.reason)
