"""Time `verify` against the load that made its space, each in a process of its own.

python benchmarks/verify.py /tmp/bench --facts 100000
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_claims(path: Path, count: int) -> None:
    """Each person has five jobs in a row, and uses five tools."""
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["subject", "predicate", "object", "valid_from"])
        for number in range(count):
            predicate = "works_at" if number % 2 else "uses"
            target = f"{predicate} {number * 7919 % 5000}"
            rows.writerow([f"person {number // 10}", predicate, target, 2000 + number % 10])


def measure(data: Path, *command: str) -> None:
    start = time.perf_counter()
    words = [sys.executable, "-m", "hitherto", *command, "--data", str(data)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(f"{command[0]:<8}{cpu:7.1f} s of CPU {wall:7.1f} s {usage.ru_maxrss // 1024:6} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to make a temporary data folder")
    parser.add_argument("--facts", type=int, default=100_000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        claims, data = Path(scratch, "claims.csv"), Path(scratch, "data")
        write_claims(claims, options.facts)
        measure(data, "ingest", str(claims))
        measure(data, "verify")


if __name__ == "__main__":
    main()
