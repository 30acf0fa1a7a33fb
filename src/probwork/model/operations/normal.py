"""The standard normal function Φ and its inverse."""

import sympy

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.exact import Number

_FAR_TAIL = 8


def standard_below(z: sympy.Expr) -> sympy.Expr:
    if z.is_number and exact.compare(abs(z), _FAR_TAIL) > 0:
        # As 1 - erf, a far tail would need thousands of bits to be told from 0.
        tail = sympy.erfc(abs(z) / sympy.sqrt(2)) / 2
        return tail if exact.sign(z) < 0 else 1 - tail
    return (1 + sympy.erf(z / sympy.sqrt(2))) / 2


def area(z: Number) -> Number:
    return exact.tidy(standard_below(exact.to_sympy(z)))


def score(level: Number) -> Number:
    if not exact.unknowns_in(level) and (exact.sign(level) < 0 or exact.compare(level, 1) > 0):
        raise ProbworkError("`Φ⁻¹` takes an area, which lies between 0 and 1.", mend="Write 0.95 or 95%.")
    return exact.tidy(sympy.sqrt(2) * sympy.erfinv(sympy.expand_mul(2 * exact.to_sympy(level) - 1)))
