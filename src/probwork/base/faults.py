"""Turning whatever else goes wrong in a calculation into an error that a user can read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from probwork.base import limits
from probwork.base.errors import LimitError, NeedsValue, ProbworkError, Unsolved

_DEBUG = "PROBWORK_DEBUG"


def is_debugging() -> bool:
    return bool(os.environ.get(_DEBUG))


class FailedWorking(Exception):
    """The steps to a known answer met an error. A user gets plainer steps, and a test fails."""


def fail_if_debugging(error: ProbworkError) -> None:
    """Steps may pass a limit or meet what has no formula. Any other error in them is a fault."""
    if is_debugging() and not isinstance(error, LimitError | NeedsValue | Unsolved):
        raise FailedWorking(error.message) from error


@contextmanager
def own_faults() -> Iterator[None]:
    """Raise only ProbworkError. For a developer, an unexpected exception goes on with its traceback."""
    try:
        yield
    except ProbworkError:
        raise
    except RecursionError:
        raise limits.NESTING.passed() from None
    except MemoryError:
        raise ProbworkError("This ran out of memory.", mend="Try a smaller case.") from None
    except Exception as fault:
        if isinstance(fault, ValueError) and "integer string conversion" in str(fault):
            # Python would not print a number of thousands of digits, as a count or a place that is at fault.
            raise ProbworkError("A number here is far too large.", mend="Use smaller numbers.") from None
        if is_debugging():
            raise
        detail = " ".join(f"{type(fault).__name__}: {fault}".split())[:120].rstrip(":.")
        raise ProbworkError(
            f"This is a fault of probwork's, not yours ({detail}).",
            mend=f"Please report it. Setting {_DEBUG}=1 shows where it arose.",
        ) from fault
