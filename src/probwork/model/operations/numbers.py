"""The operations on numbers."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction

import flint

from probwork import exact
from probwork.base import limits
from probwork.base.errors import NeedsValue, ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.values import Label, Value, spell

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi omega"
)
_UNKNOWN = re.compile(rf"(?:[^\W\d_]|{'|'.join(_GREEK.split())})_?[0-9₀-₉]*", re.IGNORECASE)
# Each with sympy's name for it.
CONSTANTS = {"pi": "pi", "π": "pi", "e": "E", "infinity": "oo", "inf": "oo", "∞": "oo"}


def looks_unknown(name: str) -> bool:
    """One letter with optional digits, or a Greek letter's name."""
    return bool(_UNKNOWN.fullmatch(name))


def may_be_number(name: str) -> bool:
    """Whether arithmetic takes this label for an unknown or a constant."""
    return looks_unknown(name) or name in CONSTANTS


def constant(name: str) -> sympy.Expr:
    number: sympy.Expr = getattr(sympy, CONSTANTS[name])
    return number


def unknown(name: Label) -> sympy.Expr:
    return constant(name) if name in CONSTANTS else sympy.Symbol(str.__str__(name))


def as_number(value: Value) -> Number:
    """The value in arithmetic: a truth value is 0 or 1, and a label such as `a` is an unknown."""
    if exact.is_number(value):
        return value
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, Label) and may_be_number(value):
        return unknown(value)
    raise ProbworkError(f"{spell(value)} is not a number, so no arithmetic can be done on it.")


def add(*terms: Number) -> Number:
    return exact.total(terms)


def multiply(*factors: Number) -> Number:
    return exact.product(factors)


def subtract(left: Number, right: Number) -> Number:
    return exact.tidy(left - right)


def negative(number: Number) -> Number:
    return -number


def floor(number: Number) -> Number:
    return sympy.floor(number) if exact.unknowns_in(number) else exact.floor(number)


def ceil(number: Number) -> Number:
    return -floor(-number)


def rounded(number: Number, places: Number = 0) -> Number:
    for each in (number, places):
        if exact.unknowns_in(each):
            raise NeedsValue(f"This depends on how large {spell(each)} is.", mend="Give it a value.")
    if type(places) is not int:
        raise ProbworkError(f"The number of places must be a whole number, not {spell(places)}.")
    scale = exact.power(10, places)
    units = floor(exact.tidy(exact.absolute(number) * scale + Fraction(1, 2)))
    return exact.divide(exact.sign(number) * units, scale)


def digits(number: Number) -> tuple[int, ...]:
    # Python's own `str` refuses a long number.
    return tuple(map(int, str(flint.fmpz(exact.whole(number, "A number that is split into digits")))))


def mod(number: Number, modulus: Number) -> Number:
    if type(number) is int and type(modulus) is int and modulus:
        return number % modulus
    return exact.tidy(number - modulus * floor(exact.divide(number, modulus)))


def harmonic(n: Number, power: Number = 1) -> Number:
    power = exact.whole(power, "The power in `harmonic`", 1)
    if exact.unknowns_in(n):
        formula: Number = sympy.harmonic(n, power)
        return formula
    n = exact.whole(n, "The number in `harmonic`")
    limits.SUM_TERMS.check(n * power, "This harmonic number")
    return exact.total(Fraction(1, k**power) for k in range(1, n + 1))


def log(number: Number, base: Number | None = None) -> Number:
    base = sympy.E if base is None else base
    if any(not exact.unknowns_in(x) and exact.sign(x) <= 0 for x in (number, base)):
        raise ProbworkError("Only a positive number has a logarithm.")
    return exact.divide(_natural_log(number), _natural_log(base))


def _natural_log(number: Number) -> Number:
    """In terms of primes, where they are quick to find, so that log(8) / log(2) cancels to 3."""
    is_small = exact.is_rational(number) and max(number.numerator, number.denominator) < 10**24
    logarithm = sympy.log(exact.to_sympy(number))
    return sympy.expand_log(logarithm, factor=True) if is_small else logarithm


def _trigonometric(name: str) -> Callable[[Number], Number]:
    """In radians."""

    def function(number: Number) -> Number:
        value: sympy.Expr = getattr(sympy, name)(exact.to_sympy(number))
        if not exact.unknowns_in(number):
            is_outside = name in ("asin", "acos") and exact.compare(exact.absolute(number), 1) > 0
            if is_outside or value.has(sympy.zoo, sympy.AccumBounds):
                raise ProbworkError(f"{name}({spell(number)}) has no real value.")
        return exact.tidy(value)

    return function


sin, cos, tan, asin, acos, atan = map(_trigonometric, ("sin", "cos", "tan", "asin", "acos", "atan"))
