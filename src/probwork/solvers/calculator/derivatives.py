"""Derivatives."""

from probwork import exact
from probwork.answers import Chain, Worked, maths
from probwork.model.evaluate import bound_value
from probwork.solvers.calculator.task import Task, shown
from probwork.solvers.calculus.tidying import neat
from probwork.steps import rules


def derivative(task: Task) -> Worked:
    order, place = task.arguments
    slope = neat(task.formula.diff(task.x, exact.whole(order, "The order of a derivative")))
    value = bound_value(slope, {task.x: exact.tidy(place)})
    step = rules.DIFFERENTIATE.step(Chain((maths.Text(task.call), shown(value))))
    return Worked(value, (step,), where=tuple(p.subs(task.x, place) for p in task.where))
