"""How far a long job has got. A solver reports it, and a front end that wants to show it listens."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

# Called with the job's name, the parts done and the parts in all. The last call of a job has done == total.
Listener: TypeAlias = Callable[[str, int, int], None]
Part = TypeVar("Part")

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_REPORTS = 200


@contextmanager
def reporting(listener: Listener | None) -> Iterator[None]:
    """Send the progress of the jobs inside to a listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(parts: Sequence[Part], job: str) -> Iterator[Part]:
    """The parts of a job, reported as they are taken. Jobs inside it stay silent, so there is one bar."""
    listener = _listener.get()
    if listener is None or len(parts) < 2:
        yield from parts
        return
    stride = len(parts) // _REPORTS + 1
    _listener.set(None)
    try:
        for done, part in enumerate(parts):
            if done % stride == 0:
                listener(job, done, len(parts))
            yield part
    finally:
        _listener.set(listener)
        listener(job, len(parts), len(parts))
