"""Halving a search over whole numbers of any size. `bisect` stops at 2³¹ in a browser."""

from collections.abc import Callable


def first_passing(test: Callable[[int], bool], start: int, stop: int) -> int:
    """The least number from `start` that passes a test, which all larger ones pass too. At most `stop`."""
    while start < stop:
        middle = (start + stop) // 2
        start, stop = (start, middle) if test(middle) else (middle + 1, stop)
    return start
