"""The clock that limits go by."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

# A browser has only the clock on the wall.
_read = getattr(time, "thread_time", time.monotonic)
_uncounted = 0.0


def working_seconds() -> float:
    """This thread's own seconds, so that a busy machine refuses no more than an idle one."""
    return _read() - _uncounted


@contextmanager
def uncounted() -> Iterator[None]:
    """Stop the clock for what is no work, such as an import, or a browser's wait for a download."""
    global _uncounted
    before = working_seconds()
    try:
        yield
    finally:
        _uncounted = _read() - before
