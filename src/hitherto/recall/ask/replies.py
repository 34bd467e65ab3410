"""What a read found, as an answer that cites its facts."""

from collections.abc import Iterable

from hitherto.index.versions import Version
from hitherto.recall.ask.running import Found
from hitherto.recall.ask.walking import Link, Walker
from hitherto.recall.memory import Memory, may_hold
from hitherto.recall.wording import bound, one_line, period_words, quoted, triple, window
from hitherto.timeline.answers import Answer, Query
from hitherto.timeline.bounds import ALL_TIME, BEGINNING
from hitherto.timeline.results import Fact

NOT_HELD = "The record does not hold the answer."
_LONGEST_VALUE = 500


def refusal(why: str, query: Query | None = None) -> Answer:
    return Answer(text=one_line(f"{NOT_HELD} {why}"), answered=False, query=query)


class Replier:
    def __init__(self, memory: Memory, query: Query, found: Found, limit: int) -> None:
        self._memory, self._query, self._found, self._limit = memory, query, found, limit
        self._ontology, self._zone = memory.view.ontology, memory.view.zone

    def answer(self) -> Answer:
        found, read = self._found, self._query.read
        if found.paths:
            return self._paths()
        if found.events:
            return self._changes()
        if found.against:
            return self._listing(found.against, ["no"])
        if not found.links:
            return refusal(self._nothing(), self._query)
        if read in ("when", "why"):
            return self._when() if read == "when" else self._why()
        if read == "check" and not self._is_a_choice():
            return self._listing(found.links, ["yes"])
        names = self._names(found.links)
        if read == "times":
            return self._listing(found.links, [str(len({x.version.fact for x in found.links}))])
        if read == "count" and not self._are_amounts():
            return self._listing(found.links, [str(len({x.reached for x in found.links}))])
        return self._listing(found.links, names[: self._limit])

    def _is_a_choice(self) -> bool:
        return len(self._query.targets) > 1

    def _are_amounts(self) -> bool:
        """ "How many seats" asks for a number that is stored, and counts nothing."""
        facts = self._facts(link.version for link in self._found.links[: self._limit])
        return all(f.object_id is None and f.object[:1].isdigit() for f in facts)

    def _names(self, links: list[Link]) -> list[str]:
        names = Walker(self._memory).names(links)
        return list(dict.fromkeys(names[link.reached][0] for link in links))

    def _facts(self, versions: Iterable[Version]) -> list[Fact]:
        distinct = list({version.entry: version for version in versions}.values())
        period = self._found.period
        is_within = all(may_hold(version, period) for version in distinct)
        return self._memory.facts(distinct, period if is_within else ALL_TIME)

    def _listing(self, links: list[Link], values: list[str], lead: str | None = None) -> Answer:
        shown = links[: self._limit]
        facts = self._facts(link.version for link in shown)
        earlier = [one.version for link in shown for one in [*link.trail()][:0:-1]]
        answering = {fact.id for fact in facts}
        via = [f for f in self._facts([*earlier, *self._found.beside]) if f.id not in answering]
        if (lead is None and all(step.hops for step in self._query.steps[-1:])) or values in (
            ["yes"],
            ["no"],
        ):
            lead = lead or "; ".join(one_line(value, _LONGEST_VALUE) for value in values)
            lead = (
                lead.capitalize()
                if self._query.read == "check" and not self._is_a_choice()
                else lead
            )
        lines = [f"{lead.rstrip('.')}."] if lead else []
        lines += map(self._line, facts)
        lines += [f"There are {len(links) - len(shown)} more; raise limit."] * (shown != links)
        lines += ["By way of:", *map(self._line, via[: self._limit])] if via else []
        return self._answer(lines, values, facts, via[: self._limit], shown != links)

    def _answer(
        self, lines: list[str], values: list[str], facts: list[Fact], via: list[Fact], is_cut: bool
    ) -> Answer:
        return Answer(
            text="\n".join(lines),
            answered=True,
            values=values,
            facts=facts,
            via=via,
            query=self._query,
            truncated=is_cut,
        )

    def _line(self, fact: Fact) -> str:
        marks = [window(fact, self._zone)]
        marks += ["uncertain"] * (not fact.certain)
        marks += [f"conflicts with [{other}]" for other in fact.conflicts_with[:5]]
        stated = one_line(triple(fact, self._ontology), 2 * _LONGEST_VALUE)
        return f"- [{fact.id}] {', '.join(marks)}: {stated}"

    def _when(self) -> Answer:
        links, edge = self._found.links, self._query.edge
        values = []
        for fact in self._facts(link.version for link in links[: self._limit]):
            said = fact.valid_to if edge == "end" else fact.valid_from
            if fact.object_id is None and (
                fact.object_type == "date"
                or (not self._query.targets and fact.object[:4].isdigit())
            ):
                values.append(fact.object)
            elif edge is None and (fact.valid_from or fact.valid_to):
                values.append(window(fact, self._zone))
            elif said:
                values.append(bound(said, self._zone))
        if not values:
            return refusal("It has the fact, but not that date.", self._query)
        return self._listing(links, list(dict.fromkeys(values)), "; ".join(dict.fromkeys(values)))

    def _why(self) -> Answer:
        links, reasons = self._found.links[: self._limit], {}
        facts = {f.id: f for f in self._facts(link.version for link in links)}
        for link, fact in zip(
            {x.version.entry: x for x in links}.values(), facts.values(), strict=True
        ):
            if reason := (fact.end_reason if self._query.edge == "end" else fact.reason):
                reasons[link] = reason
        if not reasons:
            return refusal("It has the fact, but no reason for it.", self._query)
        values = list(dict.fromkeys(reasons.values()))
        return self._listing(
            list(reasons), values, "; ".join(quoted(v, _LONGEST_VALUE) for v in values)
        )

    def _paths(self) -> Answer:
        lines: list[str] = []
        facts = {}
        for path in self._found.paths:
            lines.append("Also:" if lines else f"In {len(path)} step{'s' * (len(path) > 1)}:")
            its = self._facts(path)
            lines += map(self._line, its)
            facts.update({fact.id: fact for fact in its})
        return self._answer(lines, [], list(facts.values()), [], False)

    def _changes(self) -> Answer:
        events = self._found.events[-self._limit :]
        distinct = {event.version.entry: event.version for event in events}
        facts = dict(zip(distinct, self._facts(distinct.values()), strict=True))
        lines = [
            f"- [{fact.id}] {event.kind} {bound(event.at, self._zone)}: "
            + one_line(triple(fact, self._ontology), 2 * _LONGEST_VALUE)
            for event in events
            for fact in [facts[event.version.entry]]
        ]
        earlier = len(self._found.events) - len(events)
        lines += [f"There are {earlier} earlier changes; raise limit."] * bool(earlier)
        via = self._facts(self._found.beside)
        return self._answer(lines, [], list(facts.values()), via, bool(earlier))

    def _nothing(self) -> str:
        period, now = self._found.period, self._memory.view.now
        what = {"changes": "change", "paths": "connection"}.get(self._query.read, "such fact")
        if period.first == BEGINNING and period.last >= now:
            when = ""
        else:
            when = " now" if period == (now, now) else f" {period_words(period, self._zone)}"
        other = ", but it does for another time" * self._found.is_elsewhen
        return f"It has no {what}{when}{other}."
