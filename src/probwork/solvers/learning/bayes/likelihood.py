"""What every kind of feature offers the classifier."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from probwork.answers import Line, maths
from probwork.answers.maths import Math
from probwork.base.errors import ProbworkError
from probwork.exact import Rational
from probwork.files.columns import Array
from probwork.model.values import Label, Value
from probwork.solvers.learning.bayes.scores import Score
from probwork.solvers.learning.tables.columns import Column
from probwork.solvers.learning.wording import cell


class Logs(NamedTuple):
    """Log likelihoods, each within its error of the truth. −∞ means exactly 0, and NaN that floats cannot say."""

    values: Array
    error: Array | float


class Factor(NamedTuple):
    """P(event | class), to the power `times`."""

    event: str
    chance: Math
    times: int = 1


class Likelihood(Protocol):
    """P(feature | class). Classes are given by their places."""

    def knows(self, value: Value) -> bool:
        """Whether the training rows say anything of this value."""

    def factors(self, event: str, value: Value, place: int) -> list[Factor]:
        """The likelihood of a value as the steps show it. `event` is the value in words."""

    def score(self, value: Value, place: int) -> Score: ...

    def working(self, classes: dict[int, str], value: Value | None) -> Iterable[Line]:
        """The fitted table for these classes, and how it gives the likelihood of a value."""

    def without(self, value: Value, place: int) -> "Likelihood":
        """The likelihood with one training row's counts taken away."""

    def logs(self, column: Column, places: Array, held_out: bool, own: int) -> Logs:
        """Each row's log likelihood under the classes in `places`, which broadcasts against the rows.

        Training rows that are `held_out` are each judged without themselves, and `own` is 1 if the class
        is the row's own, whose counts must lose it.
        """

    def unseen(self, column: Column, held_out: bool) -> int:
        """How many cells hold a category that the training rows never do."""


def smoothed(count: Rational, total: Rational, smoothing: Rational, choices: int) -> Math:
    """count / total, left unreduced, with `smoothing` more rows imagined for each choice."""
    if not smoothing:
        return maths.over(cell(count), cell(total))
    added = maths.times(cell(smoothing), choices) if smoothing != 1 else maths.Num(choices)
    return maths.over(maths.plus(cell(count), cell(smoothing)), maths.plus(cell(total), added))


def log_smoothed(counts: Array, smoothing: Rational, times: Array | int = 1) -> Array:
    """log(counts + smoothing × times): −∞ just where that is 0, and NaN where a float cannot hold it."""
    try:
        sums = counts.astype(float) + float(smoothing) * times
    except OverflowError:
        return np.full(np.broadcast(counts, times).shape, np.nan)
    is_zero = (counts == 0) & (smoothing == 0)
    return np.where(is_zero, -math.inf, np.log(np.where((sums > 1e-100) & (sums < 1e100), sums, np.nan)))


# The error in a difference of two of those logarithms, whose sizes are below 231.
LOG_ERROR = 2.0**-39


def nothing_to_count(name: Label, class_name: Value | str, what: str = "a value") -> ProbworkError:
    return ProbworkError(
        f"No training row of class `{class_name}` has {what} for `{name}`.",
        mend=f"Leave it out with `ignore = [{name}]`.",
    )
