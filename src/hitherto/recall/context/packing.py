"""The best items that fit a budget, laid out as text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hitherto.llm.tokens import most_tokens
from hitherto.recall.context.items import Item, Section
from hitherto.timeline.results import Fact

_SHORTEST_CUT = 80
_SMALLEST_ITEM_TOKENS = 12
# Below this budget the title is left out, so that there is room for a fact.
_TITLE_FROM_TOKENS = 150
_LEADING = (Section.PINNED, Section.SUMMARY)


class Packed(NamedTuple):
    text: str
    tokens: int
    facts: list[tuple[str, Fact]]
    truncated: bool


def pack(items: Iterable[Item], title: str, budget: int) -> Packed:
    """Take items by rank while they fit. A long text is cut, so that it leaves room for others."""
    ranked = sorted(items, key=lambda item: -item.rank)
    heading = [title] if budget >= _TITLE_FROM_TOKENS else []
    taken, truncated = _choose(ranked, budget, budget - sum(map(_cost, heading)))
    while True:
        order = list(_in_order(taken))
        text = "\n".join([*heading, *_lines(order, taken)]) if taken else ""
        # Lines were counted one by one, and only the whole text's count is a promise.
        if (tokens := most_tokens(text)) <= budget:
            facts = [(item.space, fact) for item in order for fact in item.facts]
            return Packed(text, tokens, facts, truncated)
        taken.popitem()
        truncated = True


def _choose(ranked: list[Item], budget: int, left: int) -> tuple[dict[Item, str], bool]:
    taken: dict[Item, str] = {}
    sections, shown, truncated = set(), set(), False
    for item in ranked:
        if item.under and (item.under not in taken or (item.space, item.message) in shown):
            continue
        opening = 0 if item.section in sections else _cost(_heading(item.section))
        most = max(4 * _SHORTEST_CUT, budget * (2 if item.section in _LEADING else 1))
        if (line := _fitted(item, most, left - opening)) is None:
            truncated = True
            continue
        truncated = truncated or line != item.write(2 * most)
        taken[item] = line
        left -= opening + _cost(line)
        sections.add(item.section)
        if item.section is Section.MESSAGES:
            shown.add((item.space, item.message))
    return taken, truncated


def _fitted(item: Item, most: int, room: int) -> str | None:
    while room >= _SMALLEST_ITEM_TOKENS:
        line = item.write(most)
        if (cost := _cost(line)) <= room:
            return line
        if most <= _SHORTEST_CUT:
            break
        most = max(_SHORTEST_CUT, int(0.9 * min(most, len(line)) * room / cost))
    return None


def _in_order(taken: dict[Item, str]) -> Iterator[Item]:
    quotes = {item.under: item for item in taken if item.under}
    for section in Section:
        for item in taken:
            if item.section is section and not item.under:
                yield item
                if item in quotes:
                    yield quotes[item]


def _lines(order: list[Item], taken: dict[Item, str]) -> Iterator[str]:
    section = None
    for item in order:
        if item.section is not section:
            section = item.section
            yield _heading(section)
        yield taken[item]


def _heading(section: Section) -> str:
    return f"## {section.value}"


def _cost(line: str) -> int:
    return most_tokens(f"{line}\n")
