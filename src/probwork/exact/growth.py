"""Orders of growth as t → ∞, such as t^2, e^-t or t^t, with bounds that hold from some t on.

An order is exp(Σ a × rate). A rate (p, q) stands for t^p (log t)^q, and (0, 0) for log log t.
"""

from fractions import Fraction
from functools import cmp_to_key, lru_cache
from typing import TypeAlias

from flint import arb

from probwork.exact.balls import Ball, ball
from probwork.exact.certified import sign
from probwork.exact.numbers import Number, Rational, is_rational, tidy
from probwork.exact.spans import INFINITY

Rate: TypeAlias = tuple[Rational, Rational]
# The fastest rate comes first.
Order: TypeAlias = tuple[tuple[Rate, Number], ...]

LOG, LOG_LOG = (0, 1), (0, 0)
STEADY: Order = ()
# From here on, log log t is at least 1.
LEAST_START = 16


def power_of_t(p: Number, logs: Number = 0) -> Order:
    """t^p (log t)^logs."""
    return tuple((rate, a) for rate, a in ((LOG, p), (LOG_LOG, logs)) if a != 0)


def as_rate(order: Order) -> Rate | None:
    powers = dict(order)
    p, logs = powers.pop(LOG, 0), powers.pop(LOG_LOG, 0)
    return (p, logs) if not powers and is_rational(p) and is_rational(logs) else None


@lru_cache(maxsize=4096)
def times(first: Order, second: Order, power: Number = 1) -> Order:
    """first × second^power."""
    merged = dict(first)
    for rate, a in second:
        merged[rate] = tidy(merged.get(rate, 0) + power * a)
    return tuple((rate, merged[rate]) for rate in sorted(merged, reverse=True) if sign(merged[rate]))


@lru_cache(maxsize=4096)
def trend(order: Order) -> int:
    """1 if it grows without end, and -1 if it dies away."""
    return sign(order[0][1]) if order else 0


by_size = cmp_to_key(lambda first, second: trend(times(first, second, -1)))


def _height(rate: Rate, start: Ball) -> Ball:
    p, q = rate
    return start.log().log() if rate == LOG_LOG else start ** ball(p) * start.log() ** ball(q)


def _never_gains(slow: Rate, fast: Rate, start: Ball) -> bool:
    """Whether slow / fast falls from the start on. As a divisor, (0, 0) is 1."""
    logs = slow[1] - fast[1] + (slow == LOG_LOG)
    return bool(ball(max(logs, 0)) <= ball(fast[0] - slow[0]) * start.log())


def highest(order: Order, start: Ball) -> Ball:
    """A bound on an order for all t from the start on, which is infinite if none is found."""
    if trend(order) >= 0:
        return INFINITY if order else arb(1)
    (lead, a), *others = order
    rising = [(rate, b) for rate, b in others if sign(b) > 0]
    is_lead_rising = lead[1] >= 0 or ball(lead[0]) * start.log() > ball(-lead[1])
    if not is_lead_rising or not all(_never_gains(rate, lead, start) for rate, _ in rising):
        return INFINITY
    exponent = sum((ball(b) * _height(rate, start) for rate, b in [(lead, a), *rising]), arb(0))
    return exponent.max(arb(-(2**60))).exp().upper() if exponent < 0 else INFINITY


def is_summable(order: Order) -> bool:
    """Whether it dies faster than some power of t that has a finite area."""
    spare = times(order, power_of_t(1))
    return trend(spare) < 0 and spare[0][0] >= LOG


def beyond(order: Order, start: Ball, is_sum: bool) -> Ball:
    """The area under a summable order past the start, or its sum over the whole numbers past it."""
    (rate, p), *others = order
    if rate == LOG and not others:
        return ball(-p).zeta(start + 1) if is_sum else start ** ball(p + 1) / ball(-p - 1)
    # It is at most a multiple of t^(-1 - spare), whose sum is less than its area.
    spare = tidy((-p - 1) * Fraction(1, 2)) if rate == LOG else 1
    most = highest(times(order, power_of_t(1 + spare)), start) / start ** ball(spare) / ball(spare)
    return most.union(arb(0)) if most.is_finite() else arb(0, INFINITY)
