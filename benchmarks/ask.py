"""Put TempReason's questions to `ask` as they are written, with no model.

    python benchmarks/ask.py PATH/tempreason-dev.jsonl [--show]

All the facts share one space. Each entity asked about also gets unrelated facts for the same
period: one of every other predicate in the file, and some everyday ones. An answer is right if it
is exactly the expected set. TempReason is by Tan, Ng and Bing (2023).
"""

import argparse
import json
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hitherto import Hitherto

EVERYDAY = ("lives_in", "likes", "knows", "owns", "works_on", "reports_to", "visited", "uses")


def given_end(question):
    return "subject" if "subject" in question else "object"


def unrelated_facts(questions):
    """A predicate that some question really gives an entity is left alone."""
    ends = {question["predicate"]: given_end(question) for question in questions}
    ends |= dict.fromkeys(EVERYDAY, "subject")
    real = {(question[given_end(question)], question["predicate"]) for question in questions}
    for number, question in enumerate(questions):
        entity, year = question[given_end(question)], int(question["as_of"][:4])
        for place, (predicate, end) in enumerate(ends.items()):
            if (entity, predicate) not in real:
                other = "object" if end == "subject" else "subject"
                window = {"valid_from": f"{year - 2:04}", "valid_to": f"{year + 2:04}"}
                yield {
                    end: entity,
                    other: f"Other {number}.{place}",
                    "predicate": predicate,
                } | window


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("path", type=Path)
    parser.add_argument("--show", action="store_true", help="print each wrong answer")
    options = parser.parse_args()
    questions = [json.loads(line) for line in options.path.read_text("utf-8").splitlines()]
    facts = [*(f for question in questions for f in question["facts"]), *unrelated_facts(questions)]
    right, seconds = 0, []
    settings = {"extractor": "none", "ask_with": "builtin", "max_items": len(facts)}
    with TemporaryDirectory() as folder, Hitherto(folder, **settings) as db:
        space = db.space()
        space.add_facts(facts)
        for question in questions:
            start = time.perf_counter()
            answer = space.ask(question["question"])
            seconds.append(time.perf_counter() - start)
            asked = "object" if given_end(question) == "subject" else "subject"
            found = {getattr(fact, asked) for fact in answer.facts}
            right += found == set(question["answers"])
            if options.show and found != set(question["answers"]):
                print(question["question"], question["answers"], answer.text, sep="\n  ")
    print(f"{right} of {len(questions)} exactly right ({right / len(questions):.1%})")
    print(f"{len(facts):,} claims; median {statistics.median(seconds) * 1000:.0f} ms a question")


if __name__ == "__main__":
    main()
