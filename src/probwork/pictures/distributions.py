"""A distribution, as bars or as a curve."""

from fractions import Fraction
from itertools import accumulate

from probwork import exact
from probwork.answers import Answer, Status
from probwork.answers.figures import Bars, Curve, Figure
from probwork.errors import ProbworkError
from probwork.exact import Number
from probwork.model.describe import describe, describe_operands
from probwork.model.evaluate import bound_value
from probwork.model.model import Model
from probwork.model.resolving import resolve_question
from probwork.model.terms import Measure, const, equals, probability
from probwork.pictures import limits
from probwork.pictures.asking import ask, measure, number
from probwork.pictures.curves import placed
from probwork.syntax import tree

_MOST_BARS, _STRETCHES = 50, 120
# What a picture may leave out at each end of a long or endless distribution.
_TAIL = Fraction(1, 2000)


def distribution(model: Model, call: tree.Call) -> Figure:
    model, asked = resolve_question(model, call)
    assert isinstance(asked, Measure)
    answer = ask(model, asked)
    if answer.status is Status.TABLE:
        entries = [(exact.tidy(outcome), exact.tidy(chance)) for outcome, chance in answer.entries.items()]
        return _listed(asked, entries)
    if answer.status is not Status.EXACT:
        raise ProbworkError(f"`{describe(asked)}` is not settled.", call.span, answer.message)
    return _from_formula(model, asked, answer)


def _title(asked: Measure) -> str:
    return f"The distribution of {describe(asked).removeprefix('dist(').removesuffix(')').replace(' | ', ', given ', 1)}"


def _listed(asked: Measure, entries: list[tuple[object, Number]], is_cut: bool = False) -> Figure:
    _require_numbers(asked, [part for entry in entries for part in entry])
    name = describe_operands(asked)
    if len(entries) > _MOST_BARS and all(exact.is_number(outcome) for outcome, _ in entries):
        below = list(accumulate(placed(chance) for _, chance in entries))
        kept = [
            e
            for e, start, end in zip(entries, [0, *below], below, strict=False)
            if end > _TAIL and start < 1 - _TAIL
        ]
        entries, is_cut = (entries, is_cut) if is_cut else (kept, len(kept) < len(entries))
    notes = ("The far tails, where there is almost no probability, are left out.",) * is_cut
    if len(entries) > _MOST_BARS and all(exact.is_number(outcome) for outcome, _ in entries):
        points = tuple((placed(outcome), placed(chance)) for outcome, chance in entries)
        return Figure(
            _title(asked), (Curve(name, "probability", points, is_discrete=True, is_filled=True),), notes
        )
    limits.BARS.check(len(entries))
    return Figure(_title(asked), (Bars(name, "probability", tuple(entries)),), notes)


def _require_numbers(asked: Measure, values: list[object]) -> None:
    if unknowns := sorted({str(unknown) for value in values for unknown in exact.unknowns_in(value)}):
        raise ProbworkError(
            f"`{describe(asked)}` depends on {unknowns[0]}.", asked.span, f"Give {unknowns[0]} a value."
        )


def _from_formula(model: Model, asked: Measure, answer: Answer) -> Figure:
    """A variable with endlessly many values, over the stretch that holds nearly all of its probability."""
    (variable,), name = asked.operands, describe_operands(asked)
    low, middle, high = (_quantile(model, asked, level) for level in (_TAIL, Fraction(1, 2), 1 - _TAIL))

    def chance(value: Number) -> Number:
        return number(model, probability(equals(variable, value), asked.given))

    if all(type(each) is int for each in (low, middle, high)) and chance(middle):
        outcomes = range(low, high + 1, 1 + (high - low) // _STRETCHES)
        return _listed(asked, [(outcome, chance(outcome)) for outcome in outcomes], is_cut=True)
    start, end = (Fraction(exact.significant(each, 15)) for each in (low, high))
    xs = (start + (end - start) * Fraction(n, _STRETCHES) for n in range(_STRETCHES + 1))
    symbols = exact.unknowns_in(answer.value)
    points = tuple((placed(x), placed(bound_value(answer.value, dict.fromkeys(symbols, x)))) for x in xs)
    return Figure(_title(asked), (Curve(name, "density", points, is_filled=True),))


def _quantile(model: Model, asked: Measure, level: Fraction) -> Number:
    found = number(model, measure("quantile", *asked.operands, const(level), given=asked.given))
    _require_numbers(asked, [found])
    return found
