"""Ending the facts that have outlived their predicate's time to live."""

from hitherto.index.versions import Version, select_versions
from hitherto.space.drafting.draft import Draft
from hitherto.space.drafting.endings import about_fact, after_all_claims
from hitherto.timeline.bounds import FOREVER, format_moment
from hitherto.timeline.ontology import duration


def expire_facts(draft: Draft) -> None:
    """Each ends when its time ran out, so the window does not depend on when this is run."""
    view = draft.view
    for name, predicate in view.ontology.predicates.items():
        if predicate.ttl is None:
            continue
        condition = f"predicate = ? AND until = {FOREVER} AND end_latest > ? ORDER BY entry"
        for version in select_versions(view, condition, view.predicate(name), draft.time):
            if (end := _confirmed(draft, version) + duration(predicate.ttl)) <= draft.time:
                ending = {
                    "kind": "ended",
                    "valid_to": format_moment(end),
                    "at": after_all_claims(draft, version),
                    "reason": f"not confirmed within its time to live ({predicate.ttl})",
                }
                draft.add_claim(about_fact(draft, version) | ending)


def _confirmed(draft: Draft, version: Version) -> int:
    """When it was last said to hold. A plan's time runs from when it comes into force."""
    said = draft.view.scalar(
        "SELECT max(s.at) FROM sources s JOIN claims c ON c.entry = s.claim WHERE s.fact = ? "
        f"AND s.until = {FOREVER} "
        "AND coalesce(json_extract(c.fields, '$.kind'), 'holds') = 'holds'",
        version.fact,
    )
    return max(version.start_earliest, draft.time if said is None else int(said))
