"""Answer TempReason's "what held in that month?" with `facts(as_of=)`.

    python benchmarks/tempreason.py PATH/tempreason-dev.jsonl

Each question's facts go into a space of their own. TempReason is by Tan, Ng and Bing (2023).
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hitherto import Hitherto


def answer(space, question):
    space.add_facts(question["facts"])
    given, asked = ("subject", "object") if "subject" in question else ("object", "subject")
    pattern = {given: question[given], "predicate": question["predicate"]}
    return {getattr(fact, asked) for fact in space.facts(**pattern, as_of=question["as_of"])}


def main(path):
    questions = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    with TemporaryDirectory() as folder, Hitherto(folder, extractor="none") as db:
        wrong = [q["id"] for q in questions if answer(db.space(q["id"]), q) != set(q["answers"])]
    right = len(questions) - len(wrong)
    print(
        f"{right} of {len(questions)} exactly right ({right / len(questions):.1%}); wrong: {wrong}"
    )


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
