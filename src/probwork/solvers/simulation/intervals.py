"""An estimate and its 95% interval, from the values of the runs. Where the runs support none, it is refused."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from probwork.base.bisection import first_passing
from probwork.base.errors import ProbworkError

Values: TypeAlias = Any  # an array of floats

_TAIL = 0.025
# A tail like x^(-1/index) has no mean from an index of 1, and no variance from 1/2.
# Squaring doubles the upward bias of the index for a light tail, so the squares of a variance get more room.
_HEAVIEST = {"mean": 0.7, "variance": 0.85}
_CROWD = 10
_GRID = 2**53


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def share(values: Values) -> Interval:
    """Clopper and Pearson's interval, which keeps its 95% however few the hits are."""
    hits, runs = int(values.sum()), len(values)
    return Interval(hits / runs, _least_chance(hits, runs), 1 - _least_chance(runs - hits, runs))


def mean(values: Values) -> Interval:
    _require_spread(values)
    return _average(values, "mean")


def variance(values: Values) -> Interval:
    _require_spread(values)
    n = len(values)
    squares = (values - values.mean()) ** 2 * n / (n - 1)
    # The error in the mean counts too. For a fair coin, whose squares are all alike, it is the whole error.
    found = _average(squares, "variance", more_error=squares.mean() * math.sqrt(2 / (n * (n - 1))))
    return found._replace(low=max(found.low, 0.0))


def deviation(values: Values) -> Interval:
    return Interval(*map(math.sqrt, variance(values)))


def _average(values: Values, what: str, more_error: float = 0) -> Interval:
    """Student's interval, stretched on the side of the longer tail by Johnson's term for skewness."""
    if _tail_index(values) > _HEAVIEST[what]:
        raise ProbworkError(
            f"The {what} shows no sign of existing: a few far-out runs decide it, and it does not settle.",
            mend="Ask for a probability instead. If the values are bounded, use more runs.",
        )
    n, middle, spread = len(values), values.mean(), values.std(ddof=1)
    error, t = math.hypot(spread / math.sqrt(n), more_error), student_t(n - 1)
    skewness = (((values - middle) / spread) ** 3).mean() if spread else 0
    stretch = skewness * (2 * t**2 + 1) / (6 * math.sqrt(n))
    low, high = middle - (t - min(stretch, 0)) * error, middle + (t + max(stretch, 0)) * error
    return Interval(float(middle), math.nextafter(low, -math.inf), math.nextafter(high, math.inf))


def _least_chance(hits: int, runs: int) -> float:
    """The chance at which so many hits or more are as rare as the tail."""
    ways = math.lgamma(runs + 1) - math.lgamma(hits + 1) - math.lgamma(runs - hits + 1)
    # Past ten standard deviations, the binomial terms are too small for a float to add.
    counts = np.arange(hits, min(runs, hits + 10 * math.isqrt(hits) + 30))
    ratios = (runs - counts) / (counts + 1)

    def is_enough(place: int) -> bool:
        p = place / _GRID
        first = math.exp(ways + hits * math.log(p) + (runs - hits) * math.log1p(-p))
        return bool(first * (1 + np.cumprod(ratios * (p / (1 - p))).sum()) >= _TAIL)

    return first_passing(is_enough, 1, _GRID * hits // runs) / _GRID if hits else 0.0


def student_t(freedom: int) -> float:
    """The t that cuts off the tail, by Fisher's expansion. It has 7 figures from 29 degrees of freedom."""
    z = NormalDist().inv_cdf(1 - _TAIL)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))


def _require_spread(values: Values) -> None:
    if values.min() == values.max():
        raise ProbworkError(
            f"All {len(values):,} runs gave {values[0]:.6g}, so they cannot show how far off a rare run may be.",
            mend="Use more runs, or ask for the probability of another value.",
        )


def _tail_index(values: Values) -> float:
    """Hill's estimate, averaged over where the tail is taken to start, as ties make any one start erratic."""
    distances = np.abs(values - np.median(values))
    farthest = np.sort(distances[distances > 0])[::-1]
    # Values that crowd at the top, as a lottery's first prizes do, have a bound there.
    if len(farthest) <= _CROWD or farthest[_CROWD - 1] > 0.8 * farthest[0]:
        return 0
    starts = np.arange(root := math.isqrt(len(farthest)), 2 * root)
    logs = np.log(farthest[: 2 * root])
    return float((logs.cumsum()[starts - 1] / starts - logs[starts]).mean())
