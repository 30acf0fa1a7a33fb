"""The best value of an unknown within what the model allows, and the height of a formula there."""

from collections.abc import Sequence
from functools import partial

import sympy

from probwork import exact
from probwork.answers import Between, Grid, Note, Several, Step, Worked
from probwork.answers.maths import Approximate, Math
from probwork.base.errors import ProbworkError, Unsolved
from probwork.exact import Number
from probwork.exact.conditions import Proviso, being_whole
from probwork.model.describe import describe
from probwork.model.provisos import as_proviso
from probwork.model.terms import Apply, Const, Term, conjuncts, unknowns_in
from probwork.model.values import as_list, as_number, in_order
from probwork.solvers.calculator.contenders import Contender, Search
from probwork.solvers.calculator.peaks import peak_in_general
from probwork.solvers.calculator.task import Task, shown
from probwork.solvers.facts.solution_sets import Stretch, joined
from probwork.steps import rules
from probwork.steps.numbers import spelt

_MOST_ROWS = 8
_BEST = {1: "greatest", -1: "least"}


def _optimum(task: Task, side: int, is_place: bool) -> Worked:
    conditions = _conditions(task)
    if sympy.Tuple(task.formula, *conditions).free_symbols - {task.x}:
        return peak_in_general(task, conditions, side, is_place)
    search = Search(task.x, side)
    contenders = _without_repeats(list(search.contenders(task.formula, sympy.And(*conditions))))
    if not contenders:
        raise ProbworkError(f"`{task.argument}` has a value at no {task.x} that the model allows.")
    height = in_order(each.height for each in contenders)[-1 if side > 0 else 0]
    best = [each for each in contenders if exact.compare(each.height, height) == 0]
    if height in (sympy.oo, -sympy.oo) or not any(each.is_reached for each in best):
        raise _never_reached(task, best[0], side)
    places = joined(each.place for each in best if each.is_reached)
    steps = _steps(task, search, contenders, best)
    return Worked(_as_value(task, places) if is_place else height, steps)


argmax, argmin = (partial(_optimum, side=side, is_place=True) for side in (1, -1))
maximum, minimum = (partial(_optimum, side=side, is_place=False) for side in (1, -1))


def _conditions(task: Task) -> list[Proviso]:
    """What the facts and the formula need of x."""
    facts = (part for fact in task.model.facts for part in conjuncts(fact.term) if task.x in part.unknowns)
    return [*(_as_condition(fact, task) for fact in facts if not fact.measures), *task.where]


def _as_condition(fact: Term, task: Task) -> Proviso:
    match fact:
        case Apply("in", (Const(x), Const(members))) if x == task.x and not unknowns_in(members):
            values = in_order(set(map(as_number, as_list(members))))
            if all(type(value) is int for value in values) and values[-1] - values[0] + 1 == len(values):
                listed: Proviso = sympy.And(being_whole(task.x), task.x >= values[0], task.x <= values[-1])
            else:
                listed = sympy.Or(*(sympy.Eq(task.x, exact.to_sympy(value)) for value in values))
            return listed
    if (condition := as_proviso(fact)) is None:
        raise Unsolved(
            f"`{task.call}` cannot make use of `{describe(fact)}`.",
            mend=f"State bounds for {task.x} in its place.",
        )
    return condition


def _without_repeats(contenders: list[Contender]) -> list[Contender]:
    """From left to right. A height that is reached need not be approached too."""
    kept: dict[Stretch, list[Contender]] = {}
    for each in sorted(contenders, key=lambda each: not each.is_reached):
        there = kept.setdefault(each.place, [])
        if all(exact.are_apart(each.height, other.height) for other in there):
            there.append(each)
    order = in_order({place.low.value for place in kept})
    places = sorted(kept, key=lambda place: (order.index(place.low.value), not place.is_point))
    return [each for place in places for each in kept[place]]


def _never_reached(task: Task, best: Contender, side: int) -> ProbworkError:
    x, height, place = task.x, spelt(best.height), spelt(best.place.low.value)
    if best.is_reached:
        why = f"it is {height} for some {x}"
    else:
        why = f"it tends to {height} as {x} tends to {place}, and never gets there"
    return ProbworkError(
        f"`{task.argument}` has no {_BEST[side]} value: {why}.",
        mend=f"State bounds that {x} may reach, as in `0 <= {x} <= 1`.",
    )


def _as_value(task: Task, places: Sequence[Stretch]) -> Number | Several:
    if all(place.is_point for place in places):
        values = tuple(exact.simplest(place.low.value) for place in places)
        return Several(values) if len(values) > 1 else values[0]
    if len(places) > 1 or places[0].is_whole is not None:
        raise ProbworkError(
            f"`{task.argument}` is at its best at many separate values of {task.x}.",
            mend=f"State bounds for {task.x}, to take one part at a time.",
        )
    low, high, _ = places[0]
    return Between((low.value, high.value), low.is_open, high.is_open)


def _steps(
    task: Task, search: Search, contenders: list[Contender], best: list[Contender]
) -> tuple[Step, ...]:
    x = task.x
    if len(contenders) > _MOST_ROWS:
        ranks = [contenders.index(each) for each in best]
        contenders = [
            each for at, each in enumerate(contenders) if any(abs(at - rank) <= 1 for rank in ranks)
        ]
    rows = tuple(
        (
            _place(each),
            _cell(each.height),
            ", ".join(filter(None, (each.reason, _BEST[search.side] if each in best else ""))),
        )
        for each in contenders
    )
    rule = rules.NEIGHBOURS if search.is_whole else rules.TURNING_POINTS
    return (
        rule.step(Note(f"Let f({x}) be {task.argument}."), *dict.fromkeys(search.lines)),
        rules.COMPARE_HEIGHTS.step(Grid((shown(x), f"f({x})", ""), rows)),
    )


def _place(contender: Contender) -> str | Math:
    low, high, _ = contender.place
    if not contender.place.is_point:
        return f"{spelt(low.value)} to {spelt(high.value)}"
    return shown(low.value) if contender.is_reached else f"→ {spelt(low.value)}"


def _cell(height: Number) -> Math:
    return shown(height) if len(exact.spell(height)) < 12 else Approximate(height)
