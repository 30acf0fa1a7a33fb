"""The one evaluator of formulas on flint's balls, each of which surely holds the true value."""

import math
from collections.abc import Callable, Mapping
from functools import partial, reduce
from importlib import import_module
from operator import add, methodcaller, mul
from typing import Any, NamedTuple, TypeAlias, cast

import flint
import sympy
from flint import acb, arb

from probwork.base.errors import ProbworkError, Unproved
from probwork.exact.numbers import Number, is_rational, to_sympy

Ball: TypeAlias = arb
Expr: TypeAlias = sympy.Expr
Curve: TypeAlias = Callable[[Any], Any]
Operations: TypeAlias = Mapping[type, Callable[..., Any]]

CHOICES = (sympy.Abs, sympy.sign, sympy.Min, sympy.Max, sympy.Piecewise)
_INF = math.inf


class Analytic(NamedTuple):
    """A function that is real and analytic, but for poles, while its last argument is between two ends."""

    value: Callable[..., Any]  # of real balls or of complex ones
    low: float = -_INF
    high: float = _INF
    # Its limits at those ends, if it is monotone. None is a limit that flint gives as a value.
    limits: tuple[float | None, float | None] | None = None


def as_integer(value: Ball) -> int:
    """The one whole number in a ball that is known to hold just one."""
    return int(cast("flint.fmpz", value.unique_fmpz()))


def _beta_share(a: Ball, b: Ball, start: Ball, x: Ball) -> Ball:
    """For large whole shapes flint's own function loses its digits, so the binomial tail is added up."""
    if not start.is_zero():
        return _beta_share(a, b, 0 * start, x) - _beta_share(a, b, 0 * start, start)
    if not (a.real.is_integer() and b.real.is_integer() and 0 < x.real < 1):
        is_high = 2 * x.real > 1
        return 1 - (1 - x).beta_lower(b, a, regularized=1) if is_high else x.beta_lower(a, b, regularized=1)
    first, n = as_integer(a), as_integer(a + b - 1)
    total = term = arb.bin_uiui(n, first) * x**first * (1 - x) ** (n - first)
    odds = x / (1 - x)
    for k in range(first, n):
        term *= odds * (n - k) / (k + 1)
        total += term
    return total


def _polygamma(order: arb | acb, x: arb | acb) -> arb | acb:
    value = acb(x).polygamma(acb(order))
    return value if isinstance(x, acb) else value.real


ANALYTIC: dict[type, Analytic] = {
    sympy.exp: Analytic(methodcaller("exp"), limits=(0, _INF)),
    sympy.log: Analytic(methodcaller("log"), 0, _INF, (-_INF, _INF)),
    sympy.erf: Analytic(methodcaller("erf"), limits=(-1, 1)),
    sympy.erfc: Analytic(methodcaller("erfc"), limits=(2, 0)),
    sympy.erfinv: Analytic(methodcaller("erfinv"), -1, 1, (-_INF, _INF)),
    sympy.erfcinv: Analytic(methodcaller("erfcinv"), 0, 2, (_INF, -_INF)),
    sympy.sin: Analytic(methodcaller("sin")),
    sympy.cos: Analytic(methodcaller("cos")),
    sympy.tan: Analytic(methodcaller("tan")),
    sympy.asin: Analytic(methodcaller("asin"), -1, 1, (None, None)),
    sympy.acos: Analytic(methodcaller("acos"), -1, 1, (None, None)),
    sympy.atan: Analytic(methodcaller("atan"), limits=(None, None)),
    sympy.gamma: Analytic(methodcaller("gamma"), 0),
    sympy.polygamma: Analytic(_polygamma, 0, _INF, (math.nan, math.nan)),
    sympy.uppergamma: Analytic(lambda shape, x: x.gamma_upper(shape), 0, _INF, (None, 0)),
    sympy.betainc_regularized: Analytic(_beta_share, 0, 1, (None, None)),
}


