"""Two things that adding up would not notice: a fault that may happen, and infinite parts that cancel."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

import sympy
from sympy import S

from probwork import exact
from probwork.distributions.calculus.isolating import sides
from probwork.distributions.calculus.regions import NEGATIVE, POSITIVE
from probwork.distributions.calculus.symbols import Expr, is_endless, is_zero, results_in
from probwork.distributions.calculus.tidying import neat, piecewise
from probwork.distributions.eliminating import Elimination
from probwork.distributions.errors import Unsolved
from probwork.distributions.laws.combined import Summed
from probwork.distributions.laws.continuous import Density, Normal, Uniform
from probwork.distributions.laws.discrete import Binomial, Poisson
from probwork.distributions.laws.law import Law
from probwork.distributions.mass import Mass
from probwork.errors import ProbworkError

_SEARCHED = 200
_ON_TRUST = (
    "It could not be proved that every density, parameter and function here stays in its range. "
    "A search found no case against it."
)


def checked(risks: Iterable[tuple[Mass, ProbworkError]]) -> Iterator[str]:
    """Raise any fault that has a probability, and give a note for any that could not be settled."""
    distinct = {(tuple(mass.laws.items()), mass.region.key): (mass, error) for mass, error in risks}
    for mass, error in distinct.values():
        try:
            parts = Elimination().run(mass)
        except Unsolved:
            if any(_lies_in(mass, point) for point in _scattered(mass)):
                raise error from None
            yield _ON_TRUST
            continue
        if parts and not is_zero(neat(piecewise([(p.region, p.weight) for p in parts], mass.known))):
            raise error


def _scattered(mass: Mass) -> Iterator[dict[Expr, Expr]]:
    """Possible values of the results, the same on every run."""
    shares = random.Random(0)
    for _ in range(_SEARCHED):
        point: dict[Expr, Expr] = {}
        for x, law in mass.laws.items():
            low, high = law.given(point).ends
            if low.free_symbols or high.free_symbols:
                return
            at = _between(low, high, sympy.Rational(shares.randrange(1, 1009), 1009))
            point[x] = S(exact.floor(at + S.Half)) if x.is_integer else at
        yield point


def _between(low: Expr, high: Expr, share: Expr) -> Expr:
    """A place in an interval for each share between 0 and 1."""
    if not is_endless(low) and not is_endless(high):
        return low + (high - low) * share
    start = 1 - 1 / share if is_endless(low) else low
    return start + (share / (1 - share) if is_endless(high) else high)


def _lies_in(mass: Mass, point: dict[Expr, Expr]) -> bool:
    for formula, signs in mass.region.conditions():
        value = formula.xreplace(point)
        if value.free_symbols or not value.is_real or exact.sign(value) not in signs:
            return False
    return not mass.points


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
    if isinstance(law, Density):
        return not any(map(is_endless, law.ends))
    if not any(map(results_in, law.symbols)):
        return True
    return isinstance(law, Normal | Uniform | Binomial | Poisson | Summed) and all(
        parameter.is_polynomial(*results_in(parameter))
        for parameter in law.parameters
        if results_in(parameter)
    )
