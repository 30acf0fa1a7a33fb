"""Timing a call or a whole process, and one row of the report."""

import os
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


def process(*command, runs=3, statuses=(0,)):
    """The median time of a whole process, and the peak memory of the largest process in it."""
    peaks = []

    def run():
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            raise subprocess.CalledProcessError(child.returncode, command)
        peaks.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    return Timing(timed(run, runs).seconds, max(peaks))
