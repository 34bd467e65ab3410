"""Dropping old messages from every space, on a schedule."""

from functools import partial

from hitherto.audit.erasure.plan import Plan
from hitherto.errors import HithertoError, InvalidInput
from hitherto.index.view import View
from hitherto.space.base import expected_failures
from hitherto.space.committing import Author, Writer
from hitherto.space.deployment import Deployment
from hitherto.space.drafting.draft import Draft
from hitherto.space.erasing import erase_planned
from hitherto.space.holding import check_not_held, standing_holds
from hitherto.space.store import Store
from hitherto.timeline.erasures import Retention

_DAY = 86_400_000_000


def apply_retention(
    deployment: Deployment, space_ids: list[str], actor: str, dry_run: bool
) -> Retention:
    """One space's failure does not stop the others."""
    settings = deployment.settings
    if settings.retention_days is None:
        raise InvalidInput("Set retention_days (HITHERTO_RETENTION_DAYS) first.")
    before = deployment.clock() - int(settings.retention_days * _DAY)
    author = Author(actor, f"Messages are kept for {settings.retention_days:g} days.")
    plan = partial(_plan, before, settings.retention_keep_facts)
    report = Retention(dry_run=dry_run)
    for space_id in space_ids:
        try:
            with expected_failures(), deployment.store(space_id) as store:
                is_due, is_held = store.repairing(partial(_due_and_held, store, before))
                if is_due and is_held:
                    report.held.append(space_id)
                elif is_due:
                    writer = Writer(store, deployment.defaults, deployment.clock, author)
                    report.erased[space_id] = erase_planned(writer, plan, dry_run)
        except HithertoError as error:
            report.failed[space_id] = str(error)
    return report


def _due_and_held(store: Store, before: int) -> tuple[bool, bool]:
    with store.snapshot() as head:
        return bool(_expired(head, before)), bool(standing_holds(head))


def _plan(before: int, keep_facts: bool, draft: Draft) -> Plan:
    check_not_held(draft.view)
    return Plan("before", keep_facts, set(_expired(draft.view, before)))


def _expired(view: View, before: int) -> list[int]:
    """An old message that was only just imported waits to be extracted, for one period at most."""
    return view.column(
        "SELECT entry FROM messages JOIN commits ON number = since "
        "WHERE at < ?1 AND (time < ?1 OR extraction IS NOT NULL OR NOT wanted)",
        before,
    )
