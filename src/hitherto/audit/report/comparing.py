"""How the answers at two times differ, and whether the world or our belief changed."""

from typing import NamedTuple

from hitherto.index.facts import build_facts
from hitherto.index.versions import Version, latest_versions
from hitherto.index.view import View
from hitherto.timeline.bounds import Period
from hitherto.timeline.reports import Difference, DifferenceKind
from hitherto.timeline.results import Fact


class Side(NamedTuple):
    """One answer: the versions believed at a commit to have held in a period."""

    view: View
    asked: Period
    as_of: str
    versions: list[Version]
    entity: int | None


def differences(old: Side, new: Side) -> list[Difference]:
    """`old` must not be at a later commit than `new`."""
    before, after = ({v.fact: v for v in side.versions} for side in (old, new))
    # A version's `until` is the head's, so equal rows are the same version on both sides.
    changed = sorted(fact for fact in before | after if before.get(fact) != after.get(fact))
    was, now = latest_versions(old.view, changed), latest_versions(new.view, changed)
    then, later = _facts(old, was), _facts(new, now)
    found = []
    for fact in changed:
        version, commit = now[fact], None
        kind: DifferenceKind
        if version.until <= new.view.known:
            kind = "retracted" if later[fact].status == "retracted" else "superseded"
            commit = version.until
        elif version.since > old.view.known:
            kind, commit = "revised" if fact in was else "added", version.since
        else:
            kind = "began" if (fact in after) == (new.asked >= old.asked) else "ended"
        difference = Difference(kind=kind, before=then.get(fact), after=later[fact])
        found.append(_attributed(new.view, difference, commit) if commit else difference)
    return found


def _facts(side: Side, versions: dict[int, Version]) -> dict[int, Fact]:
    built = build_facts(side.view, list(versions.values()), side.asked, side.entity)
    return dict(zip(versions, built, strict=True))


def _attributed(view: View, difference: Difference, number: int) -> Difference:
    commit = view.commit(number)
    sources = difference.after.sources if difference.after else []
    reasons = (source.reason for source in sources if source.commit == number)
    who = {"actor": commit.actor, "on_behalf_of": commit.on_behalf_of}
    reason = next(filter(None, reasons), commit.reason)
    when = {"commit": number, "recorded_at": commit.recorded_at}
    return difference.model_copy(update=when | who | {"reason": reason})
