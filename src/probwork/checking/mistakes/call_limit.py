"""A limit on the search for known mistakes. A time-out would kill the process, and lose the verdict too."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import count
from traceback import walk_stack
from types import FrameType

_BETWEEN_LOOKS = 10_000


class TooManyCalls(BaseException):
    """Like Ctrl-C, it is no Exception, so that no library takes it for a fault of its own and carries on."""


@contextmanager
def at_most(calls: int) -> Iterator[None]:
    """Raise TooManyCalls after so many function calls and returns. Unlike seconds, they do not depend on the load."""
    if sys.getprofile() is not None:
        yield
        return
    import_module("sympy")  # Loaded on the way, it would use up the calls.
    counter = count(1)

    def watch(frame: FrameType, *_: object) -> None:
        made = next(counter)
        if made > calls and made % _BETWEEN_LOOKS == 0 and not _is_importing(frame):
            raise TooManyCalls

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)


def _is_importing(frame: FrameType) -> bool:
    """A module that is stopped half-way may never load again."""
    return any("importlib._bootstrap" in caller.f_code.co_filename for caller, _ in walk_stack(frame))
