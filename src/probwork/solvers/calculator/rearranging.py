"""An equation solved for one unknown in terms of the others."""

from collections import defaultdict
from collections.abc import Iterator

import sympy

from probwork import exact
from probwork.answers import Chain, Several, Worked
from probwork.base.errors import ProbworkError, Unsolved
from probwork.exact.conditions import pieces
from probwork.model.evaluate import bound_value
from probwork.solvers.calculator.forms import sample_values
from probwork.solvers.calculator.peaks import any_of
from probwork.solvers.calculator.task import shown
from probwork.solvers.calculus.isolating import slices
from probwork.solvers.calculus.regions import EVERYWHERE, SIGNS, ZERO, Condition, Interval, Region
from probwork.solvers.calculus.symbols import Expr
from probwork.solvers.calculus.tidying import neat
from probwork.steps import rules


def rearranged(left: Expr, right: Expr, x: sympy.Symbol, known: Region) -> Worked | None:
    """None unless the same roots serve wherever there are any, but for special cases such as a = 0."""
    gap, (own, others) = left - right, known.split(x)
    roots: defaultdict[frozenset[tuple[Expr, Interval]], set[Expr]] = defaultdict(set)
    for place, region in _zeros(gap, x, own, others):
        if (where := _pruned(region)) is None or any(bounds.is_point for bounds in region.bounds.values()):
            continue
        if not place.is_point or not _fits(gap, x, place.low.value, others.meet(where.conditions())):
            return None
        roots[where.key].add(neat(sympy.together(place.low.value)))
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


def _pruned(region: Region) -> Region | None:
    """Without what the signs of its letters say already. None if they rule it out, as a > 0 > b does a/b > 0."""
    letters = Region({form: bounds for form, bounds in region.bounds.items() if form.is_Symbol})
    others = [(each, letters.signs(each.formula)) for each in region.conditions()]
    if any(signs.isdisjoint(each.signs) for each, signs in others):
        return None
    return letters.meet(each for each, signs in others if not signs <= each.signs)


def _zeros(gap: Expr, x: sympy.Symbol, bounds: Region, known: Region) -> Iterator[tuple[Interval, Region]]:
    """Where the gap is 0, piece by piece, each time with what that needs of the other unknowns."""
    for piece, when in pieces(gap):
        for way in sympy.Or.make_args(sympy.to_dnf(when)):
            tests = [test for test in sympy.And.make_args(way) if test != sympy.true]
            if not all(test.is_Relational and test.rel_op in SIGNS for test in tests):
                raise Unsolved(f"This cannot be solved for {x}, since its formula comes in pieces.")
            conditions = (Condition(test.lhs - test.rhs, SIGNS[test.rel_op]) for test in tests)
            if region := bounds.meet([*conditions, Condition(piece, ZERO)], known):
                yield from slices(region, x, Interval(), known)


def _fits(gap: Expr, x: sympy.Symbol, root: Expr, known: Region | None) -> bool:
    """Whether the root makes the sides equal at some sample values of the other unknowns, and unequal at none."""
    points = sample_values(gap.free_symbols - {x}, known or EVERYWHERE)
    try:
        gaps = [bound_value(gap, {**point, x: bound_value(root, point)}) for point in points]
    except ProbworkError:
        return False
    return bool(gaps) and not any(exact.are_apart(each, 0) for each in gaps)


def _collected(gap: Expr, x: sympy.Symbol) -> list[Chain]:
    """The equation with x on its left only."""
    if gap.has(sympy.Piecewise):
        return []
    top = sympy.numer(sympy.together(gap)) if gap.is_rational_function(x) else gap
    rest, varying = sympy.collect(sympy.expand_mul(top), x).as_independent(x, as_Add=True)
    side = -1 if varying.could_extract_minus_sign() else 1
    return [] if side * varying == x else [Chain((shown(side * varying), shown(-side * rest)))]
