"""Timing a call or a whole process, and one row of the report."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PROBWORK = str(Path(sys.executable).with_name("probwork"))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None


@dataclass(frozen=True)
class Row:
    """A job's goal is a least speed-up over its peer, or a most time in seconds, or neither."""

    job: str
    interface: str
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None
    speedup: float | None = None
    within: float | None = None

    @property
    def ratio(self):
        return self.peer.seconds / self.ours.seconds if self.peer else None

    @property
    def holds(self):
        return (not self.speedup or self.ratio >= self.speedup) and self.ours.seconds <= (self.within or 1e9)


def timed(call, runs=3):
    """The median time of a call."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds))


# A child starts with its parent's peak memory, so a small process of its own starts and measures it.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


def process(*command, runs=3, statuses=(0,)):
    """The median time of a whole process, and the peak memory of the largest process in it."""
    results = []
    for _ in range(runs):
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True, check=True
        )
        seconds, peak, status = map(float, done.stdout.split())
        if status not in statuses:
            raise RuntimeError(f"{command} ended with status {status}:\n{done.stderr}")
        results.append((seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    return Timing(statistics.median(seconds for seconds, _ in results), max(peak for _, peak in results))
