"""Sines and cosines: where a condition on one holds, and integrals that hold them."""

from collections.abc import Iterator

import sympy
from sympy import S, pi

from probwork import exact
from probwork.base import limits
from probwork.solvers.calculus.kernels import kernel, kernel_area
from probwork.solvers.calculus.regions import (
    AT_LEAST,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Condition,
    Interval,
    Region,
    Signs,
    closed,
    scaled,
    strictly_between,
)
from probwork.solvers.calculus.symbols import Expr, is_endless

WAVES = (sympy.sin, sympy.cos, sympy.tan)
ARCS = (sympy.asin, sympy.acos)


def has_wave(formula: Expr, x: Expr) -> bool:
    return any(part.has(x) for part in formula.atoms(*WAVES, *ARCS))


def wave_ways(
    core: Expr, target: Expr, signs: Signs, x: Expr, reach: Interval
) -> Iterator[list[Condition]] | None:
    """Where `core - target` has these signs, as bounds on x within its reach. None if there is no method."""
    if any(is_endless(end.value) for end in reach):
        return None
    if (core - target).free_symbols == {x}:
        return _by_roots(core - target, signs, x, reach)
    is_one_wave = isinstance(core, WAVES) and core.free_symbols == {x} and not core.args[0].diff(x).has(x)
    return _by_branches(core, target, signs, x, reach) if is_one_wave else None


def _by_roots(formula: Expr, signs: Signs, x: Expr, reach: Interval) -> Iterator[list[Condition]]:
    from probwork.exact.roots import signs_over

    for low, high, side in signs_over(formula, x, reach.low.value, reach.high.value):
        if side in signs:
            yield list(strictly_between(exact.to_sympy(low), exact.to_sympy(high)).conditions(x))
    for end in dict.fromkeys(end.value for end in reach if not end.is_open):
        if (height := formula.xreplace({x: end})).is_real and exact.sign(height) in signs:
            yield [Condition(x - end, ZERO)]


def _by_branches(
    wave: Expr, target: Expr, signs: Signs, x: Expr, reach: Interval
) -> Iterator[list[Condition]]:
    """On each stretch of half a turn where the wave only rises or only falls, it has an inverse."""
    is_tangent = isinstance(wave, sympy.tan)
    angle = wave.args[0] + (pi / 2 if isinstance(wave, sympy.cos) else 0)
    first, last = sorted(exact.floor(angle.xreplace({x: end.value}) / pi + S.Half) for end in reach)
    limits.REGIONS.check(last - first)
    for turn in range(first, last + 1):
        offset, direction = angle - turn * pi, 1 if is_tangent else (-1) ** (turn % 2)
        branch = [Condition(offset + pi / 2, AT_LEAST), Condition(offset - pi / 2, NEGATIVE)]
        if is_tangent:
            yield [*branch, Condition(offset - sympy.atan(target), signs)]
            continue
        within = closed(-S.One, S.One).conditions(target)
        yield [*branch, *within, Condition(offset - direction * sympy.asin(target), scaled(signs, direction))]
        yield from ([*branch, Condition(side * target + 1, NEGATIVE)] for side in (1, -1) if side in signs)


def wave_area(term: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Expr | None:
    """The area of f(x) cos(bx + c) is the real part of e^(ic) times that of f(x) e^(sx), at s = ib.

    That is so if f has a finite area itself, and the formula in s is elementary.
    """
    wave = sympy.Mul(*(factor for factor in sympy.Mul.make_args(term) if has_wave(factor, x)))
    rest = term / wave
    if not isinstance(wave, sympy.sin | sympy.cos) or (slope := wave.args[0].diff(x)).has(x):
        return None
    if (plain := kernel_area(kernel(rest, x), x, low, high, known)) is None or is_endless(plain):
        return None
    s = sympy.Dummy(real=True)
    fading = known.meet([Condition(s, POSITIVE if is_endless(low) else NEGATIVE)]) or known
    found = kernel_area(kernel(rest * sympy.exp(s * x), x), x, low, high, fading)
    if found is None or is_endless(found):
        return None
    if any(part.has(s) and part.func is not sympy.exp for part in found.atoms(sympy.Function)):
        return None
    turned = found.xreplace({s: sympy.I * slope}) * sympy.exp(sympy.I * wave.args[0].xreplace({x: S.Zero}))
    real = {symbol: sympy.Dummy(real=True) for symbol in turned.free_symbols}
    part: Expr = sympy.expand_complex(turned.xreplace(real)).as_real_imag()[isinstance(wave, sympy.sin)]
    if part.has(sympy.re, sympy.im, sympy.arg, sympy.atan2, sympy.I, sympy.nan):
        return None
    return part.xreplace({stand_in: symbol for symbol, stand_in in real.items()})
