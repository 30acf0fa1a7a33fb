"""Two things that adding up would not notice: a fault that may happen, and infinite parts that cancel."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, product

import flint
import sympy

from probwork import exact
from probwork.base.errors import ProbworkError, Unsolved
from probwork.exact import is_zero
from probwork.exact.balls import Ball, curve_of
from probwork.solvers.calculus.isolating import sides
from probwork.solvers.calculus.regions import ANY, NEGATIVE, POSITIVE, Signs
from probwork.solvers.calculus.symbols import Expr, Result, in_order, is_endless, results_in
from probwork.solvers.calculus.tidying import neat, piecewise
from probwork.solvers.distributions.eliminating import Elimination
from probwork.solvers.distributions.laws.combined import Summed
from probwork.solvers.distributions.laws.continuous import Coordinate, Density, Normal, Uniform
from probwork.solvers.distributions.laws.discrete import Binomial, Poisson
from probwork.solvers.distributions.laws.law import Law
from probwork.solvers.distributions.mass import Mass

_MOST_CELLS = 2_000
_BITS = 64


def check(risks: Iterable[tuple[Mass, ProbworkError]]) -> None:
    """Raise any fault that has a probability, and refuse any that cannot be ruled out."""
    distinct = {(tuple(mass.laws.items()), mass.region.key): (mass, error) for mass, error in risks}
    for mass, error in distinct.values():
        try:
            parts = [(part.region, part.weight) for part in Elimination().run(mass)]
            happens = bool(parts) and not is_zero(neat(piecewise(parts, mass.known)))
        except Unsolved:
            happens = _is_inhabited(mass, error)
        if happens:
            raise error


def _is_inhabited(mass: Mass, error: ProbworkError) -> bool:
    """Whether a region of one bounded result has any length, by halving its range in interval arithmetic."""
    conditions = mass.region.conditions()
    x, *others = in_order({symbol for formula, _ in conditions for symbol in formula.free_symbols})
    ends = (
        mass.laws[x].ends
        if isinstance(x, Result) and x in mass.laws and not x.is_integer and not others
        else ()
    )
    if ends and not any(end.free_symbols or is_endless(end) for end in ends):
        with flint.ctx.workprec(_BITS):
            tests = [(curve_of(formula, x), signs) for formula, signs in conditions]
            cells = deque([tuple(exact.enclose(end, _BITS) for end in ends)])
            for _ in range(_MOST_CELLS):
                if not cells:
                    return False
                low, high = cells.popleft()
                found = [(_signs(curve(low.union(high))), signs) for curve, signs in tests]
                if all(possible <= signs for possible, signs in found):
                    return True
                if all(possible & signs for possible, signs in found):
                    cells += pairwise((low, (low + high) / 2, high))
    raise Unsolved(
        f"This fault could not be ruled out: {error.message}",
        error.span,
        "Write the formula as a product of parts whose signs are plain, or bound it with `min` or `max`.",
    )


def _signs(ball: Ball) -> Signs:
    return POSITIVE if ball > 0 else NEGATIVE if ball < 0 else ANY


def infinite_parts(mass: Mass, factor: Expr) -> list[Mass]:
    """The infinite parts of an expectation, if it has any.

    Results may be integrated one at a time only if the total is finite without its signs. E(X/Y) has no value
    for two standard normals, though it is 0 for each Y.
    """
    if len(mass.laws) < 2 or not results_in(factor) or mass.known.sign(factor) is not None:
        return []
    if _is_tame(factor, mass) and all(map(_has_light_tails, mass.laws.values())):
        return []
    terms = sympy.Add.make_args(sympy.expand_mul(factor))
    if not any(_endless_by_sign(mass, term) for term in terms):
        return []
    return _endless_by_sign(mass, sympy.together(factor))


def _endless_by_sign(mass: Mass, term: Expr) -> list[Mass]:
    """The infinite ones among the parts in which each factor of a term keeps one sign."""
    bases = [factor.base if factor.is_Pow else factor for factor in sympy.Mul.make_args(term)]
    choices = [
        [needs for side, needs in sides(base, mass.known) if side] for base in bases if results_in(base)
    ]
    weighted = replace(mass, weight=mass.weight * term)
    regions = (weighted.where(c for needs in chosen for c in needs) for chosen in product(*choices))
    parts = [part for region in regions if region for part in Elimination().run(region)]
    # Asking for a sign makes an integral with no closed form show that it is finite.
    return [part for part in parts if not is_zero(part.weight) and is_endless(part.weight)]


def _is_tame(factor: Expr, mass: Mass) -> bool:
    """Whether it has no pole, and grows no faster than a power."""
    for power in filter(results_in, factor.atoms(sympy.Pow, sympy.exp, sympy.factorial)):
        base, exponent = power.as_base_exp()
        if results_in(exponent) or isinstance(power, sympy.factorial):
            if any(is_endless(end) for x in results_in(power) for end in mass.laws[x].ends):
                return False
        elif not exponent.is_positive and mass.known.signs(base) not in (POSITIVE, NEGATIVE):
            return False
    return True


def _has_light_tails(law: Law) -> bool:
    """Whether it surely has every moment, given that its parents do."""
    if isinstance(law, Density | Coordinate):
        return not any(map(is_endless, law.ends))
    if not any(map(results_in, law.symbols)):
        return True
    return isinstance(law, Normal | Uniform | Binomial | Poisson | Summed) and all(
        parameter.is_polynomial(*results_in(parameter))
        for parameter in law.parameters
        if results_in(parameter)
    )
