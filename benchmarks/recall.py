"""How often `search` finds the evidence for a question, with default settings and no LLM.

Usage: python benchmarks/recall.py locomo|longmemeval FILE [options]

LoCoMo (Maharana et al. 2024), categories 1 to 4: the mean share of a question's evidence turns
among the top 10 hits. LongMemEval-S (Wu et al. 2024): the share of questions whose evidence
sessions are all among the first five sessions that the hits name.
"""

import argparse
import gzip
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from hitherto import Hitherto, Space

Sessions = dict[str, list[dict[str, Any]]]

TOP_TURNS = 10
TOP_SESSIONS = 5
HITS_FOR_SESSIONS = 50


class Question(NamedTuple):
    text: str
    group: str
    evidence: set[str]


class Haystack(NamedTuple):
    name: str
    sessions: Sessions
    questions: list[Question]


def read_json(path: Path) -> Any:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return json.load(file)


def locomo(path: Path) -> Iterator[Haystack]:
    """Photo captions are left out. Evidence ids that name no turn are ignored."""
    for sample in read_json(path):
        talk, sessions = sample["conversation"], {}
        for name, turns in talk.items():
            if isinstance(turns, list):
                at = datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
                sessions[name] = [
                    {"id": t["dia_id"], "speaker": t["speaker"], "text": t["text"], "at": utc(at)}
                    for t in turns
                ]
        ids = {turn["id"] for turns in sessions.values() for turn in turns}
        questions = [
            Question(qa["question"], f"category {qa['category']}", evidence)
            for qa in sample["qa"]
            if qa["category"] != 5 and (evidence := ids.intersection(qa["evidence"]))
        ]
        yield Haystack(sample["sample_id"], sessions, questions)


def longmemeval(path: Path) -> Iterator[Haystack]:
    for item in read_json(path):
        sessions = {}
        listed = (item[f"haystack_{part}"] for part in ("session_ids", "dates", "sessions"))
        for name, date, turns in zip(*listed, strict=True):
            at = utc(datetime.strptime(date, "%Y/%m/%d (%a) %H:%M"))
            sessions[name] = [
                {"id": f"{name}:{number}", "role": turn["role"], "text": turn["content"], "at": at}
                for number, turn in enumerate(turns)
                if turn["content"].strip()
            ]
        evidence = set(item["answer_session_ids"])
        question = Question(item["question"], item["question_type"], evidence)
        yield Haystack(item["question_id"], sessions, [question])


def utc(when: datetime) -> datetime:
    return when.replace(tzinfo=UTC)


def load(space: Space, sessions: Sessions, as_one: bool) -> None:
    if as_one:
        sessions = {"all": [turn for turns in sessions.values() for turn in turns]}
    for name, turns in sessions.items():
        if turns:
            space.add_messages(turns, conversation=name)


def turn_measures(space: Space, question: Question, kinds: Any) -> dict[str, float]:
    hits = space.search(question.text, limit=TOP_TURNS, kinds=kinds)
    found = question.evidence & {hit.message_id for hit in hits}
    return {"evidence in top 10": len(found) / len(question.evidence)}


def session_measures(space: Space, question: Question, kinds: Any) -> dict[str, float]:
    hits = space.search(question.text, limit=HITS_FOR_SESSIONS, kinds=kinds)
    sessions = [hit.message_id.rpartition(":")[0] for hit in hits if hit.message_id]
    return {
        "all in top 5 sessions": question.evidence <= {*[*dict.fromkeys(sessions)][:TOP_SESSIONS]},
        "all in top 5 hits": question.evidence <= {*sessions[:TOP_SESSIONS]},
    }


SETS = {"locomo": (locomo, turn_measures), "longmemeval": (longmemeval, session_measures)}


def run(options: argparse.Namespace, folder: str) -> dict[str, list[dict[str, float]]]:
    read, measures = SETS[options.set]
    kinds = None if options.all_kinds else ["message"]
    results = defaultdict(list)
    with Hitherto(folder, extractor="builtin" if options.all_kinds else "none") as db:
        for haystack in read(options.file):
            space = db.space(haystack.name)
            if not space.conversations():
                load(space, haystack.sessions, options.as_one)
            if db.settings.embedder != "none":
                space.prepare_search()  # Fails if there is no model, where a search would go on.
            for question in haystack.questions:
                measured = measures(space, question, kinds)
                results["all"].append(measured)
                results[question.group].append(measured)
    return results


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set", choices=SETS)
    parser.add_argument("file", type=Path)
    parser.add_argument("--all-kinds", action="store_true", help="extract facts, search all kinds")
    parser.add_argument("--as-one", action="store_true", help="add all sessions as a conversation")
    parser.add_argument("--keep", metavar="FOLDER", help="keep the spaces here for the next run")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        results = run(options, options.keep or scratch)
    for group, rows in sorted(results.items()):
        figures = (f"{name} {mean(float(row[name]) for row in rows):.3f}" for name in rows[0])
        print(f"{group:<28}{len(rows):>5} questions   {'   '.join(figures)}")


if __name__ == "__main__":
    main()
