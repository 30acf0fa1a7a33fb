"""Solving conditions for one variable, and cutting a region into slices that bound it on each side."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import TypeAlias

import sympy
from sympy import oo

from probwork import exact
from probwork.distributions.calculus.regions import (
    AT_LEAST,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Condition,
    End,
    Interval,
    Region,
    Signs,
    closed,
    scaled,
)
from probwork.distributions.calculus.symbols import Expr
from probwork.distributions.errors import Unsolved

# Ways for a condition to hold, no two of which overlap. Each is some conditions that hold together.
Ways: TypeAlias = Iterator[list[Condition]]


def isolated(formula: Expr, signs: Signs, x: Expr, known: Region) -> Ways:
    """The condition restated so that x appears only as `x - bound`."""
    if x not in formula.free_symbols:
        yield [Condition(formula, signs)]
        return
    rest, varying = formula.as_independent(x, as_Add=True)
    scale, core = sympy.factor_terms(varying).as_independent(x, as_Add=False)
    if scale != 1:
        for side, needs in sides(scale, known):
            ways = isolated(core + rest / scale if side else rest, scaled(signs, side or 1), x, known)
            yield from ([*needs, *way] for way in ways)
    elif core == x:
        yield [Condition(formula, signs)]
    elif formula.is_polynomial(x):
        yield from _polynomial(sympy.Poly(formula, x), signs, known)
    elif formula.is_rational_function(x):
        top, bottom = sympy.together(formula).as_numer_denom()
        for side in (1, -1):
            above = isolated(sympy.expand(top), scaled(signs, side), x, known)
            below = isolated(bottom, frozenset({side}), x, known)
            yield from ([*first, *second] for first, second in product(above, below))
    else:
        yield from _inverted(core, -rest, signs, x, known)


def sides(formula: Expr, known: Region) -> list[tuple[int, list[Condition]]]:
    """Each sign that the formula may have, with the condition for it if there is a choice."""
    signs = sorted(known.signs(formula))
    return [(sign, [Condition(formula, frozenset({sign}))] * (len(signs) > 1)) for sign in signs]


def _polynomial(polynomial: sympy.Poly, signs: Signs, known: Region) -> Ways:
    x, lead = polynomial.gen, polynomial.LC()
    if lead != 1:
        for side, needs in sides(lead, known):
            lower = polynomial.as_expr() - lead * x ** polynomial.degree()
            formula = sympy.Add(*(by / lead * x**power for (power,), by in polynomial.terms()))
            ways = isolated(sympy.expand(formula if side else lower), scaled(signs, side or 1), x, known)
            yield from ([*needs, *way] for way in ways)
    elif polynomial.degree() == 1:
        yield [Condition(polynomial.as_expr(), signs)]
    elif polynomial.degree() == 2:
        centre = -polynomial.nth(1) / 2
        square = sympy.expand(centre**2 - polynomial.nth(0))
        for side, needs in sides(square, known):
            roots = [centre - side * sympy.sqrt(square), centre + side * sympy.sqrt(square)] * (side >= 0)
            yield from ([*needs, *way] for way in _between_roots(x, roots, signs))
    elif polynomial.domain.is_QQ or polynomial.domain.is_ZZ:
        yield from _between_roots(x, polynomial.real_roots(), signs)
    else:
        rest, core = polynomial.as_expr().as_independent(x, as_Add=True)
        yield from _inverted(core, -rest, signs, x, known)


def _between_roots(x: Expr, roots: list[Expr], signs: Signs) -> Ways:
    """Where a monic polynomial has these signs, from its real roots in order, repeated ones repeated."""
    for place, (low, high) in enumerate(pairwise([-oo, *roots, oo])):
        if low != high and (-1) ** (len(roots) - place) in signs:
            yield list(Interval(End(low, True), End(high, True)).conditions(x))
    if 0 in signs:
        yield from ([Condition(x - root, ZERO)] for root in dict.fromkeys(roots))


def _inverted(core: Expr, target: Expr, signs: Signs, x: Expr, known: Region) -> Ways:
    """Where `core - target` has these signs, for a power, an exponential or a logarithm."""
    if isinstance(core, sympy.log):
        yield from isolated(core.args[0] - sympy.exp(target), signs, x, known)
        return
    if isinstance(core, sympy.erf) and known.signs(1 - target) == POSITIVE == known.signs(1 + target):
        yield from isolated(core.args[0] - sympy.erfinv(target), signs, x, known)
        return
    base, exponent = core.as_base_exp()
    if x not in base.free_symbols and known.signs(base) == POSITIVE:
        inverse = sympy.expand_log(sympy.log(target), factor=True)
        formula = exponent * sympy.expand_log(sympy.log(base), factor=True) - inverse
    elif exponent.is_odd and exponent > 1:
        for side, needs in sides(target, known):
            ways = isolated(base - side * (side * target) ** (1 / exponent), signs, x, known)
            yield from ([*needs, *way] for way in ways)
        return
    elif exponent != 1 and x not in exponent.free_symbols and _is_never_negative(base, exponent, known):
        formula = (base - target ** (1 / exponent)) * exponent
    else:
        raise Unsolved(
            f"There is no method here to solve a condition on `{exact.spell(core)}` for {x}.",
            mend="Restate it as bounds on the variable itself.",
        )
    for side, needs in sides(target, known):
        if side > 0:
            yield from ([*needs, *way] for way in isolated(formula, signs, x, known))
        elif side == 0 and x in base.free_symbols:
            yield from ([*needs, *way] for way in isolated(base, signs, x, known))
        elif 1 in signs:
            yield needs


def _is_never_negative(base: Expr, exponent: Expr, known: Region) -> bool:
    return bool(exponent.is_Rational and exponent.q > 1) or known.signs(base) <= AT_LEAST


def slices(region: Region, x: Expr, support: Interval, known: Region) -> Iterator[tuple[Interval, Region]]:
    """The region within the support, in parts: x's interval in each, and where the other variables lie."""
    about, others = region.split(x)
    for ways in product(*(isolated(*condition, x, known) for condition in about.conditions())):
        conditions = [condition for way in ways for condition in way]
        needs = [condition for condition in conditions if x not in condition.formula.free_symbols]
        bounds = [(bound_of(formula, x), signs) for formula, signs in conditions if x in formula.free_symbols]
        if pinned := [value for value, signs in bounds if signs == ZERO]:
            at = pinned[0]
            needs += [*support.conditions(at), *(Condition(at - value, signs) for value, signs in bounds)]
        if (rest := others.meet(needs, known)) is None:
            continue
        if pinned:
            yield closed(at, at), rest
            continue
        lows = [End(value, 0 not in signs) for value, signs in bounds if 1 in signs]
        highs = [End(value, 0 not in signs) for value, signs in bounds if -1 in signs]
        yield from _tightest([support.low, *lows], [support.high, *highs], rest, known)


