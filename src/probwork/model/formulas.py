"""A solver's formula as a term again, with random terms in place of some of its letters."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from probwork import exact
from probwork.base.errors import Unsolved
from probwork.exact.conditions import said_to_be_whole
from probwork.exact.lazy import sympy
from probwork.model.kinds import NUMBER
from probwork.model.terms import Apply, If, Term, both, const, either, negation


def term_of(formula: sympy.Basic, terms: Mapping[sympy.Expr, Term]) -> Term:
    """The formula may be a number or a condition."""

    def each(*parts: sympy.Expr) -> tuple[Term, ...]:
        return tuple(term_of(part, terms) for part in parts)

    if isinstance(formula, sympy.Expr) and formula in terms:
        return terms[formula]
    if isinstance(formula, sympy.Expr) and formula.free_symbols.isdisjoint(terms):
        return const(exact.tidy(formula))
    if isinstance(formula, sympy.Piecewise):
        (value, condition), *others = formula.args
        return (
            If(*each(condition, value, sympy.Piecewise(*others)), kind=NUMBER) if others else each(value)[0]
        )
    if isinstance(formula, sympy.erf):
        below = Apply("Φ", each(formula.args[0] * sympy.sqrt(2)), kind=NUMBER)
        return Apply("-", (Apply("*", (const(2), below), kind=NUMBER), const(1)), kind=NUMBER)
    if type(formula) in _operations():
        return Apply(_operations()[type(formula)], each(*formula.args), kind=NUMBER)
    if isinstance(formula, sympy.And | sympy.Or):
        return (both if isinstance(formula, sympy.And) else either)(*each(*formula.args))
    if isinstance(formula, sympy.Ne | sympy.Not):
        return negation(*each(~formula))
    if formula in (sympy.true, sympy.false):
        return const(bool(formula))
    if not formula.is_Relational:
        raise Unsolved(f"`{formula}` has no form that can be measured in its turn.")
    if (number := said_to_be_whole(formula)) is not None:
        (own,) = each(exact.to_sympy(number))
        return (
            Apply("=", (Apply("floor", (own,), kind=NUMBER), own))
            if own.is_random
            else Apply("whole", (own,))
        )
    return Apply(formula.rel_op.replace("==", "="), each(*formula.args))


@cache
def _operations() -> dict[type, str]:
    same = ("exp", "log", "floor", "factorial", "sin", "cos", "tan", "asin", "acos", "atan")
    others = {sympy.Add: "+", sympy.Mul: "*", sympy.Pow: "^", sympy.Abs: "abs", sympy.ceiling: "ceil"}
    return {getattr(sympy, name): name for name in same} | others | {sympy.binomial: "C"}
