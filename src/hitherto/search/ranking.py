"""From every item's signals to the few best, in order."""

from dataclasses import dataclass

import numpy as np

from hitherto.index.confirmations import ages
from hitherto.index.versions import Version, load_versions
from hitherto.search.passages import ENTITY, FACT
from hitherto.search.signals import Signals, best

# Age is worked out for this many more facts than are asked for.
_SPARE = 20
_SPARE_WITH_HALF_LIVES = 200


@dataclass
class Found:
    kind: int
    # The ledger entry of the version, message, note or entity.
    entry: int
    parts: dict[str, float]
    best_part: int = 0
    version: Version | None = None
    stale: bool = False

    @property
    def score(self) -> float:
        return sum(self.parts.values())


def rank(signals: Signals, count: int) -> list[Found]:
    found = [
        one
        for kind, wanted in signals.scope.wanted.items()
        if wanted.any()
        for one in _best_of_kind(signals, kind, count)
    ]
    return sorted(found, key=lambda one: -one.score)[:count]


def _best_of_kind(signals: Signals, kind: int, count: int) -> list[Found]:
    view = signals.request.view
    parts, related = signals.parts(kind)
    scores = np.where(related & signals.scope.wanted[kind], sum(parts.values()), 0)
    has_half_lives = kind == FACT and any(p.half_life for p in view.ontology.predicates.values())
    rows = best(scores, count + (_SPARE_WITH_HALF_LIVES if has_half_lives else _SPARE))
    entries = signals.scope.entities if kind == ENTITY else signals.catalog.tables[kind]["entry"]
    found: dict[int, Found] = {}
    for row, entry in zip(rows.tolist(), entries[rows].tolist(), strict=True):
        if entry not in found:  # An entity has a row for each of its names.
            its = {name: float(part[row]) for name, part in parts.items()}
            found[entry] = Found(kind, entry, its)
            if kind not in (FACT, ENTITY):
                found[entry].best_part = signals.best_part(kind, row)
    if kind == FACT:
        versions = load_versions(view, found)
        for version, age in zip(versions, ages(view, versions, signals.request.asked), strict=True):
            one = found[version.entry]
            one.version, one.stale, one.parts["age"] = (
                version,
                age.stale,
                one.score * (age.weight - 1),
            )
    return list(found.values())
