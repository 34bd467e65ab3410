"""Why a fact is believed: its sources, what was said against it, and its versions."""

from hitherto.index.encoding import EACH, each
from hitherto.index.facts import build_facts
from hitherto.index.sources import claims_of, testimonies
from hitherto.index.versions import Version, latest_versions, select_versions
from hitherto.index.view import View
from hitherto.timeline.bounds import Period, parse_bound
from hitherto.timeline.results import Evidence, Fact

_SHOWN_DISSENT = 100


def build_evidence(view: View, version: Version, claims: list[int], asked: Period) -> Evidence:
    """The evidence for a fact's version, with `claims` as the page of its sources."""
    (fact,) = build_facts(view, [version], asked)
    versions = select_versions(
        view, "fact = ? AND since <= ? ORDER BY entry", version.fact, view.known
    )
    support, disputes = _without_authority(view, version, fact)
    return Evidence(
        fact=fact,
        sources=testimonies(view, claims),
        support=testimonies(view, support),
        disputes=testimonies(view, disputes),
        corrections=testimonies(view, _corrections(view, version)),
        versions=build_facts(view, versions),
        replaced_by=_successor(view, fact),
        replaces=build_facts(view, _predecessors(view, version)),
    )


def all_claims(view: View, version: Version) -> list[int]:
    return claims_of(view, version.fact, min(view.known, version.until - 1))


def _successor(view: View, fact: Fact) -> Fact | None:
    numbers = view.column("SELECT entry FROM facts WHERE id = ?", fact.replaced_by)
    return next(iter(build_facts(view, list(latest_versions(view, numbers).values()))), None)


def _predecessors(view: View, version: Version) -> list[Version]:
    by_replaces = view.column(
        f"SELECT s.fact FROM claims c JOIN sources s ON s.claim = c.entry WHERE c.cause IN {EACH}",
        each(all_claims(view, version)),
    )
    return select_versions(
        view,
        f"(fact IN {EACH} OR subject IN (?2, ?3) OR object = ?2) AND replaced_by = ?4 "
        "AND since <= ?5 AND +until > ?5 ORDER BY entry",
        each(by_replaces),
        version.subject,
        version.object if version.predicate in view.symmetric else version.subject,
        version.fact,
        view.known,
    )


def _corrections(view: View, version: Version) -> list[int]:
    return view.column(
        "SELECT entry FROM claims WHERE subject = ? AND predicate = ? AND object = ? "
        "AND since <= ?4 AND until > ?4 AND json_extract(fields, '$.kind') = 'never' "
        f"ORDER BY at, entry LIMIT {_SHOWN_DISSENT}",
        version.subject,
        version.predicate,
        version.object,
        view.known,
    )


def _without_authority(view: View, version: Version, fact: Fact) -> tuple[list[int], list[int]]:
    """Claims that made no fact for lack of authority, and that speak of this fact's time."""
    definition = view.ontology.predicate(fact.predicate)
    if not definition.authority:
        return [], []
    rows = view.rows(
        "SELECT entry, object, at, coalesce(json_extract(fields, '$.kind'), 'holds'), "
        "json_extract(fields, '$.valid_from'), json_extract(fields, '$.valid_to') FROM claims c "
        f"WHERE coalesce(json_extract(fields, '$.source'), '') NOT IN {EACH} "
        "AND subject = ?2 AND predicate = ?3 AND since <= ?4 AND until > ?4 AND NOT EXISTS "
        "(SELECT 1 FROM sources WHERE claim = c.entry AND since <= ?4 AND until > ?4) "
        "ORDER BY at, entry",
        each(definition.authority),
        version.subject,
        version.predicate,
        view.known,
    )
    support, disputes = [], []
    for claim, value, at, kind, valid_from, valid_to in rows:
        first, last = _spoken_of(view, at, valid_from, valid_to)
        if last < version.start_earliest or first >= version.end_latest:
            continue
        if value == version.object and kind == "holds":
            support.append(claim)
        elif value == version.object or kind == "holds":
            disputes.append(claim)
    return support[-_SHOWN_DISSENT:], disputes[-_SHOWN_DISSENT:]


def _spoken_of(view: View, at: int, valid_from: str | None, valid_to: str | None) -> Period:
    last = parse_bound(valid_to, view.zone).latest if valid_to else at
    first = parse_bound(valid_from, view.zone).earliest if valid_from else last
    return Period(first, max(first, last))
