"""Cases, their checks, and the report. It does not matter how a space got its facts."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Case = dict[str, Any]

# The cases were written for this present.
NOW = "2026-12-15T00:00:00Z"


@dataclass(frozen=True)
class Outcome:
    case: Case
    check: dict[str, Any]
    objects: list[str]

    @property
    def passed(self) -> bool:
        def found(text: str) -> bool:
            return any(text.casefold() in each.casefold() for each in self.objects)

        has, lacks = self.check.get("has", []), self.check.get("lacks", [])
        return all(map(found, has)) and not any(map(found, lacks))

    @property
    def group(self) -> str:
        if self.case["kind"] == "trap":
            return "traps"
        return "checks with a has" if self.check.get("has") else "other checks"


def read_cases(path: Path) -> list[Case]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def outcomes(case: Case, space: Any) -> Iterator[Outcome]:
    for check in case["checks"]:
        as_of = NOW if check["as_of"] == "now" else check["as_of"]
        yield Outcome(case, check, objects(space, check["subject"], check["predicate"], as_of))


def objects(space: Any, subject: str, predicate: str, as_of: str) -> list[str]:
    return [fact.object for fact in space.facts(subject=subject, predicate=predicate, as_of=as_of)]


def report(results: Iterable[Outcome]) -> Iterator[str]:
    passed: Counter[tuple[str, str]] = Counter()
    total: Counter[tuple[str, str]] = Counter()
    for result in results:
        for row in ("", f"kind {result.case['kind']}", f"difficulty {result.case['difficulty']}"):
            total[result.group, row] += 1
            passed[result.group, row] += result.passed
    for key in sorted(total):
        label = f"  {key[1]}" if key[1] else key[0]
        yield f"{label:28} {passed[key]:4}/{total[key]:<4} {passed[key] / total[key]:6.1%}"
