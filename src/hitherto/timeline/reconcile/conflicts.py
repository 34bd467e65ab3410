"""Rule 7: values of a single-valued predicate that tie, or certainly overlap."""

from collections.abc import Iterator, Mapping

from hitherto.timeline.bounds import Bound
from hitherto.timeline.reconcile.assertions import Lane, is_single_valued
from hitherto.timeline.reconcile.spells import Spell, are_companions
from hitherto.timeline.reconcile.windows import certainly_overlap
from hitherto.timeline.statements import Span

_Window = tuple[Bound, Bound | None, Spell]


def link_conflicts(spans: Mapping[Spell, Span], ties: list[tuple[Spell, Spell]]) -> None:
    """Fill in `Span.conflicts`, each list in the order of `spans`."""
    lanes: dict[Lane, list[_Window]] = {}
    for spell, span in spans.items():
        for lane in spell.lanes:
            if span.start is not None and is_single_valued(lane):
                lanes.setdefault(lane, []).append((span.start, span.end, spell))
    pairs = [pair for windows in lanes.values() for pair in _overlapping(windows)]
    pairs += [pair for pair in ties if _is_shown(*pair)]
    if not pairs:
        return
    rivals: dict[Spell, set[Spell]] = {}
    for one, other in pairs:
        rivals.setdefault(one, set()).add(other)
        rivals.setdefault(other, set()).add(one)
    position = {spell: number for number, spell in enumerate(spans)}
    for spell, others in rivals.items():
        spans[spell].conflicts = [spans[s] for s in sorted(others, key=position.__getitem__)]


def _is_shown(one: Spell, other: Spell) -> bool:
    if one.stated_end or other.stated_end or are_companions(one, other):
        return False
    return any(is_single_valued(lane) and lane in other.lanes for lane in one.lanes)


def _overlapping(windows: list[_Window]) -> Iterator[tuple[Spell, Spell]]:
    # A value that began alongside is at peace with all that began before, so it needs no scan.
    running: list[_Window] = []
    for window in sorted(windows, key=lambda window: (window[0].latest, window[2].first_step)):
        start, end, spell = window
        if spell.shared_steps[:1] != [spell.first_step]:
            running = [w for w in running if w[1] is None or start.latest < w[1].earliest]
            for other_start, other_end, other in running:
                if (
                    other.value != spell.value
                    and certainly_overlap(start, end, other_start, other_end)
                    and not are_companions(spell, other)
                ):
                    yield spell, other
        running.append(window)
