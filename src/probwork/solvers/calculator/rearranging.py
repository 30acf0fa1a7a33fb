"""An equation solved for one unknown in terms of the others."""

from collections import defaultdict

import sympy

from probwork import exact
from probwork.answers import Chain, Several, Worked
from probwork.base.errors import ProbworkError
from probwork.model.evaluate import bound_value
from probwork.solvers.calculator.peaks import any_of
from probwork.solvers.calculator.task import shown
from probwork.solvers.calculus.confirming import samples
from probwork.solvers.calculus.isolating import slices
from probwork.solvers.calculus.regions import EVERYWHERE, ZERO, Condition, Interval, Region
from probwork.solvers.calculus.symbols import Expr
from probwork.solvers.calculus.tidying import neat
from probwork.steps import rules


def rearranged(left: Expr, right: Expr, x: sympy.Symbol, known: Region) -> Worked | None:
    """None unless the same roots serve wherever there are any, but for special cases such as a = 0."""
    gap, (own, others) = left - right, known.split(x)
    equation = own.meet([Condition(gap, ZERO)])
    roots: defaultdict[frozenset[tuple[Expr, Interval]], set[Expr]] = defaultdict(set)
    for place, where in slices(equation, x, Interval(), others) if equation else ():
        if any(bounds.is_point for bounds in where.bounds.values()):
            continue
        if not place.is_point or not _fits(gap, x, place.low.value, others.meet(where.conditions())):
            return None
        roots[where.key].add(neat(place.low.value))
    answers = set().union(*roots.values())
    if not answers or any(each != answers for each in roots.values()):
        return None
    values = tuple(sorted(answers, key=lambda root: (not root.could_extract_minus_sign(), str(root))))
    lines = [
        Chain((shown(left), shown(right))),
        *_collected(gap, x),
        *(Chain((shown(x), shown(v))) for v in values),
    ]
    return Worked(
        Several(values) if len(values) > 1 else values[0],
        (rules.SOLVE.step(*lines, title=f"Solve for {x}"),),
        only_for=any_of([Region(dict(key)) for key in roots]),
    )


def _fits(gap: Expr, x: sympy.Symbol, root: Expr, known: Region | None) -> bool:
    """Whether the root makes the sides equal at some sample values of the other unknowns, and unequal at none."""
    points = samples(gap.free_symbols - {x}, known or EVERYWHERE)
    try:
        numbers = ({name: exact.tidy(value) for name, value in point.items()} for point in points)
        gaps = [bound_value(gap, {**point, x: bound_value(root, point)}) for point in numbers]
    except ProbworkError:
        return False
    return bool(gaps) and not any(exact.are_apart(each, 0) for each in gaps)


def _collected(gap: Expr, x: sympy.Symbol) -> list[Chain]:
    """The equation with x on its left only."""
    top = sympy.numer(sympy.together(gap)) if gap.is_rational_function(x) else gap
    rest, varying = sympy.collect(sympy.expand_mul(top), x).as_independent(x, as_Add=True)
    side = -1 if varying.could_extract_minus_sign() else 1
    return [] if side * varying == x else [Chain((shown(side * varying), shown(-side * rest)))]
