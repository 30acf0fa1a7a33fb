"""A fact whose formula comes in pieces, narrowed to the piece that holds a solution."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from probwork import exact
from probwork.base.source import NOWHERE
from probwork.exact.conditions import Proviso, pieces
from probwork.exact.lazy import sympy
from probwork.model.describe import describe
from probwork.model.evaluate import bound, bound_value
from probwork.model.model import Fact
from probwork.model.provisos import as_proviso, as_term
from probwork.model.terms import TRUE, Apply, Const, Term, both, conjuncts
from probwork.model.values import as_number
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solution_sets import solution_set
from probwork.solvers.facts.unknowns import Values, stretch_as_term

_SIGNS = {">": "<", "<": "<", ">=": "≤", "<=": "≤"}


def unknowns_in_pieces(setting: Setting) -> set[sympy.Symbol]:
    parts = (part for fact in setting.facts if fact.term.unknowns for part in fact.term.walk())
    return {unknown for part in parts if _has_pieces(part) for unknown in part.unknowns}


def _has_pieces(term: Term) -> bool:
    value = term.value if isinstance(term, Const) else None
    return exact.is_formula(value) and value.has(sympy.Piecewise, sympy.floor)


def narrowed(setting: Setting, point: Values) -> tuple[Setting, Term]:
    """The facts as they read near a point, and the condition under which they read so."""
    conditions: list[Proviso] = []

    def plain(term: Term) -> Term:
        if not (isinstance(term, Const) and _has_pieces(term) and term.unknowns <= point.keys()):
            return term.with_parts(plain)
        formula = exact.to_sympy(as_number(term.value))
        piece, when = next(each for each in pieces(formula) if bound(as_term(each[1]), point) == TRUE)
        levels = {step: exact.to_sympy(bound_value(step, point)) for step in piece.atoms(sympy.floor)}
        conditions.extend((when, *_on_levels(levels)))
        return replace(term, value=exact.simplest(piece.xreplace(levels)))

    facts = [replace(fact, term=plain(fact.term)) for fact in setting.facts]
    # A fact brings with it the conditions under which its measure has a value.
    brought = (part for fact in setting.facts if fact.measured for part in conjuncts(fact.term)[1:])
    conditions += [
        p
        for part in brought
        if not any(map(_has_pieces, part.walk())) and (p := as_proviso(part)) is not None
    ]
    where = _simplified(sympy.And(*conditions), point)
    return setting.with_facts((Fact(where, NOWHERE), *facts)), where


def bounds_in_words(bounds: Term) -> str:
    """`0 < k ≤ 10`, for `k > 0 and k <= 10`."""
    match conjuncts(bounds):
        case (Apply(">" | ">=" as above, (x, low)), Apply("<" | "<=" as below, (same, high))) if x == same:
            return f"{describe(low)} {_SIGNS[above]} {describe(x)} {_SIGNS[below]} {describe(high)}"
    return describe(bounds)


def _on_levels(levels: dict[sympy.Expr, sympy.Expr]) -> Iterator[Proviso]:
    for step, level in levels.items():
        yield from (step.args[0] >= level, step.args[0] < level + 1)


def _simplified(condition: Proviso, point: Values) -> Term:
    """With one unknown, the stretch round the point in which the condition holds."""
    if len(condition.free_symbols) != 1:
        return as_term(condition)
    (x,) = condition.free_symbols
    stretches = (stretch_as_term(stretch, x) for stretch in solution_set(condition, x))
    return next((stretch for stretch in stretches if bound(stretch, point) == TRUE), both())
