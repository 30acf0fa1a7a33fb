"""Exact arithmetic on arrays. Machine integers serve until they might overflow, and then Python's do."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probwork.exact import Rational
from probwork.files.columns import Array

_MACHINE = 2**62
# A float operation, a logarithm included, is out by a few parts in 2⁵³. Error bounds allow it 32.
ROUNDING = 2.0**-48


class Units(NamedTuple):
    """Numbers as whole multiples of 1/denominator."""

    counts: Array
    denominator: int


def as_float(number: Rational) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def integers(numbers: Sequence[Rational]) -> Array:
    """An array of machine integers if they all fit, and otherwise of the numbers themselves."""
    fits = all(type(number) is int and abs(number) < _MACHINE for number in numbers)
    return np.array(numbers, dtype=np.int64 if fits else object)


def in_units(numbers: Sequence[Rational]) -> Units:
    denominator = math.lcm(*{number.denominator for number in numbers})
    return Units(integers([n.numerator * (denominator // n.denominator) for n in numbers]), denominator)


def ratio(top: Rational, bottom: Rational) -> Rational:
    quotient = Fraction(top) / bottom
    return quotient.numerator if quotient.denominator == 1 else quotient


def largest(numbers: Array) -> int:
    """The greatest size in an array of machine integers. Any other array counts as too large."""
    return (
        _MACHINE
        if numbers.dtype == object
        else max(int(numbers.max(initial=0)), -int(numbers.min(initial=0)))
    )


def multiplied(left: Array, right: Array) -> Array:
    kind = np.int64 if max(largest(left), 1) * max(largest(right), 1) < _MACHINE else object
    product: Array = left.astype(kind, copy=False) * right.astype(kind, copy=False)
    return product


def tally(groups: Array, size: int, amounts: Array | None = None) -> Array:
    """For each group from 0 to size − 1, its number of rows or the sum of their amounts."""
    if amounts is None:
        return np.bincount(groups, minlength=size)
    totals = np.zeros(size, np.int64 if largest(amounts) * len(amounts) < _MACHINE else object)
    np.add.at(totals, groups, amounts.astype(totals.dtype, copy=False))
    return totals


def distinct_rows(columns: Iterable[Array], size: int) -> tuple[Array, Array]:
    """One row for each combination of codes, and the place of each row's combination among those."""
    keys, span = np.zeros(size, np.int64), 1
    for codes in columns:
        width = int(codes.max(initial=0)) + 2
        if span * width >= _MACHINE:
            keys, span = np.unique(keys, return_inverse=True)[1].astype(np.int64), size
        keys, span = keys * width + codes + 1, span * width
    if span > 4 * size:
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return firsts, places
    firsts = np.full(span, size)
    np.minimum.at(firsts, keys, np.arange(size))
    return firsts[firsts < size], (np.cumsum(firsts < size) - 1)[keys]


def batches(size: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]
