"""A sum or an integral that has been found part by part, put together again."""

from typing import NamedTuple

from sympy import oo

from probwork import exact
from probwork.answers import Chain, Step, Worked, maths
from probwork.answers.maths import Math
from probwork.base.errors import Undefined
from probwork.solvers.calculator.task import shown
from probwork.solvers.calculus.regions import Region
from probwork.solvers.calculus.symbols import Expr
from probwork.solvers.calculus.tidying import neat, piecewise
from probwork.steps import rules


class Portion(NamedTuple):
    written: Math
    # Where the unknowns lie when this part counts.
    where: Region
    value: Expr
    steps: list[Step]


def put_together(whole: Math, portions: list[Portion], known: Region) -> Worked:
    if {oo, -oo} <= {portion.value for portion in portions}:
        raise Undefined("Its positive and negative parts are both infinite.")
    value = neat(piecewise([(portion.where, portion.value) for portion in portions], known))
    steps = [step for portion in portions for step in portion.steps]
    if any(portion.where.bounds for portion in portions):
        steps.append(rules.TOTAL.step(Chain((whole, shown(value)))))
    elif len(portions) > 1:
        split = Chain((whole, maths.plus(*(portion.written for portion in portions))))
        total = Chain((whole, maths.plus(*(shown(portion.value) for portion in portions)), shown(value)))
        steps = [rules.SPLIT.step(split), *steps, rules.TOTAL.step(total)]
    return Worked(exact.tidy(value), tuple(steps))
