"""How long `search` takes over a space of facts, with the query's embedding included.

Usage: python benchmarks/recall_latency.py YAGO11K.csv [--facts 10000] [--keep FOLDER]

Past the file's own facts, it goes on with copies of them about numbered subjects.
"""

import argparse
import csv
import random
import tempfile
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from statistics import quantiles

from hitherto import Hitherto, Space
from hitherto.llm.embeddings import local_embedder
from hitherto.timeline.names import predicate_name

Claim = dict[str, str]


def read_claims(path: Path, wanted: int) -> list[Claim]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [{k: v for k, v in row.items() if v} for row in csv.DictReader(file)]
    rows = [row for row in rows if "1000" <= row.get("valid_from", "") <= row.get("valid_to", "9")]
    random.Random(0).shuffle(rows)
    copies = (
        row | {"subject": f"{row['subject']} {copy or ''}".strip()}
        for copy in count()
        for row in rows
    )
    return list(islice(copies, wanted))


def question(claim: Claim) -> str:
    return f"{claim['subject']} {predicate_name(claim['predicate']).replace('_', ' ')} what?"


def report(what: str, run: Callable[[Claim], bool | None], asked: list[Claim]) -> None:
    wall, cpu, right = [], [], []
    for claim in asked:
        started = time.perf_counter(), time.thread_time()
        right.append(run(claim))
        wall.append(time.perf_counter() - started[0])
        cpu.append(time.thread_time() - started[1])
    wall, cpu = ([1000 * cut for cut in quantiles(times, n=100)] for times in (wall, cpu))
    found = "" if None in right else f"   fact in top 10 {sum(right) / len(right):.3f}"
    print(f"{what:<22}p50 {wall[49]:5.1f} ms   p99 {wall[98]:5.1f}   CPU p50 {cpu[49]:5.1f}{found}")


def finds(space: Space, claim: Claim, as_of: str) -> bool:
    facts = [hit.fact for hit in space.search(question(claim), as_of=as_of) if hit.fact]
    return any((f.subject, f.object) == (claim["subject"], claim["object"]) for f in facts)


def measure(db: Hitherto, claims: list[Claim], queries: int) -> None:
    space = db.space(f"facts-{len(claims)}")
    if not space.entities(limit=1):
        for start in range(0, len(claims), 5000):
            space.add_facts(claims[start : start + 5000])
    started = time.perf_counter()
    space.prepare_search()
    print(f"{len(claims):,} facts, ready to search in {time.perf_counter() - started:.1f} s")
    asked = random.Random(1).choices(claims, k=queries)
    report("now", lambda claim: space.search(question(claim)).clear(), asked)
    report("as_of its start", lambda claim: finds(space, claim, claim["valid_from"]), asked)
    report("as_of all", lambda claim: finds(space, claim, "all"), asked)
    if db.settings.embedder == "local":
        embed = local_embedder(db.settings).embed
        report("the embedding alone", lambda claim: embed([question(claim)]).fill(0), asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--facts", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the space here for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Hitherto(options.keep or scratch) as db:
        measure(db, read_claims(options.file, options.facts), options.queries)


if __name__ == "__main__":
    main()
