"""The special functions that answers hold: Φ with its inverse, and the gamma functions."""

from __future__ import annotations

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import sympy

_FAR_TAIL = 8


def standard_below(z: sympy.Expr) -> sympy.Expr:
    if z.is_number and exact.compare(abs(z), _FAR_TAIL) > 0:
        # As 1 - erf, a far tail would need thousands of bits to be told from 0.
        tail = sympy.erfc(abs(z) / sympy.sqrt(2)) / 2
        return tail if exact.sign(z) < 0 else 1 - tail
    return (1 + sympy.erf(z / sympy.sqrt(2))) / 2


def normal_area(z: Number) -> Number:
    return exact.tidy(standard_below(exact.to_sympy(z)))


def normal_score(level: Number) -> Number:
    if not exact.unknowns_in(level) and (exact.sign(level) < 0 or exact.compare(level, 1) > 0):
        raise ProbworkError("`Φ⁻¹` takes an area, which lies between 0 and 1.", mend="Write 0.95 or 95%.")
    return exact.tidy(sympy.sqrt(2) * sympy.erfinv(sympy.expand_mul(2 * exact.to_sympy(level) - 1)))


def gamma(shape: Number, start: Number = 0) -> Number:
    a, x = _gamma_operands(shape, start)
    return exact.tidy(sympy.gamma(a) if x == 0 else sympy.uppergamma(a, x))


def lower_gamma(shape: Number, end: Number) -> Number:
    area: sympy.Expr = sympy.lowergamma(*_gamma_operands(shape, end))
    return exact.tidy(area)


def _gamma_operands(shape: Number, cut: Number) -> tuple[sympy.Expr, sympy.Expr]:
    a, x = exact.to_sympy(shape), exact.to_sympy(cut)
    if a.is_positive is False or x.is_negative:
        raise ProbworkError("The gamma functions take numbers above 0.")
    if a.is_number:
        limits.FORMULA_TERMS.check(abs(int(a)), "This gamma function")
    return a, x
