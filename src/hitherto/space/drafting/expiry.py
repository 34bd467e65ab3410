"""Ending the facts that have outlived their predicate's time to live."""

from hitherto.index.confirmations import confirmations
from hitherto.index.versions import select_versions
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
        versions = select_versions(view, condition, view.predicate(name), draft.time)
        for version, (confirmed, _) in zip(versions, confirmations(view, versions), strict=True):
            if (end := confirmed + duration(predicate.ttl)) <= draft.time:
                ending = {
                    "kind": "ended",
                    "valid_to": format_moment(end),
                    "at": after_all_claims(draft, version),
                    "reason": f"not confirmed within its time to live ({predicate.ttl})",
                }
                draft.add_claim(about_fact(draft, version) | ending)
