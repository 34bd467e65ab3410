"""Score an extractor on a file of cases, through the public API.

    python benchmarks/extraction/run.py benchmarks/extraction/cases.jsonl [--extractor llm] [--show]

Every case in this folder is model-written. A case has `messages` and `checks`. A check reads
`facts(subject, predicate, as_of)`. It passes when each `has` string is in some object and no
`lacks` string is in any, ignoring case.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scoring import Case, outcomes, read_cases, report

from hitherto import Hitherto


def ingest(db: Hitherto, cases: Sequence[Case], one_by_one: bool) -> None:
    """Fill one space for each case, named by the case's id."""
    for case in cases:
        messages = case["messages"]
        for batch in [[each] for each in messages] if one_by_one else [messages]:
            db.space(case["id"]).add_messages(batch, conversation="chat")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score an extractor on a file of cases.")
    parser.add_argument("cases", type=Path)
    parser.add_argument("--extractor", default="builtin")
    parser.add_argument("--one-by-one", action="store_true", help="one call for each message")
    parser.add_argument("--show", action="store_true", help="list the checks that fail")
    options = parser.parse_args()
    cases = read_cases(options.cases)
    with tempfile.TemporaryDirectory() as data, Hitherto(data, extractor=options.extractor) as db:
        ingest(db, cases, options.one_by_one)
        results = [each for case in cases for each in outcomes(case, db.space(case["id"]))]
    for result in results:
        if options.show and not result.passed:
            print(result.case["id"], result.check, "found", result.objects)
    print("\n".join(report(results)))


if __name__ == "__main__":
    main()