def _power(base: Ball, exponent: Ball) -> Ball:
    """flint has no power of a ball that holds 0, such as a far tail's 1 - erf."""
    if base.is_finite() and base.contains(0) and exponent > 0:
        return arb(0, (abs(base).upper() ** exponent).upper())
    return base**exponent


def _binomial(n: Ball, r: Ball) -> Ball:
    if not n >= 0 and r.is_integer() and r >= 0:
        return n.bin(as_integer(r))
    return (n + 1).gamma() * (r + 1).rgamma() * (n - r + 1).rgamma()


def _real_part(value: acb) -> Ball:
    return value.real if value.imag.is_zero() else arb.nan()


ARITHMETIC: Operations = {
    sympy.Add: lambda *terms: reduce(add, terms),
    sympy.Mul: lambda *factors: reduce(mul, factors),
}
_SAME_NAME = ("cot", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erfi", "floor")
_REAL: Mapping[type, Callable[..., Ball]] = {
    **ARITHMETIC,
    **{kind: function.value for kind, function in ANALYTIC.items()},
    **{getattr(sympy, name): getattr(arb, name) for name in _SAME_NAME},
    sympy.Pow: _power,
    sympy.Min: lambda *balls: reduce(arb.min, balls),
    sympy.Max: lambda *balls: reduce(arb.max, balls),
    sympy.Abs: abs,
    sympy.sign: arb.sgn,
    sympy.ceiling: arb.ceil,
    sympy.factorial: lambda n: (n + 1).gamma(),
    sympy.binomial: _binomial,
    sympy.rf: arb.rising,
    sympy.ff: lambda n, r: (n - r + 1).rising(r),
    sympy.beta: lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    sympy.loggamma: arb.lgamma,
    sympy.lowergamma: lambda shape, x: x.gamma_lower(shape),
    sympy.harmonic: lambda n, s=1: (
        (n + 1).digamma() + arb.const_euler() if s == 1 else s.zeta() - s.zeta(n + 1)
    ),
    sympy.zeta: arb.zeta,
    sympy.Ei: arb.ei,
    sympy.expint: lambda order, x: x.expint(order),
    sympy.polylog: lambda order, x: _real_part(acb(x).polylog(order)),
    sympy.besseli: lambda order, x: x.bessel_i(order),
    sympy.besselk: lambda order, x: x.bessel_k(order),
    sympy.LambertW: lambda x, branch=0: _real_part(acb(x).lambertw(int(float(branch)))),
    type(sympy.pi): arb.pi,
    type(sympy.E): arb.const_e,
    type(sympy.EulerGamma): arb.const_euler,
    type(sympy.GoldenRatio): lambda: (1 + arb(5).sqrt()) / 2,
}


def ball(number: Number) -> Ball:
    """A ball that holds the number, at flint's present precision. A number may bring its own `_ball`."""
    if is_rational(number) or isinstance(number, sympy.Rational):
        return arb(flint.fmpz(number.numerator)) / flint.fmpz(number.denominator)
    if isinstance(number, flint.fmpq | flint.fmpz | arb):
        return arb(number)
    if function := _REAL.get(type(number)):
        return function(*map(ball, number.args))
    if hasattr(number, "_ball"):
        own: Ball = number._ball(flint.ctx.prec)
        return own
    if isinstance(number, sympy.UnevaluatedExpr):
        return ball(number.args[0])
    if isinstance(number, sympy.Sum | sympy.Integral):
        total: Ball = import_module("probwork.exact.quadrature").total(number, flint.ctx.prec)
        return total
    if isinstance(number, sympy.CRootOf) and number.is_real:
        return real_zeros(flint.fmpz_poly([int(c) for c in reversed(number.poly.all_coeffs())]))[
            int(number.index)
        ]
    if isinstance(number, sympy.Piecewise):
        taken = chosen(number, lambda gap: side_of(ball(gap)))
        return arb.nan() if taken is None else ball(taken)
    if number.is_Atom or isinstance(number, sympy.CRootOf):
        raise ProbworkError(f"{number} is not a finite real number.")
    raise Unproved(f"The digits of {type(number).__name__}(…) cannot be made certain.")


def real_zeros(polynomial: Any) -> list[Ball]:
    """Disjoint balls around the real roots of a polynomial, least first."""
    return sorted(root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero())


def side_of(value: Ball) -> int | None:
    """The sign of all that a ball holds, if it has just one."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None


def middle(value: Ball) -> Expr:
    """The centre of a ball, as an exact fraction."""
    mantissa, exponent = map(int, value.mid().man_exp())
    return mantissa * sympy.Integer(2) ** exponent


def switches(choice: Expr) -> list[Expr]:
    """The formulas on whose signs one of the CHOICES first turns."""
    if isinstance(choice, sympy.Piecewise):
        tests = sympy.ordered(choice.args[0].cond.atoms(sympy.core.relational.Relational))
        return [test.lhs - test.rhs for test in tests]
    first, *others = choice.args
    return [first - others[0] if others else first]


def chosen(choice: Expr, sign: Callable[[Expr], int | None]) -> Expr | None:
    """What is left of one of the CHOICES, given the signs of its switches. None if a sign is unknown."""
    signs = {gap: sign(gap) for gap in switches(choice)}
    if None in signs.values():
        return None
    first: Expr = choice.args[0]
    others: tuple[Expr, ...] = choice.args[1:]
    if isinstance(choice, sympy.Piecewise):
        tests = first.cond.atoms(sympy.core.relational.Relational)
        holds = first.cond.xreplace({test: test.func(signs[test.lhs - test.rhs], 0) for test in tests})
        if holds not in (sympy.true, sympy.false):
            return None
        left: Expr = first.expr if holds else sympy.Piecewise(*others) if others else sympy.nan
        return left
    (side,) = map(sympy.Integer, signs.values())
    if not others:
        return side * first if isinstance(choice, sympy.Abs) else side
    winner = first if bool(side > 0) == isinstance(choice, sympy.Max) else others[0]
    return to_sympy(choice.func(winner, *others[1:]))


def _gamma_ratio(top: Expr, *bottom: Expr) -> Expr:
    # The factorial of a number may be too long to write out.
    first, *others = (sympy.gamma(part, evaluate=False) for part in (top, *bottom))
    return first / sympy.Mul(*others)


def _falling(n: Expr, r: Expr) -> Expr:
    is_short = r.is_Integer and 0 <= r <= 100
    return sympy.Mul(*(n - k for k in range(r))) if is_short else _gamma_ratio(n + 1, n - r + 1)


_DEFINITIONS: Operations = {
    sympy.factorial: lambda n: sympy.gamma(n + 1),
    sympy.binomial: lambda n, r: _falling(n, r) / _gamma_ratio(r + 1),
    sympy.ff: _falling,
    sympy.rf: lambda n, r: _falling(n + r - 1, r),
    sympy.beta: lambda a, b: _gamma_ratio(a, a + b) * _gamma_ratio(b),
    sympy.lowergamma: lambda shape, x: sympy.gamma(shape) - sympy.uppergamma(shape, x),
    sympy.ceiling: lambda x: -sympy.floor(-x),
    sympy.cot: lambda x: sympy.cos(x) / sympy.sin(x),
    sympy.sinh: lambda x: (sympy.exp(x) - sympy.exp(-x)) / 2,
    sympy.cosh: lambda x: (sympy.exp(x) + sympy.exp(-x)) / 2,
    sympy.tanh: lambda x: 1 - 2 / (sympy.exp(2 * x) + 1),
}


def in_basic_functions(formula: Expr, x: Expr) -> Expr:
    """The formula with those of its functions of x that can be put in terms of the ANALYTIC ones."""
    return to_sympy(formula).replace(
        lambda part: type(part) in _DEFINITIONS and part.has(x),
        lambda part: _DEFINITIONS[type(part)](*part.args),
    )


def _without_cancelling(total: Expr) -> Expr:
    """1 - erf as erfc, which keeps its digits in a far tail."""
    constant, rest = total.as_coeff_Add()
    scale, core = rest.as_coeff_Mul()
    if isinstance(core, sympy.erf) and abs(scale) == abs(constant):
        return to_sympy(constant * sympy.erfc(-scale / constant * core.args[0], evaluate=False))
    return total


def compiled(formula: Expr, x: Expr, operations: Operations, lift: Curve, other: Curve) -> Curve:
    """The formula as a function of x that is quick to call, in any arithmetic that is built on balls.

    `lift` takes the ball of a constant into that arithmetic. `other` compiles a part that it lacks.
    """
    if x not in formula.free_symbols:
        constant = lift(ball(formula))
        return lambda _: constant
    if formula == x:
        return lambda at: at
    formula = _without_cancelling(formula) if formula.is_Add else formula
    if (function := operations.get(type(formula))) is None:
        curve: Curve = other(formula)
        return curve
    parts = [compiled(part, x, operations, lift, other) for part in formula.args]
    if len(parts) == 2:
        first, second = parts
        function = {sympy.Add: add, sympy.Mul: mul}.get(type(formula), function)
        return lambda at: function(first(at), second(at))
    return lambda at: function(*[part(at) for part in parts])


def curve_of(formula: Expr, x: Expr) -> Curve:
    """The formula as a function of a real ball, at flint's present precision."""

    def at_point(part: Expr) -> Curve:
        """A sum within a sum, say, is a number once x is put in."""
        return lambda at: ball(part.xreplace({x: middle(at)})) if at.is_exact() else arb.nan()

    # 1/k! is 0 where k! has a pole.
    over_poles = formula.replace(
        lambda part: part.is_Pow and isinstance(part.base, sympy.gamma) and part.exp.is_negative,
        lambda part: _ReciprocalGamma(part.base.args[0]) ** -part.exp if part.has(x) else part,
    )
    # A floor's argument may be just whole, which only exact arithmetic can tell.
    smooth = {kind: f for kind, f in _REAL.items() if kind not in (sympy.floor, sympy.ceiling)}
    return compiled(over_poles, x, {**smooth, _ReciprocalGamma: arb.rgamma}, lambda value: value, at_point)


class _ReciprocalGamma(sympy.Function):  # type: ignore[misc]
    pass


# The slopes of the functions of which flint gives no useful bound on a wide ball.
_SLOPES: Operations = {
    sympy.uppergamma: lambda shape, z: -(z ** (shape - 1)) * (-z).exp(),
    sympy.betainc_regularized: lambda a, b, _, z: (
        z ** (a - 1) * (1 - z) ** (b - 1) * (a + b).gamma() * a.rgamma() * b.rgamma()
    ),
}


def _off_the_cuts(kind: type, *arguments: acb) -> acb:
    function, (*shape, z) = ANALYTIC[kind], arguments
    is_on_cut = kind is sympy.atan and z.real.contains(0) and not abs(z.imag) < 1
    if is_on_cut or not z.is_finite() or not function.low < z.real < function.high:
        return acb(arb.nan())
    slope = _SLOPES.get(kind)
    value: acb = function.value(*shape, z.mid() if slope else z)
    return value + (z - z.mid()) * cast("acb", slope(*shape, z)) if slope else value


_COMPLEX: Operations = {
    **ARITHMETIC,
    **{kind: partial(_off_the_cuts, kind) for kind in ANALYTIC.keys() - {sympy.erfinv, sympy.erfcinv}},
    sympy.Pow: lambda base, exponent: base.pow(exponent, analytic=not exponent.real.is_integer()),
}


def analytic_curve_of(formula: Expr, x: Expr) -> Curve:
    """The formula as a function of a complex ball. It is finite only where the formula is analytic."""

    def refuse(part: Expr) -> Curve:
        raise Unproved(f"An integral of {type(part).__name__}(…) cannot be made certain.")

    return compiled(formula, x, _COMPLEX, acb, refuse)
