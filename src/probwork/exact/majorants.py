"""A bound on a term of a double sum that is a product of one formula in each index."""

import sympy
from sympy import S

from probwork.base.errors import Unproved
from probwork.exact.balls import Expr

# None of these is ever further than 2 from 0.
_BOUNDED = (sympy.erf, sympy.erfc, sympy.sin, sympy.cos, sympy.atan, sympy.betainc_regularized)
# None of these is further from 0 than the sizes of its arguments, and 1, added up.
_ADDITIVE = (sympy.Add, sympy.Min, sympy.Max, sympy.Abs, sympy.floor)


def separated(term: Expr, j: Expr, k: Expr) -> tuple[Expr, Expr]:
    """A formula A in a real j, and a function B, with |term| ≤ A × B(k), for whole j ≥ 1 and k ≥ 0."""
    outer, inner = sympy.Dummy(integer=True, positive=True), sympy.Dummy(integer=True, nonnegative=True)
    term = term.xreplace({j: outer, k: inner})
    # An upper tail is a share of the whole, which the term may divide by.
    for factor in sympy.Mul.make_args(term):
        if isinstance(factor, sympy.uppergamma) and all(part.is_positive for part in factor.args):
            term = term / factor * sympy.gamma(factor.args[0])
    first, second = _bound(term, outer, inner)
    return first.xreplace({outer: j}), sympy.Lambda(inner, second)


def _bound(term: Expr, j: Expr, k: Expr) -> tuple[Expr, Expr]:
    if not (term.has(j) and term.has(k)):
        size = sympy.Abs(term, evaluate=False)
        return (size, S.One) if term.has(j) else (S.One, size)
    if isinstance(term, _BOUNDED):
        return S(2), S.One
    if term.is_Mul or isinstance(term, _ADDITIVE):
        firsts, seconds = zip(*(_bound(part, j, k) for part in term.args), strict=True)
        return (
            (sympy.Mul(*firsts), sympy.Mul(*seconds))
            if term.is_Mul
            else (sum(firsts, S.One), sum(seconds, S.One))
        )
    if isinstance(term, sympy.log):
        return _bound(term.args[0] + 1 / term.args[0], j, k)
    base, exponent = term.as_base_exp()
    if base.is_number:
        return _exponential(abs(base), sympy.expand(exponent), j, k)
    if exponent.is_number and exponent.is_positive and base != term:
        first, second = _bound(base, j, k)
        return first**exponent, second**exponent
    if exponent.is_number and exponent.is_negative:
        if isinstance(base, sympy.gamma) and base.args[0].is_integer:
            return S.One, S.One
        # A polynomial with positive coefficients is least where j and k are.
        is_rising = base.is_polynomial(j, k) and all(c.is_positive for c in sympy.Poly(base, j, k).coeffs())
        if is_rising and (least := base.xreplace({j: S.One, k: S.Zero})).is_positive:
            return least**exponent, S.One
    raise Unproved("No bound was found on the terms of this double sum.")


def _exponential(base: Expr, exponent: Expr, j: Expr, k: Expr) -> tuple[Expr, Expr]:
    without_k, with_k = exponent.as_independent(k, as_Add=True)
    only_k, mixed = with_k.as_independent(j, as_Add=True)
    if not (mixed * sympy.log(base)).is_nonpositive:
        raise Unproved("No bound was found on the terms of this double sum.")
    return base**without_k, base**only_k
