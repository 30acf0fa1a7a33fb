"""Between a condition on unknowns as a term, which the facts use, and as sympy's, which the solvers use."""

from __future__ import annotations

from probwork import exact
from probwork.exact.conditions import Proviso, being_whole, said_to_be_whole
from probwork.exact.lazy import sympy
from probwork.model.evaluate import evaluate
from probwork.model.formulas import term_of
from probwork.model.operations import COMPARISONS
from probwork.model.terms import Apply, Const, Term
from probwork.model.values import as_number

_JOINS = {"and": "And", "or": "Or", "not": "Not", "implies": "Implies"}
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


def as_term(proviso: Proviso) -> Term:
    return term_of(proviso, {})


def as_proviso(term: Term) -> Proviso | None:
    """The term as a condition on unknowns. None unless it only compares numbers and unknowns."""
    if term.measures or term.is_random:
        return None
    match term:
        case Const(bool() as truth):
            known: Proviso = sympy.true if truth else sympy.false
            return known
        case Apply(word, operands) if word in _JOINS:
            parts = list(map(as_proviso, operands))
            return None if None in parts else getattr(sympy, _JOINS[word])(*parts).to_nnf(simplify=False)
        case Apply("whole", (Const(number),)):
            return being_whole(exact.to_sympy(as_number(number)))
        case Apply(sign, (Const(left), Const(right))) if sign in COMPARISONS:
            if exact.is_number(left) and exact.is_number(right):
                gap = exact.to_sympy(as_number(evaluate(Apply("-", term.operands))))
                relation: Proviso = sympy.Rel(gap, 0, "==" if sign == "=" else sign, evaluate=False)
                return relation
    return None


def in_words(proviso: Proviso) -> str:
    if isinstance(proviso, sympy.And):
        parts = (f"({in_words(part)})" if part.func is sympy.Or else in_words(part) for part in proviso.args)
        return " and ".join(parts)
    if isinstance(proviso, sympy.Or):
        return " or ".join(map(in_words, proviso.args))
    if (number := said_to_be_whole(proviso)) is not None:
        return f"{exact.spell(number)} is a whole number"
    left, right = proviso.args
    if isinstance(proviso, sympy.Ne) and (root := solved_for_one(left - right)):
        ((left, right),) = root.items()
    return f"{exact.spell(left)} {_SIGNS.get(proviso.rel_op, proviso.rel_op)} {exact.spell(right)}"


def solved_for_one(formula: sympy.Expr) -> dict[sympy.Symbol, exact.Number]:
    """The value of one unknown that makes the formula 0, if the formula is linear in it with a plain slope."""
    for unknown in sorted(formula.free_symbols, key=str, reverse=True):
        line = formula.as_poly(unknown)
        if line is not None and line.degree() == 1 and not line.LC().free_symbols:
            return {unknown: exact.simplest(-line.TC() / line.LC())}
    return {}
