"""Guesses at the closed form of a root. The caller tests each one exactly."""

from collections.abc import Iterator

import mpmath
import sympy
from sympy import S
from sympy.solvers.solveset import invert_real

from probwork.exact.balls import Ball, Expr, ball, curve_of, middle

_DENOMINATOR = 10**9
_MATCHED_BITS = 75
_MOST_PARTS = 8
_INVERSES = {sympy.sin: sympy.asin, sympy.cos: sympy.acos, sympy.tan: sympy.atan}


def guesses(formula: Expr, x: Expr, near: Ball) -> Iterator[Expr]:
    """Numbers that may be the root in a narrow ball, simplest first."""
    yield from _fraction(near)
    yield from (share * sympy.pi for share in _fraction(near / ball(sympy.pi)))
    if formula.count(x) == 1:
        yield from _undone(formula, x, S.Zero)
    if formula.is_polynomial(x) and all(power.exp <= 2 for power in formula.atoms(sympy.Pow) if power.has(x)):
        yield from sympy.roots(formula, x, cubics=False, quartics=False)
    parts = [part for part in formula.atoms(sympy.Function, sympy.Pow) if part.count(x) == 1]
    for part in [x, *sympy.ordered(parts)][:_MOST_PARTS]:
        value = curve_of(part, x)(near)
        for simple in _fraction(value) or _surds(value):
            yield from _undone(part, x, simple)


def _is_everyday(value: Ball) -> bool:
    return bool(value.is_finite() and 2.0**-200 < abs(value) < 2.0**200)


def _fraction(value: Ball) -> list[Expr]:
    if not _is_everyday(value):
        return [S.Zero] if value.contains(0) else []
    near = middle(value)
    is_small = abs(near) < 1
    simple = (
        1 / (1 / near).limit_denominator(_DENOMINATOR) if is_small else near.limit_denominator(_DENOMINATOR)
    )
    return [simple] if abs(simple - near) * 2**_MATCHED_BITS < abs(near) else []


def _surds(value: Ball) -> list[Expr]:
    """The roots of a parabola with small whole coefficients that fits the value."""
    if not (value.is_finite() and 1e-4 < abs(value) < 1e4):
        return []
    with mpmath.workprec(_MATCHED_BITS + 15):
        found = mpmath.findpoly(mpmath.mpf(middle(value)), 2, maxcoeff=10_000, tol=2.0**-_MATCHED_BITS)
    return list(sympy.roots(found)) if found else []


def _undone(formula: Expr, x: Expr, value: Expr) -> Iterator[Expr]:
    """The places at which a formula that names x once may have this value."""
    waves = [wave for wave in formula.atoms(*_INVERSES) if wave.has(x)]
    inner = max(waves, key=sympy.count_ops, default=x)
    y = sympy.Dummy(real=True)
    try:
        left, found = invert_real(formula.xreplace({inner: y}), value, y)
    except (ValueError, TypeError):
        return  # sympy tried a branch that does not exist, such as erfinv(2).
    listed = found.atoms(sympy.FiniteSet) if left == y else ()
    for each in sympy.ordered(each for values in listed for each in values):
        if inner == x:
            yield from (sympy.expand_log(each), each)
        else:
            angle = _INVERSES[type(inner)](each)
            for turned in (angle, -angle, sympy.pi - angle, sympy.pi + angle, 2 * sympy.pi - angle):
                yield from _undone(inner.args[0], x, turned)
