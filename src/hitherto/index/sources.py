"""The claims behind facts, with their messages, quotes and places in the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hitherto.index.citations import citations
from hitherto.index.encoding import EACH, each, load
from hitherto.index.metadata import matches
from hitherto.index.view import View
from hitherto.record.commits import Fields
from hitherto.timeline.results import Source, Testimony

SHOWN_SOURCES = 20
_KNOWN = "since <= ?2 AND until > ?2"


def claims_of(view: View, fact: int, known: int) -> list[int]:
    """All of a fact's claims at a commit, earliest said first."""
    sql = f"SELECT claim FROM sources WHERE fact = ?1 AND {_KNOWN} ORDER BY at, claim"
    return view.column(sql, fact, known)


def shown_claims(view: View, facts: Sequence[int], known: int) -> dict[int, tuple[list[int], int]]:
    """Each fact's first and latest claims at a commit, and how many it has."""
    counts = dict(
        view.rows(
            f"SELECT fact, count(*) FROM sources WHERE fact IN {EACH} AND {_KNOWN} GROUP BY fact",
            each(facts),
            known,
        )
    )
    claims = defaultdict(list)
    few = each(fact for fact, count in counts.items() if count <= SHOWN_SOURCES)
    sql = f"SELECT fact, claim FROM sources WHERE fact IN {EACH} AND {_KNOWN}"
    for fact, claim in view.rows(f"{sql} ORDER BY fact, at, claim", few, known):
        claims[fact].append(claim)
    sql = f"SELECT claim FROM sources WHERE fact = ?1 AND {_KNOWN} ORDER BY"
    for fact in counts.keys() - claims.keys():
        first = view.column(f"{sql} at, claim LIMIT 1", fact, known)
        latest = view.column(f"{sql} at DESC, claim DESC LIMIT {SHOWN_SOURCES - 1}", fact, known)
        claims[fact] = first + latest[::-1]
    return {fact: (claims[fact], counts.get(fact, 0)) for fact in facts}


def testimonies(view: View, claims: Sequence[int]) -> list[Testimony]:
    cited = citations(view, claims)
    return [_testimony(view, cited[claim].fields, cited[claim].source()) for claim in claims]


def _testimony(view: View, fields: Fields, source: Source) -> Testimony:
    commit, get = view.commit(source.commit), fields.get
    run = load(
        view.scalar("SELECT fields FROM documents WHERE entry = ?", get("extraction")) or "{}"
    )
    record = view.scalar("SELECT data FROM records WHERE entry = ?", get("record"))
    return Testimony(
        **dict(source),
        subject=fields["subject"],
        predicate=fields["predicate"],
        object=fields["object"],
        valid_from=get("valid_from"),
        valid_to=get("valid_to"),
        pinned="pins" in fields,
        recorded_at=commit.recorded_at,
        actor=commit.actor,
        on_behalf_of=commit.on_behalf_of,
        extractor=run.get("extractor"),
        model=run.get("model"),
        record=load(record) if record else None,
    )


def facts_where(view: View, facts: Iterable[int], where: Mapping[str, Any]) -> set[int]:
    """Those with a source whose metadata (the claim's, its message's or its record's) matches."""
    rows = view.rows(
        "SELECT s.fact, json_extract(c.fields, '$.metadata'), coalesce(m.metadata, r.metadata) "
        "FROM sources s JOIN claims c ON c.entry = s.claim JOIN facts f ON f.entry = s.fact "
        "LEFT JOIN messages m ON m.entry = c.origin LEFT JOIN records r ON r.entry = c.origin "
        f"WHERE s.fact IN {EACH} AND s.since <= ?2 AND s.until > min(?2, f.until - 1)",
        each(facts),
        view.known,
    )
    return {
        fact
        for fact, own, inherited in rows
        if matches(load(inherited or "{}") | load(own or "{}"), where)
    }
