"""Clocks and gauges. Only the standard library, since the peers' environments use this too."""

import os
import resource
import sys
import time
from contextlib import contextmanager
from pathlib import Path


class WrongAnswer(Exception):
    """A time means nothing if the answer was wrong."""


def expect(found, wanted, what):
    if found != wanted:
        raise WrongAnswer(f"{what}: expected {str(wanted)[:300]}, got {str(found)[:300]}")


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


class Calls:
    """The times of like calls, in milliseconds."""

    def __init__(self):
        self.wall, self.cpu = [], []

    @contextmanager
    def timed(self):
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.wall.append(1000 * (time.perf_counter() - wall))
        self.cpu.append(1000 * (time.process_time() - cpu))

    def figures(self):
        return latencies(self.wall) | {"cpu_p50_ms": percentile(self.cpu, 0.5)}


def latencies(times):
    return {
        "calls": len(times),
        "p50_ms": percentile(times, 0.5),
        "p99_ms": percentile(times, 0.99),
    }


def each_timed(call, arguments, check=None):
    """The first call is made twice, so that it is warm. Checking is not timed."""
    calls = Calls()
    call(arguments[0])
    for argument in arguments:
        with calls.timed():
            answer = call(argument)
        if check:
            check(argument, answer)
    return calls.figures()


@contextmanager
def throughput(figures, facts):
    """Fills `figures` for one long job. CPU time includes child processes."""
    before, started = os.times(), time.perf_counter()
    yield
    seconds, after = time.perf_counter() - started, os.times()
    figures |= {
        "seconds": seconds,
        "facts_per_s": facts / seconds,
        "cpu_seconds": sum(after[:4]) - sum(before[:4]),
        "peak_mb": peak_megabytes(),
    }


def peak_megabytes():
    if sys.platform == "linux":  # There, `ru_maxrss` starts at the parent's.
        return megabytes_of(os.getpid(), "VmHWM")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def cpu_seconds_of(process_id):
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes_of(process_id, gauge="VmRSS"):
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.partition(f"{gauge}:")[2].split()[0]) / 1024
