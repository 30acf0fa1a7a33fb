"""Results that only ever appear in one sum are one result, where that sum has a named distribution."""

from collections import defaultdict
from dataclasses import dataclass, replace

import sympy
from sympy import S

from probwork import exact
from probwork.distributions.calculus.symbols import Expr, Result, result, results_in
from probwork.distributions.laws.continuous import Normal
from probwork.distributions.laws.discrete import Binomial, Convolution
from probwork.distributions.laws.law import Law
from probwork.distributions.mass import Mass


@dataclass(frozen=True)
class Merger:
    """That `total`, a sum of these multiples of results, follows `law`."""

    total: Result
    parts: tuple[tuple[Expr, Result, Law], ...]
    law: Law


def centred(mass: Mass) -> Mass | None:
    """A normal about a random mean, as that mean plus an independent normal about 0."""
    for x, law in mass.laws.items():
        if isinstance(law, Normal) and results_in(law.mu):
            noise = result(f"({x} - {exact.spell(law.mu)})", discrete=False)
            moved = _in_place_of(mass, x, noise, Normal(S.Zero, law.sigma)).given({x: law.mu + noise})
            return moved and centred(moved)
    return mass


def _in_place_of(mass: Mass, old: Result, new: Result, law: Law) -> Mass:
    """The mass with one more law, placed beside an old one so that parents still come first."""
    grown = mass.with_law(new, law)
    order = [each for x in mass.laws for each in ([x, new] if x == old else [x])]
    return replace(grown, laws={x: grown.laws[x] for x in order})


def merged(mass: Mass) -> tuple[Mass | None, Merger] | None:
    """The mass with one sum of results as a single result, if there is any such sum."""
    for group in _proportional_groups(mass):
        while len(group) > 1:
            if merger := _merger(mass, group):
                (by, first, _), *others = merger.parts
                values = {first: merger.total / by, **{x: S.Zero for _, x, _ in others}}
                return mass.with_law(merger.total, merger.law).given(values), merger
            group = group[1:]
    return None


def _merger(mass: Mass, group: list[tuple[Result, Expr]]) -> Merger | None:
    """The first result with all those that can join it."""
    first, unit = group[0]
    own = mass.laws[first]
    # A normal takes any multiple, so its sum keeps the coefficients that it was written with.
    unit = S.One if isinstance(own, Normal) else unit
    law, parts = own.times(group[0][1] / unit), [(group[0][1] / unit, first, own)]
    for x, by in group[1:]:
        multiple = mass.laws[x].times(by / unit)
        if law and multiple and (joined := law.plus(multiple) or _convolution(mass, law, multiple)):
            law = joined
            parts.append((by / unit, x, mass.laws[x]))
    if law is None or len(parts) == 1:
        return None
    total = sympy.Add(*(by * x for by, x, _ in parts))
    name = (
        exact.spell(total)
        if len(parts) < 7
        else f"{exact.spell(parts[0][0] * first)} + … + {exact.spell(parts[-1][0] * parts[-1][1])}"
    )
    return Merger(result(name, bool(first.is_integer)), tuple(parts), law)


def _convolution(mass: Mass, first: Law, second: Law) -> Law | None:
    """Two binomials with different chances, where only plain bounds on their sum are left to find."""
    if not (isinstance(first, Binomial) and isinstance(second, Binomial)) or len(mass.laws) > 2:
        return None
    is_plain = not results_in(mass.weight) and all(
        f.free_symbols <= mass.laws.keys() for f in mass.region.bounds
    )
    is_rational = all(number.is_Rational for number in (*first.parameters, *second.parameters))
    is_linear = all(term.is_Symbol for form in mass.region.bounds for term in sympy.Add.make_args(form))
    return Convolution(first, second) if is_plain and is_rational and is_linear else None


def _proportional_groups(mass: Mass) -> list[list[tuple[Result, Expr]]]:
    """Results that stand in just the same sums, with coefficients in proportion, each with its first."""
    uses: dict[Result, dict[Expr, Expr]] = defaultdict(dict)
    barred = set(mass.parents)
    waiting = mass.formulas
    while waiting:
        formula = waiting.pop()
        if isinstance(formula, Result):
            barred.add(formula)
        for part in formula.args:
            inside = results_in(part) if formula.is_Add else []
            if len(inside) == 1 and inside[0] not in (by := part / inside[0]).free_symbols:
                uses[inside[0]][formula] = uses[inside[0]].get(formula, 0) + by
            else:
                waiting.append(part)
    groups = defaultdict(list)
    for x in mass.laws:
        if x in uses and x not in barred:
            unit = next(iter(uses[x].values()))
            groups[tuple((total, by / unit) for total, by in uses[x].items())].append((x, unit))
    return list(groups.values())