def bound_of(formula: Expr, x: Expr) -> Expr:
    """The bound in `x - bound`."""
    return sympy.expand(x - formula, power_exp=False, log=False)


def _tightest(
    lows: list[End], highs: list[End], rest: Region, known: Region
) -> Iterator[tuple[Interval, Region]]:
    for low, with_low in _winners(lows, 1, rest, known):
        for high, with_both in _winners(highs, -1, with_low, known):
            gap = Condition(high.value - low.value, POSITIVE if low.is_open or high.is_open else AT_LEAST)
            is_endless = low.value == -oo or high.value == oo
            if (part := with_both if is_endless else with_both.meet([gap], known)) is not None:
                yield Interval(low, high), part


def _winners(ends: list[End], side: int, rest: Region, known: Region) -> Iterator[tuple[End, Region]]:
    """Each end with the part of the region where it is the tightest. A tie goes to an open end."""
    finite = sorted(dict.fromkeys(e for e in ends if e.value != -side * oo), key=lambda end: not end.is_open)
    sure = known.meet(rest.conditions()) or known
    for end in list(finite):
        if any(_is_no_looser(other, end, side, sure) for other in finite if other != end):
            finite.remove(end)
    if not finite:
        yield End(-side * oo, True), rest
    beats = POSITIVE if side > 0 else NEGATIVE
    for place, end in enumerate(finite):
        contests = [
            Condition(end.value - other.value, beats if rank < place else beats | ZERO)
            for rank, other in enumerate(finite)
            if rank != place
        ]
        if (part := rest.meet(contests, known)) is not None:
            yield end, part


def _is_no_looser(end: End, other: End, side: int, known: Region) -> bool:
    may_tie = end.is_open or not other.is_open
    return known.signs((end.value - other.value) * side) <= (AT_LEAST if may_tie else POSITIVE)
