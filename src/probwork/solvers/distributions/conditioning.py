"""Conditions of probability 0, which mean something only once it is said whose density they use.

`A = B` uses the density of A − B at 0. `X = Y` and `X/Y = 1` are one event, yet they give different answers.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from probwork.base.errors import ProbworkError, listing
from probwork.model.describe import describe
from probwork.model.terms import Apply, Const, Term
from probwork.solvers.calculus.symbols import Result, results_in
from probwork.solvers.distributions.reading.as_symbols import is_symbolic
from probwork.solvers.distributions.reading.cases import Case


def refuse_jump(event: Term, cases: Iterable[Case]) -> None:
    """The answer would turn on `<` against `<=`, which changes no probability."""
    if any(case.is_at_jump for case in cases):
        raise ProbworkError(
            "This condition has probability 0, and its formula jumps at just that value, so it has no one meaning.",
            event.span,
            "Use an interval, or a value to one side.",
        )


def density_notes(event: Term, cases: Sequence[Case]) -> list[str]:
    """Whose density the cases use, where another choice is open. It raises if they do not agree on one."""
    typed: dict[object, Apply] = {
        part.span: part for part in event.walk() if isinstance(part, Apply) and part.span
    }
    equations = {_sides(each): each for case in cases for each in case.equations}
    names = {sides: _quantity(typed.get(each.span, each)) for sides, each in equations.items()}
    shared = set.intersection(*({_sides(each) for each in case.equations} for case in cases))
    for first, second in combinations((sides for sides in equations if sides not in shared), 2):
        if _are_alternatives(first, second, cases) and not _are_separate_variables(first, second):
            raise ProbworkError(
                f"This condition has probability 0, and joins a value of `{names[first]}` with one of "
                f"`{names[second]}`. Their densities are on different scales, so it has no one meaning.",
                event.span,
                "Give the values of one variable, as in `X = 1 or X = 2`, or use intervals.",
            )
    if all(map(_is_variable, equations)) or (len(cases) == 1 and _has_one_root(cases[0])):
        return []
    used = listing([f"`{name}`" for name in dict.fromkeys(names.values())])
    return [
        f"The condition has probability 0, so this uses the density of {used}. "
        "The same event, written with another variable, may give another answer."
    ]


def _sides(equation: Apply) -> frozenset[Term]:
    return frozenset(filter(is_symbolic, equation.operands))


def _quantity(equation: Apply) -> str:
    """What an equation holds fixed."""
    sides = [side for side in equation.operands if side.is_random or is_symbolic(side)]
    if len(sides) == 1 or equation.operation != "=":
        return describe(sides[0] if sides else equation)
    return describe(Apply("-", tuple(sides)))


def _are_alternatives(first: frozenset[Term], second: frozenset[Term], cases: Sequence[Case]) -> bool:
    """Whether each is held fixed in some case where the other is not."""
    held = [{_sides(each) for each in case.equations} & {first, second} for case in cases]
    return {first} in held and {second} in held


def _is_variable(sides: frozenset[Term]) -> bool:
    """Whether it is one result, or a choice between some, and no formula in them."""
    return len(sides) == 1 and not any(map(_is_formula, sides))


def _is_formula(side: Term) -> bool:
    if isinstance(side, Const):
        items = side.value if isinstance(side.value, tuple) else (side.value,)
        return not all(isinstance(item, Result) for item in items)
    return isinstance(side, Apply) and side.operation not in ("list", "index")


def _are_separate_variables(first: frozenset[Term], second: frozenset[Term]) -> bool:
    if not (_is_variable(first) and _is_variable(second)):
        return False
    (one,), (other,) = first, second
    return not any(map(results_in, one.unknowns & other.unknowns))


def _has_one_root(case: Case) -> bool:
    """Whether each equation is a line in one result, so that its slope cancels from every answer."""
    gaps = (point.gap for point in case.mass.points)
    return all(len(xs := results_in(gap)) == 1 and not results_in(gap.diff(xs[0])) for gap in gaps)
