"""The time that a simulation may take. Nothing else foretells the cost of a run."""

from time import monotonic

from probwork.base import limits
from probwork.base.clock import working_seconds
from probwork.base.stopwatch import OutOfTime

_GLANCE = 0.02


class Clock:
    """Counts this thread's own seconds, so that a busy machine refuses no more than an idle one."""

    def __init__(self, allowed: float) -> None:
        self.allowed = allowed
        self.spent = 0.0
        self._start = working_seconds()
        self._next_glance = 0.0

    def tick(self) -> None:
        # The wall clock is far cheaper to read.
        if monotonic() > self._next_glance:
            self._next_glance = monotonic() + _GLANCE
            self.spent = working_seconds() - self._start
            if self.spent > self.allowed:
                self.stop()

    def stop(self) -> None:
        raise OutOfTime(*limits.SIMULATING.passed().args)
