"""The time that one statement spends on plain calculation, whose cost no count foresees.

The solvers count their own work. This holds what is left: long comprehensions, totals of fractions or formulas, and
functions that are written out inside each other.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time
from typing import TypeVar

from probwork import limits
from probwork.errors import LimitError

Item = TypeVar("Item")


class OutOfTime(LimitError):
    """Unlike other faults, it cannot wait to see whether its path is taken."""


@dataclass
class _Stopwatch:
    spent: float = 0
    started: float | None = None

    def check(self) -> None:
        if self.started is not None and self.spent + thread_time() - self.started > limits.CALCULATING.most:
            raise OutOfTime(*limits.CALCULATING.passed().args)

    def while_time_lasts(self, items: Iterable[Item]) -> Iterator[Item]:
        due = 0.0
        for item in items:
            if (now := monotonic()) > due:  # The processor's clock is too slow to read for each item.
                self.check()
                due = now + 0.01
            yield item


_STOPWATCH = ContextVar[_Stopwatch | None]("stopwatch", default=None)


@contextmanager
def one_allowance() -> Iterator[_Stopwatch]:
    """All the calculations inside share the limit."""
    token = _STOPWATCH.set(watch := _STOPWATCH.get() or _Stopwatch())
    try:
        yield watch
    finally:
        _STOPWATCH.reset(token)


@contextmanager
def calculating() -> Iterator[None]:
    """Count the time spent inside."""
    with one_allowance() as watch:
        if watch.started is not None:
            watch.check()
            yield
            return
        watch.started = thread_time()
        try:
            watch.check()
            yield
        finally:
            watch.spent, watch.started = watch.spent + thread_time() - watch.started, None


def timed(items: Iterable[Item]) -> Iterable[Item]:
    """The items, for as long as there is time left, if a calculation is being counted."""
    watch = _STOPWATCH.get()
    return items if watch is None or watch.started is None else watch.while_time_lasts(items)
