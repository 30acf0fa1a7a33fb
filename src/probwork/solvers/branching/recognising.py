"""Seeing that a loop is a branching process, or a walk with one wall."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.measures.solver import Solver
from probwork.model.evaluate import evaluate, settled
from probwork.model.kinds import NUMBER, bag_of
from probwork.model.model import Model
from probwork.model.operations import COMPARISONS
from probwork.model.program import Assign, Loop, needed_for, read_by, written_by
from probwork.model.rewrite import linear_form
from probwork.model.terms import Apply, Const, Repeat, Term, Trial, Variable, const
from probwork.model.values import Bag, Value, as_number

Solving = Callable[[Model], Solver]
# So few are listed by the other solvers, which answer any question about them.
_FEW_GENERATIONS = 4


@dataclass(frozen=True)
class Process:
    loop: Loop
    # The walker's place, or how many members are alive.
    variable: Variable
    # How many members it starts with, and a trial for how many one member leaves.
    ancestors: int
    children: Term
    # The variables that count every member who ever lives, each with what it adds to that count.
    totals: dict[Term, Number]
    # For a walk, the place at which it ends.
    wall: Number | None = None

    @property
    def generations(self) -> Variable | None:
        return self.loop.rounds if self.wall is None and self.loop.word != "times" else None


def process_in(model: Model, loop: Loop, solving: Solving) -> Process | None:
    known: dict[Term, Value] = {}
    for step in model.program[: model.program.index(loop)]:
        if isinstance(step, Assign) and isinstance(fixed := settled(step.term, known), Const):
            known[step.variable] = fixed.value
        else:
            known = {
                variable: value for variable, value in known.items() if variable not in written_by((step,))
            }
    starts = {each: start for each in written_by((loop,)) if exact.is_rational(start := known.get(each))}
    return _family(loop, starts) or _walk(model, loop, starts, solving) if starts else None


def _stops_at(loop: Loop, variable: Variable, value: Number) -> bool:
    return bool(evaluate(loop.control, {variable: value})) == (loop.word == "until")


def _level(loop: Loop) -> tuple[Variable, exact.Rational] | None:
    """The one variable that the loop's condition compares with a number, and that number."""
    test = loop.control
    test = test.operands[0] if isinstance(test, Apply) and test.operation == "not" else test
    match test:
        case Apply(sign, (Variable() as variable, Const(level)) | (Const(level), Variable() as variable)):
            if sign in COMPARISONS and loop.word != "times" and exact.is_rational(level):
                return variable, level
    return None


def _family(loop: Loop, starts: dict[Variable, exact.Rational]) -> Process | None:
    """The body is `alive = sum(trials(alive, children))`, with running totals of `alive` beside it."""
    steps = [step for step in loop.body if isinstance(step, Assign)]
    births = [(place, children) for place, step in enumerate(steps) if (children := _children(step))]
    if len(steps) < len(loop.body) or len(births) != 1:
        return None
    ((place, children),) = births
    alive = steps[place].variable
    if type(ancestors := starts.get(alive)) is not int or ancestors < 1 or not _ends_when_none(loop, alive):
        return None
    totals: dict[Term, Number] = {}
    for at, step in enumerate(steps):
        if at != place:
            if step.variable in (alive, *totals) or step.variable not in starts:
                return None
            if linear_form(step.term) != {step.variable: 1, alive: 1}:
                return None
            # A total that is kept after the births leaves the ancestors out.
            totals[step.variable] = starts[step.variable] - (ancestors if at > place else 0)
    return Process(loop, alive, ancestors, children, totals)


def _children(step: Assign) -> Term | None:
    match step.term:
        case Apply("sum", (Repeat(parents, each),)) if parents == step.variable and not each.variables:
            return each
    return None


def _ends_when_none(loop: Loop, alive: Variable) -> bool:
    if loop.word == "times":
        rounds = loop.control.value if isinstance(loop.control, Const) else None
        return type(rounds) is int and rounds > _FEW_GENERATIONS
    found = _level(loop)
    is_low = found is not None and found[0] == alive and found[1] <= 1
    return is_low and [_stops_at(loop, alive, size) for size in range(3)] == [True, False, False]


def _walk(
    model: Model, loop: Loop, starts: dict[Variable, exact.Rational], solving: Solving
) -> Process | None:
    if (found := _level(loop)) is None or not exact.is_rational(start := starts.get(found[0])):
        return None
    walker, level = found
    if (
        start == level
        or _stops_at(loop, walker, start)
        or not (steps := _steps(model, loop, walker, solving))
    ):
        return None
    away = 1 if start > level else -1
    unit = -min(step * away for step in steps)
    if unit <= 0 or max(step * away for step in steps) <= 0:
        return None  # It goes one way only, so it has few states or never ends.
    children = {exact.tidy(Fraction(step * away) / unit + 1): chance for step, chance in steps.items()}
    near = exact.floor(Fraction((start - level) * away) / unit)
    distance = next((n for n in (near, near + 1) if _stops_at(loop, walker, start - away * unit * n)), None)
    if distance is None or any(type(size) is not int for size in children):
        return None  # It can jump over its wall.
    trial = Trial("pick", (Const(Bag(dict(children.items())), kind=bag_of(NUMBER)),), kind=NUMBER)
    return Process(loop, walker, distance, trial, {loop.rounds: 0}, start - away * unit * distance)


def _steps(model: Model, loop: Loop, walker: Variable, solving: Solving) -> dict[exact.Rational, Number]:
    """The chance of each step, if those are the same in every round and from every place."""
    place = sympy.Dummy("place")
    if _reads_earlier_rounds(loop, walker):
        return {}
    once = replace(loop, word="times", control=const(1))
    program = (Assign(walker, const(place), loop.span), once)
    try:
        table = solving(replace(model.without_steps(), program=program)).joint((walker,))
    except ProbworkError:
        return {}
    moves = [
        (exact.tidy(as_number(to) - place), chance) for (to,), chance in table.items() if exact.is_number(to)
    ]
    steps = {
        step: chance
        for step, chance in moves
        if exact.is_rational(step) and place not in exact.unknowns_in(chance)
    }
    return steps if len(steps) == len(table) else {}


def _reads_earlier_rounds(loop: Loop, walker: Variable) -> bool:
    """Whether a round reads anything but the walker's place and what it has itself just found."""
    fresh = {walker}
    for step in loop.body:
        if not fresh.issuperset(read_by((step,))):
            return True
        fresh.update(written_by((step,)) if isinstance(step, Assign) else ())
    return False


def process_behind(model: Model, terms: tuple[Term, ...], solving: Solving) -> Process | None:
    """The process that these terms are about, if they rest on one loop and on nothing after it."""
    needed = needed_for(model.program, terms)
    if not needed or not isinstance(loop := needed[-1], Loop):
        return None
    is_alone = all(isinstance(step, Assign) and not step.term.has_trial for step in needed[:-1])
    return process_in(model, loop, solving) if is_alone else None
