"""Exact means and variances of a column."""

from typing import NamedTuple

import numpy as np

from probwork.exact import Rational
from probwork.files.columns import Array
from probwork.learning.tables.arrays import multiplied, ratio, tally
from probwork.learning.tables.columns import Column


class Moments(NamedTuple):
    size: Rational
    total: Rational
    squares: Rational

    @property
    def mean(self) -> Rational:
        return ratio(self.total, self.size or 1)

    @property
    def scatter(self) -> Rational:
        """The sum of squared differences from the mean."""
        return self.squares - self.total * self.mean

    def without(self, x: Rational) -> "Moments":
        return Moments(self.size - 1, self.total - x, self.squares - x * x)


def moments(column: Column, groups: Array, size: int, weights: Array | None = None) -> list[Moments]:
    """The moments of a column's numbers in each group of rows."""
    units, denominator = column.units
    counts = column.present.astype(np.int64)
    counts = counts if weights is None else multiplied(counts, weights)
    firsts = multiplied(counts, units)
    sums = (tally(groups, size, amounts).tolist() for amounts in (counts, firsts, multiplied(firsts, units)))
    return [
        Moments(count, ratio(total, denominator), ratio(squares, denominator**2))
        for count, total, squares in zip(*sums, strict=True)
    ]
