"""The facts, as a region in which the unknowns lie."""

from dataclasses import replace

import sympy

from probwork.model.model import Model
from probwork.model.terms import Apply, Const, conjuncts
from probwork.solvers.calculus.regions import EVERYWHERE, SIGNS, Condition, Region
from probwork.solvers.calculus.symbols import as_expr


def known_signs(model: Model) -> Region:
    """What the facts say of the unknowns by plain inequalities."""
    known = EVERYWHERE
    for fact in (part for stated in model.facts for part in conjuncts(stated.term)):
        if isinstance(fact, Apply) and fact.operation in SIGNS and fact.unknowns:
            numbers = [as_expr(side.value) for side in fact.operands if isinstance(side, Const)]
            if len(numbers) == 2 and all(isinstance(n, sympy.Expr) and not n.is_infinite for n in numbers):
                known = known.meet([Condition(numbers[0] - numbers[1], SIGNS[fact.operation])]) or known
        elif isinstance(fact, Apply) and fact.operation == "whole" and isinstance(fact.parts[0], Const):
            known = replace(known, wholes=known.wholes | {as_expr(fact.parts[0].value)})
    return known
