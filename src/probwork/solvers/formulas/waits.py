"""Loops that count up to a goal one at a time, as a coupon collector does. Each stage is a geometric wait."""

from dataclasses import dataclass

import sympy

from probwork.model.describe import describe
from probwork.model.program import Assign, Branch, Loop, Program
from probwork.model.rewrite import put
from probwork.model.terms import Apply, Const, If, Term, Variable
from probwork.solvers.calculus.symbols import Expr, Index
from probwork.solvers.formulas.indices import NoFormula
from probwork.solvers.formulas.items import Items
from probwork.solvers.formulas.lists import formula_of, number


@dataclass(frozen=True)
class Climb:
    """A loop whose one counter goes from `start` to `goal`."""

    loop: Loop
    counter: Variable
    start: Expr
    goal: Expr

    @classmethod
    def of(cls, program: Program) -> "Climb | None":
        match program:
            case (*before, Loop(word, control) as loop) if all(isinstance(step, Assign) for step in before):
                starts = {step.variable: step.term for step in before if isinstance(step, Assign)}
            case _:
                return None
        if word == "while" and isinstance(control, Apply) and control.operation == "not":
            word, control = "until", control.operands[0]
        match word, control:
            case ("until", Apply("=" | ">=", (Variable() as counter, goal))) | (
                "while",
                Apply("<", (Variable() as counter, goal)),
            ) if list(starts) == [counter] and isinstance(goal, Const):
                return cls(loop, counter, formula_of(starts[counter]), formula_of(goal))
        return None

    def chance_of_rising(self, items: Items, level: Expr) -> Expr:
        """The chance that one round at this level adds 1. It must otherwise add nothing."""
        after = _carried_out(items, self.loop.body, {self.counter: number(level)})[self.counter]
        rises, stays = (items.mean(Apply("=", (after, number(level + by)))) for by in (1, 0))
        if sympy.cancel(rises + stays) != 1:
            raise NoFormula
        top, bottom = sympy.fraction(rises := sympy.factor(rises))
        if not rises.atoms(Index):
            items.indices.provisos.need(rises > 0)
        else:
            items.indices.require(sympy.expand(top) - 1)
            items.indices.require(sympy.expand(bottom - top))
        return rises

    @property
    def name(self) -> str:
        return describe(self.counter)


def _carried_out(items: Items, block: Program, values: dict[Term, Term]) -> dict[Term, Term]:
    """The value of each variable after the block, in terms of its trials."""
    for step in block:
        if isinstance(step, Loop) or not set(
            (term := step.term if isinstance(step, Assign) else step.condition).variables
        ) <= set(values):
            raise NoFormula
        value = items.lists.opened(put(term, values))
        if isinstance(step, Branch):
            then, otherwise = (_carried_out(items, arm, values) for arm in (step.then, step.otherwise))
            values = {x: If(value, then[x], otherwise[x], kind=x.kind) for x in then if x in otherwise}
        else:
            values = {**values, step.variable: value}
    return values
