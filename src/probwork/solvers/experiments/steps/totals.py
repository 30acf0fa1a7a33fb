"""The total of many dice, by stars and bars with inclusion and exclusion."""

import math

from probwork import exact
from probwork.answers import Note, maths
from probwork.answers.maths import Math
from probwork.model.terms import Apply, Const, Term, conjuncts
from probwork.model.values import as_whole
from probwork.solvers.experiments.shapes import operands_of
from probwork.solvers.experiments.steps.question import Question
from probwork.solvers.experiments.steps.samples import is_uniform, sample_of
from probwork.steps import rules
from probwork.steps.working import Working

# The least and the greatest total that a comparison with 0 allows.
_ALLOWED = {"=": (0, 0), "<": (-math.inf, -1), "<=": (-math.inf, 0), ">": (1, math.inf), ">=": (0, math.inf)}
_MOST_DICE = 3_000
_MOST_SIDES = 1_000


def by_stars_and_bars(question: Question) -> Working | None:
    if len(question.trials) != 1 or not (sample := sample_of(question, *question.trials)):
        return None
    faces, dice = list(sample.bag.counts), sample.size
    if not sample.is_replaced or not is_uniform(sample.bag.counts.values()) or type(faces[0]) is not int:
        return None
    sides, least = len(faces), faces[0] * dice
    if faces != list(range(faces[0], faces[0] + sides)) or not 1 < dice <= _MOST_DICE or sides > _MOST_SIDES:
        return None
    most = dice * (sides - 1)
    if not (bounds := bounds_of(question.term, Apply("sum", tuple(question.trials)), least, least + most)):
        return None
    low, high = (bound - least for bound in bounds)
    said = f"Count each of the {dice} results from 0 to {sides - 1}, as its excess over {faces[0]}."
    if low and high == most and low != high:
        low, high = 0, most - low
        said = f"Count each of the {dice} results from 0 to {sides - 1}, as its shortfall from {faces[-1]}."
    if low == high:
        ways, aim = _ways(dice, sides, high, dice - 1), str(high)
    elif low == 0:
        ways, aim = _ways(dice, sides, high, dice), f"at most {high}"
    else:
        ways = maths.minus(_ways(dice, sides, high, dice), _ways(dice, sides, low - 1, dice))
        aim = f"at most {high}, but not at most {low - 1}"
    if high < sides:
        rule, rest = rules.STARS_AND_BARS, f"as none can pass {sides - 1}"
    else:
        rule = rules.INCLUSION_EXCLUSION
        rest = f"then take away and add back, in turn, those in which j chosen results pass {sides - 1}"
    note = Note(f"{said} These must add up to {aim}. Count the ways by stars and bars, {rest}.")
    return Working(rule, question.name, maths.over(ways, sample.all_ways), (note,))


def bounds_of(event: Term, total: Term, low: float, high: float) -> tuple[int, int] | None:
    """The least and the greatest whole number for which an event, made of comparisons with the total, happens."""
    for comparison in conjuncts(event):
        match operands_of(comparison, *_ALLOWED):
            case (left, Const(value=int(limit))) if left == total:
                assert isinstance(comparison, Apply)
                below, above = _ALLOWED[comparison.operation]
            case (Const(value=int(limit)), right) if right == total:
                assert isinstance(comparison, Apply)
                above, below = (-end for end in _ALLOWED[comparison.operation])
            case _:
                return None
        low, high = max(low, limit + below), min(high, limit + above)
    return (int(low), int(high)) if low <= high else None


def _ways(dice: int, sides: int, stars: int, bars: int) -> Math:
    last = min(stars // sides, dice)
    if last <= 3:
        terms = [maths.choose(stars + bars, bars)]
        for j in range(1, last + 1):
            terms.append(maths.times(maths.choose(dice, j), maths.choose(stars - sides * j + bars, bars)))
        return maths.plus(*(maths.Minus(term) if j % 2 else term for j, term in enumerate(terms)))
    term, total = as_whole(exact.choose(stars + bars, bars)), 0
    for j in range(last + 1):
        total, left = total + term, stars - sides * j
        if j < last:
            term = -term * (dice - j) * math.perm(left, sides) // ((j + 1) * math.perm(left + bars, sides))
    index = maths.Text("j")
    top = maths.minus(stars + bars, maths.times(sides, index))
    body = maths.times(maths.power(-1, index), maths.choose(dice, index), maths.choose(top, bars))
    return maths.Series("Σ", "j", maths.Num(0), maths.Num(last), body, total)
