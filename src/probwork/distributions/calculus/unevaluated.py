"""Sums, integrals and roots with no closed form. Each stands as itself, and can give its digits."""

import math
from functools import lru_cache
from typing import Any

import flint
import sympy
from flint import arb
from sympy.core.function import AppliedUndef

from probwork import exact, limits
from probwork.distributions.calculus import quadrature
from probwork.distributions.calculus.quadrature import Ball, Curve
from probwork.distributions.calculus.symbols import Expr, is_endless
from probwork.distributions.errors import Unsolved
from probwork.locking import one_thread_at_a_time

_GUARD_BITS = 30
_BITS_AT_A_TIME = 112
_READ_BACK_DIGITS = 30
_SLOW_FAR_OUT = (
    sympy.Sum,
    sympy.Integral,
    sympy.floor,
    sympy.uppergamma,
    sympy.betainc_regularized,
    sympy.rf,
    sympy.ff,
)


def _beta_share(a: Ball, b: Ball, _: Ball, x: Ball) -> Ball:
    """For large whole shapes flint's own function loses its digits, so the binomial tail is added up."""
    if not (a.is_integer() and b.is_integer() and 0 < x < 1):
        return 1 - (1 - x).beta_lower(b, a, regularized=1) if 2 * x > 1 else x.beta_lower(a, b, regularized=1)
    first, n = int(a.unique_fmpz()), int((a + b - 1).unique_fmpz())
    total = term = arb.bin_uiui(n, first) * x**first * (1 - x) ** (n - first)
    odds = x / (1 - x)
    for k in range(first, n):
        term *= odds * (n - k) / (k + 1)
        total += term
    return total


def _power(base: Ball, exponent: Ball) -> Ball:
    """flint has no power of a ball that holds 0, such as a far tail's 1 - erf."""
    if base.contains(0) and exponent > 0:
        return arb(0, (abs(base).upper() ** exponent).upper())
    return base**exponent


_FUNCTIONS: dict[type, Any] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Pow: _power,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.erf: arb.erf,
    sympy.erfc: arb.erfc,
    sympy.atan: arb.atan,
    sympy.asin: arb.asin,
    sympy.gamma: arb.gamma,
    sympy.factorial: lambda n: (n + 1).gamma(),
    sympy.binomial: lambda n, r: (n + 1).gamma() * (r + 1).rgamma() * (n - r + 1).rgamma(),
    sympy.uppergamma: lambda shape, x: x.gamma_upper(shape),
    sympy.betainc_regularized: _beta_share,
}


def curve_of(formula: Expr, x: Expr) -> Curve:
    """The formula as a function of x that is quick to call."""
    if x not in formula.free_symbols:
        constant = exact.enclose(
            formula, flint.ctx.prec * (quadrature.NEAR_AN_END if formula.is_Rational else 1)
        )
        return lambda _: constant
    if formula == x:
        return lambda at: at
    if formula.is_Pow and formula.exp.is_negative and isinstance(formula.base, sympy.gamma):
        inner, power = curve_of(formula.base.args[0], x), curve_of(-formula.exp, x)
        return lambda at: _power(inner(at).rgamma(), power(at))
    if isinstance(formula, OpenIntegral) and formula.limits[-1][2] == x:
        return _area_up_to(formula)
    if (function := _FUNCTIONS.get(type(formula))) is None:
        return lambda at: _at_whole_number(formula, x, at)
    parts = [curve_of(part, x) for part in formula.args]

    def value(at: Ball) -> Ball:
        return function(*[part(at) for part in parts])

    def finely(at: Ball) -> Ball:
        """Next to an end, 1 - x would be lost in rounding."""
        with flint.ctx.workprec(quadrature.NEAR_AN_END * flint.ctx.prec):
            return value(at)

    return finely if formula.is_Add and formula.is_polynomial(x) and len(formula.args) < 4 else value


def _area_up_to(whole: Expr) -> Curve:
    """An integral as a function of its upper end."""
    body, *inner, (t, low, high) = whole.args
    if inner or body.has(sympy.Integral, sympy.Sum, high) or low.has(high):
        raise _no_decimal()
    curve, first = curve_of(body, t), _end(low)
    return lambda at: (
        arb(0) if at == first else quadrature.area(curve, first, at, flint.ctx.prec - _GUARD_BITS)
    )


def _end(end: Expr) -> Ball | None:
    return None if is_endless(end) else exact.enclose(end, quadrature.NEAR_AN_END * flint.ctx.prec)


