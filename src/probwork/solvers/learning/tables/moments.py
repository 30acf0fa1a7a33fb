"""Exact means and variances of a column."""

from typing import NamedTuple

import numpy as np

from probwork.exact import Rational
from probwork.files.columns import Array
from probwork.solvers.learning.tables.arrays import ROUNDING, multiplied, ratio, tally
from probwork.solvers.learning.tables.columns import Column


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


def float_moments(column: Column, groups: Array, size: int) -> Array:
    """Rows for each group's size, mean and scatter, and for bounds on the errors in the last two."""
    floats, groups = column.floats[column.present], groups[column.present]
    counts = np.bincount(groups, minlength=size)
    # Adding n floats in turn can lose n roundings, of which ROUNDING allows for 16 at a time.
    rounding = ROUNDING * (counts / 16 + 1)
    means, sizes = (np.bincount(groups, terms, size) / counts for terms in (floats, np.abs(floats)))
    mean_errors = rounding * sizes + 1e-200
    gaps, gap_errors = np.abs(floats - means[groups]), ROUNDING * np.abs(floats) + mean_errors[groups]
    scatters, errors = (
        np.bincount(groups, terms, size) for terms in (gaps**2, (2 * gaps + gap_errors) * gap_errors)
    )
    return np.array([counts, means, scatters, mean_errors, errors + rounding * scatters + 1e-200])
