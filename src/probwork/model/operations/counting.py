"""The operations on neighbours in a row or a ring, and on splits into groups."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise
from math import factorial, prod
from typing import Any

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.operations.lists import sort
from probwork.model.values import Bag, Value, as_list, as_number


def _neighbours(marks: Sequence[Any], is_ring: bool) -> Iterator[tuple[Any, Any]]:
    return pairwise((*marks, marks[0]) if is_ring and len(marks) > 1 else marks)


def together(marks: tuple[bool, ...], is_ring: bool) -> bool:
    """Whether at most one run of the marked items begins."""
    row = marks if is_ring else (False, *marks)
    return sum(after and not before for before, after in _neighbours(row, is_ring)) <= 1


def apart(marks: tuple[bool, ...], is_ring: bool) -> bool:
    return not any(before and after for before, after in _neighbours(marks, is_ring))


def gap(marks: tuple[tuple[bool, bool], ...], is_ring: bool) -> Number:
    """The nearest pair has no marked item inside it. With no pair at all, the gap is endless."""
    marked = [(place, mark) for place, mark in enumerate(marks) if any(mark)]
    gaps = (
        (end - start - 1) % len(marks)
        for (start, one), (end, other) in _neighbours(marked, is_ring)
        if (one[0] and other[1]) or (one[1] and other[0])
    )
    return min(gaps, default=sympy.oo)


def split(items: Value, sizes: Value) -> tuple[Value, ...]:
    row, lengths = as_list(items), [exact.whole(size, "The size of a group") for size in as_list(sizes)]
    if sum(lengths) != len(row):
        raise sizes_miss(sum(lengths), len(row))
    return tuple(sort(row[start:end]) for start, end in pairwise(accumulate(lengths, initial=0)))


def sizes_miss(total: Number, items: Number) -> ProbworkError:
    return ProbworkError(
        f"The sizes add up to {exact.spell(total)}, but there are {exact.spell(items)} items.",
        mend="Correct them. If some items are left over, take a `selection` first, and split that.",
    )


def partitions(items: int, groups: int) -> list[tuple[int, ...]]:
    """The ways to write `items` as a sum of so many sizes above 0, each in rising order."""
    from sympy.utilities.iterables import ordered_partitions

    if not 0 < groups <= items:
        return [()] if groups == items else []
    found = list(islice(map(tuple, ordered_partitions(items, groups)), limits.COUNTED_CASES.most + 1))
    limits.COUNTED_CASES.check(len(found))
    return found


def group_sizes(items: Value, numbers: Value, are_named: bool) -> Bag:
    """Each set of sizes for so many groups, with the number of splits that have it."""
    size = len(as_list(items))
    counts = (numbers,) if exact.is_number(numbers) else as_list(numbers)

    def splits(sizes: tuple[int, ...]) -> int:
        unnamed = factorial(size) // prod(map(factorial, (*sizes, *Counter(sizes).values())))
        return unnamed * factorial(len(sizes)) if are_named else unnamed

    wholes = {exact.whole(as_number(count), "The number of groups") for count in counts}
    return Bag({sizes: splits(sizes) for count in sorted(wholes) for sizes in partitions(size, count)})
