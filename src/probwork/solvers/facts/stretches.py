"""The working for a whole stretch of values of an unknown: where it ends, and what happens on each side."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy

from probwork import exact
from probwork.answers import Answer, Grid, Note, Status, Step
from probwork.answers.maths import Math, Num
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.model.describe import describe
from probwork.model.evaluate import bound, bound_value
from probwork.model.model import Fact
from probwork.model.operations import COMPARISONS
from probwork.model.terms import TRUE, Apply, Const, Term, both, conjuncts, const
from probwork.model.values import in_order
from probwork.solvers.facts.derivation.naming import formula_of
from probwork.solvers.facts.derivation.trials import cell
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solution_sets import Stretch, value_inside
from probwork.solvers.facts.solver import decide
from probwork.solvers.facts.unknowns import is_possible, stretch_as_term, stretches_of
from probwork.solvers.facts.working import behind_facts, steps_to
from probwork.steps import rules


def stretch_steps(setting: Setting, x: sympy.Symbol) -> tuple[Step, ...]:
    """There are none unless one fact is to be solved, and the rest only bound the unknown."""
    solved = [(fact, part) for fact in setting.facts for part in conjuncts(fact.term) if _needs_solving(part)]
    if len(solved) != 1 or len(stretches := stretches_of(setting, x) or ()) != 1:
        return ()
    (fact, comparison), stretch = solved[0], stretches[0]
    assert isinstance(comparison, Apply)
    steps = _boundary(setting, fact, comparison, x) or behind_facts(setting, stretch_as_term(stretch, x))
    sides = [side for side in comparison.operands if side.unknowns]
    bounds = both(*(part for each in setting.facts for part in conjuncts(each.term) if part != comparison))
    rows: list[tuple[str | Math, ...]] = []
    for point in _points(stretch):
        with suppress(ProbworkError):  # A side has no value here.
            if bound(bounds, {x: point}) == TRUE:
                values = (cell(bound_value(formula_of(side)().value, {x: point})) for side in sides)
                rows.append((cell(point), *values, "yes" if bound(comparison, {x: point}) == TRUE else "no"))
    table = Grid((Num(x), *map(describe, sides), f"{describe(comparison)}?"), tuple(rows))
    allowed = "" if bounds == TRUE else " that the facts allow"
    note = Note(f"It changes between true and false at no other value of {x}{allowed}.")
    return (*steps, rules.TRY_VALUES.step(table, note))


def _needs_solving(part: Term) -> bool:
    """Whether it compares a formula in an unknown, and not just the unknown itself."""
    if not (isinstance(part, Apply) and part.operation in COMPARISONS and part.span):
        return False
    formulas = [side.value for side in part.operands if isinstance(side, Const) and side.unknowns]
    return any(isinstance(formula, sympy.Expr) and not formula.is_Symbol for formula in formulas)


def _boundary(setting: Setting, fact: Fact, comparison: Apply, x: sympy.Symbol) -> tuple[Step, ...]:
    """An inequality is first solved as an equation."""
    parts = (
        replace(comparison, operation="=") if part == comparison else part for part in conjuncts(fact.term)
    )
    equation = replace(fact, term=both(*parts))
    setting = setting.with_facts(equation if each is fact else each for each in setting.facts)
    found: Answer | None = None
    with suppress(ProbworkError):
        found = decide(setting, const(x)) if comparison.operation != "=" and is_possible(setting) else None
    if found is None or found.status not in (Status.EXACT, Status.SEVERAL):
        return ()
    title = "Find where the two sides are equal"
    return tuple(
        replace(s, title=title) if s.rule == rules.SOLVE.name else s
        for s in steps_to(setting, const(x), found)
    )


def _points(stretch: Stretch) -> list[Number]:
    def each() -> Iterator[Number]:
        ends = stretch.extent
        if ends.low.value != -sympy.oo:
            yield from (-exact.floor(-ends.low.value) - 1, ends.low.value)
        if ends.high.value != sympy.oo:
            yield from (ends.high.value, exact.floor(ends.high.value) + 1)
        if not stretch.is_whole:
            yield value_inside(stretch)

    return in_order(dict.fromkeys(each()))
