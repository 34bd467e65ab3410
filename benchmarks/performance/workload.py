"""Seeded facts with hubs and long histories, and their right answers worked out without Hitherto.

Each person has 10 facts: 3 jobs, 2 homes, 3 acquaintances and 2 tools. A company, a town or a tool
has about 20 people at a time, but 5% of the choices go to one of three hubs of its kind. One
service has moved host each hour, for 1% of the facts.
"""

import csv
import random
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

SERVICE = "Billing service"
STILL_TRUE = "9999"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_HUB_SHARE = 0.05
_PEOPLE_A_GROUP = 20
_GROUPS = (("works_at", "Labs", 3), ("lives_in", "Town", 2), ("uses", "Kit", 2))


class Row(NamedTuple):
    """`until` is never sent. It is the end that the reconciler should work out."""

    subject: str
    predicate: str
    object: str
    valid_from: str
    until: str = STILL_TRUE

    def claim(self):
        return dict(zip(self._fields[:4], self, strict=False))

    def holds(self, day):
        return self.valid_from <= day < self.until


def word(number):
    digits = (number * 7919 // 70**place % 70 for place in range(4))
    return "".join(_SYLLABLES[digit] for digit in digits).title()


def person(number):
    return f"{word(number % 997)[:6]} {word(number)}"


def day_between_changes(chance):
    """Facts start on days 1 to 14, so none starts or ends on the day that is asked about."""
    return f"{chance.randint(2016, 2024)}-{chance.randint(1, 12):02}-20"


def moves(subject, first, count):
    """A history in which each fact ends the one before."""
    hours = (datetime(2001, 1, 1) + timedelta(hours=n) for n in range(first, first + count + 1))
    times = [f"{hour.isoformat()}Z" for hour in hours]
    for n in range(count):
        until = times[n + 1] if n + 1 < count else STILL_TRUE
        yield Row(subject, "deploys_to", f"{word((first + n) % 50)} Host", times[n], until)


def generate(size, seed=0):
    """Exactly `size` rows, each of which makes one fact."""
    chance, history = random.Random(seed), size // 100
    people = -(-(size - history) // 10)
    yield from moves(SERVICE, 0, history)
    rows = (row for number in range(people) for row in _life(chance, number, people))
    yield from islice(rows, size - history)


def _life(chance, number, people):
    name = person(number)
    for predicate, kind, count in _GROUPS:
        starts = _days(chance, count)
        ends = [STILL_TRUE] * count if predicate == "uses" else [*starts[1:], STILL_TRUE]
        for group, start, end in zip(_groups(chance, count, people), starts, ends, strict=True):
            yield Row(name, predicate, f"{word(group)} {kind}", start, end)
    # Less than half way round, so that no pair meets twice.
    steps = chance.sample(range(1, max(4, people // 2)), 3)
    for step, start in zip(steps, _days(chance, 3), strict=True):
        yield Row(name, "knows", person((number + step) % max(people, 8)), start)


def _days(chance, count):
    years = sorted(chance.sample(range(2005, 2024), count))
    return [f"{year}-{chance.randint(1, 12):02}-{chance.randint(1, 14):02}" for year in years]


def _groups(chance, count, people):
    chosen = {}
    while len(chosen) < count:
        is_hub = chance.random() < _HUB_SHARE
        ordinary = 3 + chance.randrange(max(3, people // _PEOPLE_A_GROUP))
        chosen[chance.randrange(3) if is_hub else ordinary] = None
    return chosen


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(Row._fields[:4])
        table.writerows(row[:4] for row in rows)


class Oracle:
    """The generated facts as a plain graph."""

    def __init__(self, rows):
        self.around = defaultdict(list)
        for row in rows:
            self.around[row.subject].append(row)
            self.around[row.object].append(row)

    def steps(self, entity, day):
        for row in self.around[entity]:
            if row.holds(day):
                yield row, row.object if row.subject == entity else row.subject

    def within_two_hops(self, entity, day):
        near = {entity, *(far for _, far in self.steps(entity, day))}
        return {row for one in near for row, _ in self.steps(one, day)}

    def distance(self, source, target, day, most):
        """None if it is more than `most` hops."""
        sides = [{source}, {target}]
        for hops in range(1, most + 1):
            smaller, larger = sides = sorted(sides, key=len)
            smaller |= {far for one in smaller for _, far in self.steps(one, day)}
            if not smaller.isdisjoint(larger):
                return hops
        return None


def link(fact):
    """A row or a `Fact`, in a form that is the same either way round."""
    return "|".join([*sorted((fact.subject, fact.object)), fact.predicate, fact.valid_from])


def questions(size, count, seed=1):
    """People and days drawn at random, each with the right answers."""
    oracle, chance = Oracle(generate(size)), random.Random(seed)
    for _ in range(count):
        source, target = map(person, chance.sample(range(size * 99 // 1000), 2))
        day = day_between_changes(chance)
        yield {
            "source": source,
            "target": target,
            "day": day,
            "facts": sorted(link(row) for row, _ in oracle.steps(source, day)),
            "two_hops": sorted(map(link, oracle.within_two_hops(source, day))),
            "distance": oracle.distance(source, target, day, 6),
        }


def yago(path, size):
    """The first rows with a start, no year before 1000 and no end before the start."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(file)]
    dated = (r for r in rows if "1000" <= r.get("valid_from", "") <= r.get("valid_to", "9"))
    return list(islice(filter(_has_real_dates, dated), size))


def _has_real_dates(claim):
    try:
        for end in claim.keys() & {"valid_from", "valid_to"}:
            first_day(claim[end])
    except ValueError:
        return False
    return True


def first_day(bound):
    return datetime.fromisoformat(f"{(bound + '-01-01')[:10]}T00:00:00+00:00")


def search_query(claim):
    return f"{claim['subject']} {claim['predicate'].replace('_', ' ')}"


def sentence(claim):
    return f"{search_query(claim)} {claim['object']}"