def _at_whole_number(formula: Expr, x: Expr, at: Ball) -> Ball:
    """A floor, or a sum within a sum, is worked out exactly for each term."""
    if not at.is_exact() or (whole := at.unique_fmpz()) is None:
        raise _no_decimal()
    return exact.enclose(formula.xreplace({x: sympy.Integer(int(whole))}), flint.ctx.prec)


def _no_decimal() -> Unsolved:
    return Unsolved(
        "This needs a sum or an integral with no closed form, and its digits could not be made certain.",
        mend="It may be infinite. If not, ask about fewer variables at once.",
    )


def _ball(whole: Expr, bits: int) -> Ball:
    if isinstance(whole, Solution):
        gap, x, low, high = whole.args
        return quadrature.crossing(curve_of(gap, x), _end(low), _end(high), bits)
    body, *inner, (x, low, high) = whole.args
    body = whole.func(body, *inner) if inner else body
    if isinstance(whole, sympy.Sum):
        return sum(_series(hump, x, float(low), float(high), bits) for hump in _humps(body))
    if body.has(sympy.Integral, sympy.Sum):
        raise _no_decimal()
    return sum(quadrature.area(curve_of(hump, x), _end(low), _end(high), bits) for hump in _humps(body))


def _humps(body: Expr) -> list[Expr]:
    """The parts of a mixture. Their peaks may lie far apart, and a search finds only one."""
    for factor in sympy.Mul.make_args(body):
        is_mixture = factor.is_Add and sum(term.has(sympy.exp) for term in factor.args) > 1
        if is_mixture and not any(term.could_extract_minus_sign() for term in factor.args):
            return [hump for term in factor.args for hump in _humps(body / factor * term)]
    return [body]


def _series(body: Expr, k: Expr, first: float, last: float, bits: int) -> Ball:
    term = curve_of(body, k)
    if not body.has(*_SLOW_FAR_OUT) and quadrature.revives(term, first, last):
        raise _no_decimal()
    return quadrature.series(term, first, last, bits)


@lru_cache(maxsize=256)
def _digits(whole: Expr, bits: int) -> Expr:
    limits.DECIMAL_BITS.check(bits)
    for spare in (_GUARD_BITS, 2 * bits):
        with flint.ctx.workprec(bits + spare + _GUARD_BITS):
            ball = _ball(whole, bits + _GUARD_BITS // 3)
        if ball.is_finite() and ball.rel_accuracy_bits() >= bits:
            mantissa, exponent = map(int, ball.mid().man_exp())
            return sympy.Float(mantissa, precision=bits) * sympy.Float(2, precision=bits) ** exponent
    raise _no_decimal()


class _Unevaluated:
    # sympy must neither work these out nor ask for their digits to learn a sign.
    is_zero = is_positive = is_negative = is_extended_positive = is_extended_negative = None

    @one_thread_at_a_time
    def _eval_evalf(self: Expr, bits: int) -> Expr:
        # A printer may put in a function of its own, such as Φ, and sympy asks for digits to sort terms.
        if self.free_symbols or self.atoms(AppliedUndef):
            return None
        # Rounding the precision up lets one calculation serve many small requests.
        return _digits(self, -(-bits // _BITS_AT_A_TIME) * _BITS_AT_A_TIME)

    def _ball(self: Expr, bits: int) -> Ball:
        return exact.enclose(sympy.Rational(self._eval_evalf(bits)), bits) * (1 + arb(0, 1) / 2**bits)

    def doit(self, **_: Any) -> Expr:
        return self

    _eval_simplify = _eval_factor = _eval_expand_basic = doit


class OpenSum(_Unevaluated, sympy.Sum):  # type: ignore[misc]
    pass


class OpenIntegral(_Unevaluated, sympy.Integral):  # type: ignore[misc]
    pass


class Solution(_Unevaluated, sympy.Expr):  # type: ignore[misc]
    """Solution(formula, x, low, high): the one x between the ends at which a rising formula is 0."""

    is_commutative = is_real = is_number = True

    @property
    def free_symbols(self) -> set[Expr]:
        return set(self.args[0].free_symbols) - {self.args[1]}

    def _sympystr(self, printer: Any) -> str:
        """sympy has no such object, so what it reads back is its own search, started beside the root."""
        gap, x, low, _ = self.args
        root = self._eval_evalf(_BITS_AT_A_TIME) or low
        starts = ", ".join(str((root * nudge).evalf(12)) for nudge in (1 - 1e-9, 1 + 1e-9))
        # sympy's search would leave out the divisor of a regularised beta function.
        gap = gap.replace(
            sympy.betainc_regularized, lambda a, b, *ends: sympy.betainc(a, b, *ends) / sympy.beta(a, b)
        )
        return f"nsolve({printer._print(gap)}, {x}, ({starts}), prec={_READ_BACK_DIGITS})"
