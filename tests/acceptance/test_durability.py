"""Several processes, several threads, and kill -9."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from hitherto import Hitherto
from tests.support.spaces import claim, objects

WRITER = """
import sys
from hitherto import Hitherto

folder, name, count = sys.argv[1:]
with Hitherto(folder, extractor="none") as db:
    for number in range(int(count)):
        item = f"{name} {number}"
        db.space().add_facts([{"subject": "Ana", "predicate": "owns", "object": item}])
        print(item, flush=True)
"""


def start_writer(folder, name, count):
    command = [sys.executable, "-c", WRITER, str(folder), name, str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_two_processes_and_a_reader_lose_nothing(tmp_path):
    writers = [start_writer(tmp_path, name, 30) for name in "ab"]
    with Hitherto(tmp_path, extractor="none") as db:
        for line in writers[0].stdout:
            assert line.strip() in objects(db.space().facts("Ana"))
        assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0]
        assert len(db.space().facts("Ana")) == len(db.space().log()) == 60


def test_d1_parallel_threads_lose_nothing(space):
    def write_then_read(number):
        space.add_facts([claim("Ana", "owns", f"item {number}")])
        return objects(space.facts(object=f"item {number}"))

    with ThreadPoolExecutor(25) as pool:
        assert list(pool.map(write_then_read, range(25))) == [[f"item {n}"] for n in range(25)]


def test_every_acknowledged_write_survives_kill_9(tmp_path):
    rng, acknowledged = random.Random(0), []
    for name in "abcd":
        writer = start_writer(tmp_path, name, 10_000)
        acknowledged.append(writer.stdout.readline().strip())
        time.sleep(rng.uniform(0.02, 0.2))
        writer.kill()
        acknowledged += writer.communicate()[0].split("\n")[:-1]

    with Hitherto(tmp_path, extractor="none") as db:
        space = db.space()
        facts = space.facts("Ana")
        assert set(acknowledged) <= set(objects(facts))
        assert all((space.path / fact.path).exists() for fact in facts)
        assert space.add_facts([claim("Ana", "owns", "kayak")]).number == len(facts) + 1
