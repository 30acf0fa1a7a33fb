"""Sums, integrals and roots with no closed form. Each stands as itself, and finds its digits in balls.

sympy's own quadrature can step over a narrow peak, which ball arithmetic cannot.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import Any, TypeAlias

import flint
import sympy
from flint import acb, arb
from sympy import oo
from sympy.core.function import AppliedUndef

from probwork import exact
from probwork.distributions import limits
from probwork.distributions.calculus.symbols import Expr
from probwork.distributions.limits import Unsolved

# A formula's value at a ball. If told to be `analytic`, it has none on a ball that touches a branch cut.
Curve: TypeAlias = Callable[[Any, bool], Any]
_GUARD_BITS = 30
_BITS_AT_A_TIME = 112
_MOST_DOUBLINGS = 400
# So many negligible terms in a row, each smaller than the last, end an endless sum.
_QUIET = 12
# After so many terms, a sum that is still lost in rounding needs more precision.
_PATIENCE = 20_000

_SMOOTH: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.exp: acb.exp,
    sympy.erf: acb.erf,
    sympy.gamma: acb.gamma,
    sympy.factorial: lambda n: (n + 1).gamma(),
    sympy.binomial: lambda n, r: (n + 1).gamma() * (r + 1).rgamma() * (n - r + 1).rgamma(),
}
# Each of these is smooth wherever the arguments that follow it have a positive real part.
_BRANCHED: dict[type, tuple[Callable[..., Any], Callable[..., Any]]] = {
    sympy.Pow: (lambda base, exponent: base**exponent, lambda base, _: [base]),
    sympy.log: (acb.log, lambda x: [x]),
    sympy.uppergamma: (lambda a, x: x.gamma_upper(a), lambda _, x: [x]),
    sympy.lowergamma: (lambda a, x: x.gamma_lower(a), lambda _, x: [x]),
    sympy.betainc_regularized: (
        lambda a, b, _, x: x.beta_lower(a, b, regularized=1),
        lambda _a, _b, _, x: [x, 1 - x],
    ),
}


def _curve(formula: Expr, x: Expr) -> Curve:
    if x not in formula.free_symbols:
        constant = acb(exact.enclose(formula, flint.ctx.prec))
        return lambda _at, _analytic: constant
    if formula == x:
        return lambda at, _: at
    if type(formula) not in _SMOOTH and type(formula) not in _BRANCHED:
        return lambda at, _: _at_whole_number(formula, x, at)
    if formula.is_Pow and formula.exp == -1 and isinstance(formula.base, sympy.gamma):
        inner = _curve(formula.base.args[0], x)
        return lambda at, analytic: inner(at, analytic).rgamma()
    parts = [_curve(part, x) for part in formula.args]
    if formula.is_Pow and formula.exp.is_Integer:
        return lambda at, analytic: _power(parts[0](at, analytic), int(formula.exp))
    function, cuts = _BRANCHED.get(type(formula)) or (_SMOOTH[type(formula)], lambda *_: [])

    def value(at: Any, analytic: bool) -> Any:
        balls = [part(at, analytic) for part in parts]
        if analytic and not all(ball.real > 0 for ball in cuts(*balls)):
            return acb(arb.nan())
        return function(*balls)

    return value


def _power(base: Any, exponent: int) -> Any:
    return base * base if exponent == 2 else base**exponent


def _at_whole_number(formula: Expr, x: Expr, at: Any) -> Any:
    if not at.is_exact() or (whole := at.unique_fmpz()) is None:
        raise _no_decimal()
    return acb(exact.enclose(formula.xreplace({x: sympy.Integer(int(whole))}), flint.ctx.prec))


def _no_decimal() -> Unsolved:
    return Unsolved(
        "This needs a sum or an integral with no closed form, and its digits could not be made certain.",
        mend="It may be infinite. If not, ask about fewer variables at once.",
    )


def _is_negligible(part: Any, total: Any, bits: int) -> bool:
    return bool(abs(part) < abs(total) / arb(2) ** bits)


def _sum(term: Curve, low: Expr, high: Expr, bits: int) -> Any:
    """The terms taken outward from one end, or from 0 both ways, until the rest cannot matter."""
    start = int(next(end for end in (low, high, 0) if end not in (oo, -oo)))
    first, last = float(low), float(high)
    total, before, quiet = acb(0), arb(0), 0
    for step in range(limits.TERMS.most):
        places = [k for k in {start - step, start + step} if first <= k <= last]
        is_lost = step > _PATIENCE and not abs(total) > 0 and not total.is_exact()
        if not places or quiet == _QUIET or is_lost or not total.is_finite():
            return total
        terms = [term(acb(k), False) for k in sorted(places)]
        total, size = sum(terms, total), sum(map(abs, terms), arb(0))
        # Once the terms shrink, what is left is at most a geometric series.
        fall = 1 - size / before
        is_spent = not size > 0 or (fall > 0 and _is_negligible(size / fall, total, bits))
        quiet, before = quiet + 1 if is_spent and abs(total) > 0 else 0, size
    raise limits.TERMS.passed("This sum")


def _finite_integral(body: Expr, x: Expr, low: Expr, high: Expr, bits: int) -> Any:
    ends = [acb(exact.enclose(end, flint.ctx.prec)) for end in (low, high)]
    curve = _curve(body, x)
    # A formula that only has values at whole numbers must fail here, as flint cannot pass an error on.
    curve(ends[0].union(ends[1]), True)
    return acb.integral(curve, *ends, abs_tol=arb(2) ** (-8 * bits), rel_tol=arb(2) ** -bits)


def _outward(piece: Callable[[int], Any], bits: int) -> Any:
    """The total of pieces that double in length, up to where they have become negligible."""
    total, quiet = acb(0), 0
    for doubling in range(_MOST_DOUBLINGS):
        latest = piece(doubling)
        total += latest
        quiet = quiet + 1 if _is_negligible(latest, total, bits) else 0
        if quiet == 2 or not total.is_finite():
            return total
    raise _no_decimal()


def _integral(body: Expr, x: Expr, low: Expr, high: Expr, bits: int) -> Any:
    if low == -oo:
        middle = sympy.S.Zero if high == oo else high
        upper = _integral(body, x, middle, high, bits) if high == oo else 0
        return _integral(body.xreplace({x: -x}), x, -middle, oo, bits) + upper
    if high == oo:
        beyond = _outward(lambda n: _finite_integral(body, x, low + 2**n, low + 2 ** (n + 1), bits), bits)
        return _integral(body, x, low, low + 1, bits) + beyond
    if all(_is_smooth_at(body, x, end) for end in (low, high)):
        return _finite_integral(body, x, low, high, bits)
    return _rough_ended(body, x, low, high, bits)


def _is_smooth_at(body: Expr, x: Expr, end: Expr) -> bool:
    return bool(_curve(body, x)(acb(exact.enclose(end, flint.ctx.prec)), True).is_finite())


def _rough_ended(body: Expr, x: Expr, low: Expr, high: Expr, bits: int) -> Any:
    """With x = end ± half × e^-u, a root or a pole at an end becomes a tail that dies away."""
    half = (high - low) / 2
    total = acb(0)
    for end, step in ((low, half), (high, -half)):
        if _is_smooth_at(body, x, end):
            total += _finite_integral(
                body, x, *((low, low + half) if end == low else (low + half, high)), bits
            )
        else:
            u = sympy.Dummy(real=True)
            moved = body.xreplace({x: end + step * sympy.exp(-u)}) * half * sympy.exp(-u)
            total += _outward(lambda n, f=moved, u=u: _tail_piece(f, u, n, bits), bits)  # type: ignore[misc]
    return total


def _tail_piece(body: Expr, u: Expr, doubling: int, bits: int) -> Any:
    ends = (sympy.Integer(2**power - 1) for power in (doubling, doubling + 1))
    # Near an end other than 0, x must be told apart from that end.
    with flint.ctx.workprec(flint.ctx.prec + min(3 * 2**doubling, 4 * bits)):
        return _finite_integral(body, u, *ends, bits)


@lru_cache(maxsize=256)
def _digits(whole: Expr, bits: int) -> Expr:
    limits.DECIMAL_BITS.check(bits)
    body, *inner, (x, low, high) = whole.args
    body = whole.func(body, *inner) if inner else body
    for spare in (_GUARD_BITS, 2 * bits):
        with flint.ctx.workprec(bits + spare + _GUARD_BITS):
            if isinstance(whole, sympy.Sum):
                ball = _sum(_curve(body, x), low, high, bits + spare).real
            else:
                ball = _integral(body, x, low, high, bits + spare).real
        if ball.is_finite() and ball.rel_accuracy_bits() >= bits:
            return _as_float(ball, bits)
    raise _no_decimal()


def _has_value(whole: Expr) -> bool:
    """A printer may put in functions of its own, such as Φ, and sympy asks for digits when it sorts terms."""
    return not whole.free_symbols and not whole.atoms(AppliedUndef)


def _rounded_up(bits: int) -> int:
    """One calculation then serves the many small requests that sympy makes."""
    return -(-bits // _BITS_AT_A_TIME) * _BITS_AT_A_TIME


class _Unevaluated:
    args: tuple[Expr, ...]
    free_symbols: set[Expr]
    is_zero = is_positive = is_negative = is_extended_positive = is_extended_negative = None

    def _eval_evalf(self, bits: int) -> Expr:
        return _digits(self, _rounded_up(bits)) if _has_value(self) else None

    def doit(self, **_: Any) -> Expr:
        return self

    def _eval_simplify(self, **_: Any) -> Expr:
        return self

    _eval_factor = _eval_expand_basic = _eval_simplify


class OpenSum(_Unevaluated, sympy.Sum):  # type: ignore[misc]
    pass


class OpenIntegral(_Unevaluated, sympy.Integral):  # type: ignore[misc]
    pass


class Solution(sympy.Expr):  # type: ignore[misc]
    """Solution(formula, x, low, high): the one x between the ends at which a rising formula is 0."""

    is_commutative = is_real = is_number = True

    @property
    def free_symbols(self) -> set[Expr]:
        return set()

    def _eval_evalf(self, bits: int) -> Expr:
        return _root(self, _rounded_up(bits)) if _has_value(self) else None


@lru_cache(maxsize=256)
def _root(solution: Solution, bits: int) -> Expr:
    limits.DECIMAL_BITS.check(bits)
    formula, x, low, high = solution.args
    with flint.ctx.workprec(3 * bits):
        curve = _curve(formula, x)
        below, above = (exact.enclose(end, 3 * bits).mid() for end in (low, high))
        while not _is_negligible(above - below, above, bits + 2):
            middle = ((below + above) / 2).mid()
            height = curve(acb(middle), False).real
            if not (height > 0 or height < 0):
                # It is the root, or very near: the signs a little way to each side must show that.
                step = abs(middle) / arb(2) ** (bits + 4)
                if not curve(acb(middle - step), False).real < 0 < curve(acb(middle + step), False).real:
                    raise _no_decimal()
                below = above = middle
            below, above = (below, middle) if height > 0 else (middle, above)
        return _as_float(above, bits)


def _as_float(ball: Any, bits: int) -> Expr:
    mantissa, exponent = ball.mid().man_exp()
    return sympy.Float(int(mantissa), precision=bits) * sympy.Float(2, precision=bits) ** int(exponent)
