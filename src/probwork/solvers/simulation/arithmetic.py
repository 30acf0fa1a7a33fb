"""The language's operations, made quick enough for thousands of runs.

A continuous result is drawn as a fraction with many digits, so its sums and products are exact, and `X + (1 - X) = 1`
always holds. Only what would make it irrational is rounded. Other numbers stay exact, and their surds are remembered.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import sympy

from probwork import exact
from probwork.exact import Number, Rational
from probwork.model.operations import COMPARISONS, OPERATIONS
from probwork.model.values import Value, as_rational
from probwork.solvers.simulation.clock import Clock

Operation: TypeAlias = Callable[..., Value]

_WHOLE = frozenset({int})
_LONG = 2**40
_FLOAT_RANGE = 700
_LARGEST_EXPONENT = 100_000
_LARGEST_EXACT_POWER = 8
# Rounded numbers this near are one number, as `sqrt(X)^2` and `X` are.
_ROUNDING_ERROR = Fraction(1, 2**44)
_ON_NUMBERS = ("+", "-", "*", "/", "mod", "negative", "abs", "floor", "ceil", *COMPARISONS)
_ON_LISTS = ("sum", "mean", "product", "min", "max")


def is_drawn(value: Value) -> bool:
    return type(value) is Fraction and (value.denominator > _LONG or abs(value.numerator) > _LONG)


def rounded(value: Value) -> Value:
    """A fraction for an irrational number. Anything else is left as it is."""
    return _rounded(value) if isinstance(value, sympy.Expr) else value


@lru_cache(maxsize=1024)
def _rounded(number: sympy.Expr) -> Number:
    if number.free_symbols or number.is_infinite:
        return number
    return exact.tidy(Fraction(exact.significant(number, 18)))


def exp(x: Rational | float) -> Fraction:
    """Past the range of a float too, so that a tiny result is not taken for 0."""
    if -_FLOAT_RANGE < x < _FLOAT_RANGE:
        return Fraction(math.exp(x))
    if x > _LARGEST_EXPONENT:
        raise OverflowError
    doublings, rest = divmod(float(max(x, -_LARGEST_EXPONENT)), math.log(2))
    return Fraction(math.exp(rest)) * Fraction(2) ** int(doublings)


def _ln(x: Rational) -> float:
    size = math.log(x.numerator) - math.log(x.denominator)
    return math.log(x) if abs(size) < _FLOAT_RANGE else size


def _log(x: Rational, base: Rational | None = None) -> Fraction | None:
    if x <= 0 or (base is not None and (base <= 0 or base == 1)):
        return None
    return Fraction(_ln(x) if base is None else _ln(x) / _ln(base))


def _power(base: Rational, exponent: Rational) -> Fraction | None:
    is_cheap = type(exponent) is int and abs(exponent) <= _LARGEST_EXACT_POWER
    return None if is_cheap or base <= 0 else exp(exponent * _ln(base))


# Each gives None where the exact operation is as quick, or has an error to raise.
_ROUNDED: dict[str, Callable[..., Fraction | None]] = {
    "exp": exp,
    "log": _log,
    "^": _power,
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
}


class Arithmetic:
    def __init__(self, clock: Clock) -> None:
        self._tick = clock.tick
        self._has_rounded = False
        self.operations = {name: self._quick(name, operation) for name, operation in OPERATIONS.items()}

    def _quick(self, name: str, operation: Operation) -> Operation:
        if name in _ON_NUMBERS or name in _ROUNDED:
            return self._on_numbers(name, operation)
        if name in _ON_LISTS:
            return self._timed(lambda items: operation(self._alike(items) if type(items) is tuple else items))
        return self._timed(_keeping_last(operation) if name == "sort" else operation)

    def _timed(self, operation: Operation) -> Operation:
        def timed(*operands: Value) -> Value:
            self._tick()
            return operation(*operands)

        return timed

    def _on_numbers(self, name: str, operation: Operation) -> Operation:
        remembered = lru_cache(maxsize=4096, typed=True)(operation)
        in_floats, is_comparison = _ROUNDED.get(name), name in COMPARISONS

        def quick(*operands: Value) -> Value:
            self._tick()
            if not in_floats and _WHOLE.issuperset(map(type, operands)):
                return operation(*operands)
            if not any(map(is_drawn, operands)):
                is_slow = in_floats or any(isinstance(operand, sympy.Expr) for operand in operands)
                return remembered(*operands) if is_slow else operation(*operands)
            operands = self._alike(operands)
            if (in_floats or (is_comparison and self._has_rounded)) and all(map(exact.is_rational, operands)):
                if in_floats and (result := in_floats(*operands)) is not None:
                    self._has_rounded = True
                    return exact.tidy(result)
                if is_comparison and _are_within_rounding(*map(as_rational, operands)):
                    return operation(0, 0)
            return operation(*operands)

        return quick

    def _alike(self, values: Sequence[Value]) -> tuple[Value, ...]:
        """Beside a continuous result, an irrational number is rounded."""
        if any(isinstance(value, sympy.Expr) for value in values) and any(map(is_drawn, values)):
            self._has_rounded = True
            return tuple(map(rounded, values))
        return tuple(values)


def _are_within_rounding(left: Rational, right: Rational) -> bool:
    return exact.absolute(left - right) < exact.absolute(left) * _ROUNDING_ERROR


def _keeping_last(operation: Operation) -> Operation:
    """`sort(xs)[i] for i in …` sorts one list many times over."""
    last: tuple[Value | None, Value] = (None, ())

    def kept(items: Value) -> Value:
        nonlocal last
        if items is not last[0]:
            last = (items, operation(items))
        return last[1]

    return kept
