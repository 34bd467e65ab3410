"""Load YAGO11k, and check that every row is either in a fact or reported.

    python benchmarks/yago.py PATH/yago11k.csv

YAGO11k is by Dasgupta, Ray and Talukdar (2018), from YAGO3 (CC BY).
"""

import csv
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from hitherto import Hitherto, HithertoError


def main(table):
    with table.open(encoding="utf-8", newline="") as file:
        rows = sum(1 for _ in csv.DictReader(file))
    with TemporaryDirectory() as folder, Hitherto(folder, extractor="none") as db:
        space = db.space("yago")
        try:
            space.ingest(table)
        except HithertoError as error:
            print(f"Refused by default: {error}")
        started = time.perf_counter()
        report = space.ingest(table, skip_invalid=True)
        seconds = time.perf_counter() - started
        facts = space.facts(as_of="all")
    in_facts = sum(fact.source_count for fact in facts)
    causes = Counter(
        "ends before it starts" if "before" in one.reason else "unreadable date"
        for one in report.skipped
    )
    print(f"{rows:,} rows: {in_facts:,} are sources of {len(facts):,} facts ({seconds:.1f} s)")
    print(f"{len(report.skipped)} skipped: {dict(causes)}")
    return 0 if in_facts + len(report.skipped) == rows else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
