"""One thread at a time: z3's context and flint's precision belong to the whole process."""

import os
from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_lock = RLock()
if hasattr(os, "register_at_fork"):
    # A child that was forked in the middle of another thread's turn would wait for it for ever.
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def one_thread_at_a_time(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For every way into the package that calculates. Printing does, since digits are found on demand."""

    @wraps(function)
    def in_turn(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with _lock:
            return function(*arguments, **options)

    return in_turn
