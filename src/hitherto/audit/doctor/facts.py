"""Facts that need a person: rivals, those not heard of for long, and old follow-ups."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hitherto.audit.commands import command
from hitherto.exporters.pages.markdown import shortened
from hitherto.index.confirmations import ages
from hitherto.index.encoding import EACH, each, load
from hitherto.index.entities import made_id
from hitherto.index.facts import build_facts
from hitherto.index.versions import Version, latest_versions, select_versions
from hitherto.index.view import View
from hitherto.timeline.bounds import DAY, FOREVER, Period, to_moment
from hitherto.timeline.diagnoses import Finding
from hitherto.timeline.results import Fact

FOLLOW_UP_DAYS = 30
_BATCH = 5000
_OPEN = f"until = {FOREVER} AND start_earliest <= ?1 AND end_latest > ?1"
_LAST_SAID = f"SELECT max(at) FROM sources WHERE fact = versions.fact AND until = {FOREVER}"


class Found(NamedTuple):
    """The first few findings of a kind, and how many there are."""

    first: list[Finding]
    total: int


def conflicts(view: View, limit: int) -> Found:
    sql = f"SELECT fact, conflicts FROM versions WHERE conflicts IS NOT NULL AND until = {FOREVER}"
    pairs = [(fact, rival) for fact, text in view.rows(sql) for rival in load(text) if fact < rival]
    versions = latest_versions(view, {fact for pair in pairs[:limit] for fact in pair})
    facts = dict(zip(versions, build_facts(view, list(versions.values())), strict=True))
    found = [_conflict(view, facts[one], facts[other]) for one, other in pairs[:limit]]
    return Found(found, len(pairs))


def _conflict(view: View, *rivals: Fact) -> Finding:
    weak, strong = sorted(rivals, key=lambda fact: (fact.source_count, _last_said(fact)))
    return Finding(
        kind="conflict",
        message=f"{_quoted(weak)} conflicts with {_quoted(strong)}. Retract the wrong one.",
        command=command(view.space["id"], "retract", weak.id),
        alternative=command(view.space["id"], "retract", strong.id),
        fact_ids=[weak.id, strong.id],
    )


def stale_facts(view: View, limit: int) -> Found:
    stale = _stale_versions(view)
    first = list(islice(stale, limit))
    found = [
        Finding(
            kind="stale",
            message=f"{_quoted(fact)} {_silence(view, fact)}. Confirm it, or end it.",
            command=_confirming(view, version, fact),
            alternative=command(view.space["id"], "end", fact.id),
            fact_ids=[fact.id],
        )
        for version, fact in zip(first, build_facts(view, first), strict=True)
    ]
    return Found(found, len(first) + sum(1 for _ in stale))


def _stale_versions(view: View) -> Iterator[Version]:
    ageing = [
        number
        for number, name in view.predicates().items()
        if view.ontology.predicate(name).half_life and name != "follow_up"
    ]
    sql = f"SELECT * FROM versions WHERE {_OPEN} AND predicate IN {EACH} ORDER BY entry"
    rows = view.db.execute(sql, (view.now, each(ageing)))
    while ageing and (batch := list(map(Version._make, rows.fetchmany(_BATCH)))):
        aged = zip(batch, ages(view, batch, Period(view.now, view.now)), strict=True)
        yield from (version for version, age in aged if age.stale)


def _confirming(view: View, version: Version, fact: Fact) -> str:
    words = [
        f"--subject={fact.subject}",
        f"--predicate={fact.predicate}",
        f"--object={fact.object}",
    ]
    words.append(f"--subject-id={made_id(view, version.subject)}")
    if version.is_value:
        words.append(f"--object-type={fact.object_type}")
    else:
        words.append(f"--object-id={made_id(view, version.object)}")
    rules = view.ontology.predicate(fact.predicate)
    # Only an authority makes a fact of such a predicate, and a second value must stay beside it.
    words += [f"--source={source}" for source in rules.authority[:1]]
    words += ["--ongoing", "--alongside"] if rules.single else ["--ongoing"]
    return command(view.space["id"], "add", *words)


def old_follow_ups(view: View, limit: int) -> Found:
    versions = select_versions(
        view,
        f"{_OPEN} AND predicate = ?2 AND max(start_earliest, ({_LAST_SAID})) <= ?3 "
        "ORDER BY start_earliest, entry",
        view.now,
        view.predicate("follow_up"),
        view.now - FOLLOW_UP_DAYS * DAY,
    )
    found = [
        Finding(
            kind="follow_up",
            message=f"{_quoted(fact)} is open, and {_silence(view, fact)}. End it if it is done.",
            command=command(view.space["id"], "end", fact.id),
            fact_ids=[fact.id],
        )
        for fact in build_facts(view, versions[:limit])
    ]
    return Found(found, len(versions))


def _last_said(fact: Fact) -> int:
    return max(to_moment(source.at) for source in fact.sources)


def _silence(view: View, fact: Fact) -> str:
    return f"was last mentioned {(view.now - _last_said(fact)) // DAY:,} days ago"


def _quoted(fact: Fact) -> str:
    return f"“{fact.subject} {fact.predicate} {shortened(fact.object, 200)}” ({fact.id})"
