"""Score a model on a file of cases through OpenAI Batch files, in two steps.

    python benchmarks/extraction_batch.py CASES --batch-out requests.jsonl
    python benchmarks/extraction_batch.py CASES --batch-in results.jsonl

`HITHERTO_MODEL` names the model. The second step loads the cases again, so keep the same file.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from extraction.scoring import Case, outcomes, read_cases, report

from hitherto import Hitherto


def requests_of(db: Hitherto, case: Case, work: Path) -> list[bytes]:
    """Store the case in its own space. The same case always gives the same `custom_id`s."""
    chat, requests = work / "chat.json", work / "requests.jsonl"
    chat.write_text(json.dumps(case["messages"]))
    db.space(case["id"]).ingest(chat, conversation=case["id"], batch_out=requests)
    return requests.read_bytes().splitlines()


def apply(db: Hitherto, case: Case, results: list[bytes], work: Path) -> bool:
    """Whether every message of the case got a usable result."""
    own = work / "results.jsonl"
    own.write_bytes(b"\n".join(results))
    applied = db.space(case["id"]).ingest(batch_in=own)
    for line in applied.skipped:
        print(f"{case['id']}: {line.reason}", file=sys.stderr)
    return not applied.pending


def custom_id(line: bytes) -> str:
    return json.loads(line)["custom_id"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Score a model through Batch files.")
    parser.add_argument("cases", type=Path)
    step = parser.add_mutually_exclusive_group(required=True)
    step.add_argument("--batch-out", type=Path)
    step.add_argument("--batch-in", type=Path)
    options = parser.parse_args()
    cases = read_cases(options.cases)
    with tempfile.TemporaryDirectory() as folder, Hitherto(Path(folder, "data")) as db:
        work = Path(folder)
        requests = {case["id"]: requests_of(db, case, work) for case in cases}
        if options.batch_out:
            lines = [line + b"\n" for each in requests.values() for line in each]
            options.batch_out.write_bytes(b"".join(lines))
            print(f"{len(lines)} requests in {options.batch_out}")
            return
        answered = filter(bytes.strip, options.batch_in.read_bytes().splitlines())
        results = {custom_id(line): line for line in answered}
        scored = []
        for case in cases:
            own = [results[key] for key in map(custom_id, requests[case["id"]]) if key in results]
            # A case with no answer would pass every trap, so it is not scored.
            if apply(db, case, own, work):
                scored.append(case)
        print(f"{len(scored)} of {len(cases)} cases were answered")
        checks = [each for case in scored for each in outcomes(case, db.space(case["id"]))]
    print("\n".join(report(checks)))


if __name__ == "__main__":
    main()
