"""The best x for a formula that holds other unknowns too, such as a likelihood for k successes in n trials."""

from collections.abc import Iterator, Sequence

import sympy

from probwork import exact
from probwork.answers import Chain, Note, Worked
from probwork.answers.maths import Text
from probwork.base.errors import NeedsValue, listing
from probwork.exact.conditions import Proviso, pieces
from probwork.solvers.calculator.contenders import factored
from probwork.solvers.calculator.task import Task, shown
from probwork.solvers.calculus.integrals import pole
from probwork.solvers.calculus.isolating import slices
from probwork.solvers.calculus.regions import (
    EVERYWHERE,
    POSITIVE,
    ZERO,
    Condition,
    Interval,
    Region,
    strictly_between,
)
from probwork.solvers.calculus.symbols import Expr
from probwork.solvers.calculus.tidying import neat
from probwork.steps import rules

_BROKEN = (
    sympy.Piecewise,
    sympy.Abs,
    sympy.floor,
    sympy.Min,
    sympy.Max,
    sympy.tan,
    sympy.Sum,
    sympy.Integral,
)


def peak_in_general(task: Task, conditions: Sequence[Proviso], side: int, is_place: bool) -> Worked:
    """It is found only if it is a turning point, with the formula moving towards it all the way from each end."""
    x, known = task.x, task.known
    varying = [(piece, when) for piece, when in pieces(task.formula) if piece.has(x)]
    if len(varying) != 1 or varying[0][1].has(x):
        raise _needs_values(task)
    ((formula, when),) = varying
    low, high = (end.value for end in known.bounds.get(x, Interval()))
    inside = known.meet(strictly_between(low, high).conditions(x))
    is_plain = all(each.free_symbols == {x} and _is_bound(each, x) for each in conditions)
    is_smooth = not any(part.has(x) for part in formula.atoms(*_BROKEN))
    if not (inside and is_plain and is_smooth) or pole(formula, x, low, high, known):
        raise _needs_values(task)
    guide, lines = _slope(formula, x, inside)
    if pole(guide, x, low, high, known):
        raise _needs_values(task)
    peaks = list(_peaks(side * guide, x, low, high, inside))
    if len(places := {neat(place) for place, _ in peaks}) != 1:
        raise _needs_values(task)
    (place,) = places
    height = neat(formula.xreplace({x: place}))
    before, after = ("rises", "falls")[::side]
    step = rules.TURNING_POINTS.step(
        Note(f"Let f({x}) be {task.argument}."),
        *lines,
        Note(
            f"This is 0 only at {x} = {exact.spell(place)}. By its sign, f {before} until then, and {after} after."
        ),
        *([] if is_place else [Chain((Text(f"f({exact.spell(place)})"), shown(height)))]),
    )
    return Worked(
        place if is_place else height,
        (step,),
        only_for=(*([] if when == sympy.true else [when]), *any_of([where for _, where in peaks])),
    )


def any_of(regions: Sequence[Region]) -> tuple[Proviso, ...]:
    """That the unknowns lie in one of the regions, as the conditions of a `Worked`."""
    ways = [{each.relation for each in region.conditions()} for region in regions]
    shared = set.intersection(*ways)
    match [list(way - shared) for way in ways]:
        case [[]]:
            return tuple(sympy.ordered(shared))
        case [[first], [second]] if first.args == second.args and {first.rel_op, second.rel_op} == {"<", ">"}:
            return (sympy.Ne(*first.args), *sympy.ordered(shared))
    return (sympy.Or(*(sympy.And(*way) for way in ways)),)


def _is_bound(condition: Proviso, x: Expr) -> bool:
    return condition.func in (sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge) and not (
        condition.lhs - condition.rhs
    ).diff(x).has(x)


def _slope(formula: Expr, x: Expr, inside: Region) -> tuple[Expr, list[Chain]]:
    """A formula with the sign of the derivative. For a product of powers, a book takes logarithms first."""
    scale, core = formula.as_independent(x, as_Add=False)
    is_product = core.has(sympy.exp) or any(power.exp.free_symbols for power in core.atoms(sympy.Pow))
    # A binomial coefficient is never negative, whatever else is known.
    size = scale.replace(sympy.binomial, lambda *_: sympy.S.One)
    if is_product and not core.is_Add and inside.signs(core) == POSITIVE and inside.sign(size) == 1:
        terms = sympy.Add(*(_log_slope(factor, x) for factor in sympy.Mul.make_args(core)))
        guide = factored(terms)
        return guide, [Chain((Text(f"(ln f)′({x})"), shown(terms), shown(guide)))]
    guide = factored(formula.diff(x))
    return guide, [Chain((Text(f"f′({x})"), shown(guide)))]


def _log_slope(factor: Expr, x: Expr) -> Expr:
    base, exponent = factor.as_base_exp()
    slope: Expr = (exponent * sympy.log(base)).diff(x)
    return slope


def _peaks(slope: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> Iterator[tuple[Expr, Region]]:
    """Each zero before which the slope is always positive and after which it is always negative, and when."""
    level = EVERYWHERE.meet([Condition(slope, ZERO)], known)
    for place, where in slices(level, x, strictly_between(low, high), known) if level else ():
        given, at = known.meet(where.conditions()), place.low.value
        if (
            given
            and place.is_point
            and _keeps_sign(slope, x, low, at, given)
            and _keeps_sign(-slope, x, at, high, given)
        ):
            yield at, where


def _keeps_sign(slope: Expr, x: Expr, low: Expr, high: Expr, known: Region) -> bool:
    against = EVERYWHERE.meet([Condition(-slope, POSITIVE)], known)
    return against is None or not any(
        known.meet(where.conditions()) for _, where in slices(against, x, strictly_between(low, high), known)
    )


def _needs_values(task: Task) -> NeedsValue:
    others = listing(sorted(map(str, task.formula.free_symbols - {task.x}))) or "the other unknowns"
    return NeedsValue(
        f"No one formula was found for `{task.call}`.",
        mend=f"State bounds for {task.x} and for {others}, or give values.",
    )
