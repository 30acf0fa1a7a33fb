"""Probabilities under a fitted naive Bayes model."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

from probwork import exact, limits
from probwork.answers import Chain, Entries, Equation, Line, Note, Step, Worked, maths
from probwork.answers.maths import Math
from probwork.errors import ProbworkError
from probwork.exact import Number
from probwork.learning.bayes.categorical import Categorical
from probwork.learning.bayes.classifier import Bayes
from probwork.learning.bayes.gaussian import Gaussian
from probwork.learning.bayes.scores import share
from probwork.learning.bayes.working import Working
from probwork.learning.evidence import classes_in, is_about, observed, one_row, require_features
from probwork.learning.tables.counting import columns_in
from probwork.learning.wording import cell_text, grid, measured, readable, with_decimal
from probwork.measures.joint import Table, conditioned, gathered
from probwork.measures.summaries import summarise
from probwork.model.describe import describe, describe_condition
from probwork.model.evaluate import evaluator
from probwork.model.terms import TRUE, Apply, Const, Measure, Term, Variable, both, conjuncts
from probwork.model.values import Label, Value, in_order
from probwork.steps import rules
from probwork.steps.terms import name_of

_MOST_SHOWN = 24


def work(bayes: Bayes, measure: Measure, wants_steps: bool) -> Worked:
    options, asked = bayes.options, both(*measure.operands[:1])
    if measure.name == "score":
        place = _one_class(bayes, asked)
        return Working(bayes, one_row(options, measure.given), wants_steps).score(place)
    if measure.name == "predict":
        cells, rest = observed(options, both(asked, measure.given))
        if not rest:
            return Working(bayes, cells, wants_steps).prediction()
        measure = Measure("mode", (Variable(options.target),), both(asked, measure.given))
    require_features(options, measure.parts)
    cells, rest = observed(options, measure.given)
    working = Working(bayes, cells, wants_steps)
    if not rest and measure.name == "P" and asked.variables and is_about(asked, options.target):
        return working.posterior(classes_in(bayes.examples, asked))
    if not rest and measure.name == "dist" and asked == Variable(options.target):
        rows = ((bayes.examples.classes[at], share(working.scores, [at])) for at in working.classes)
        return Worked(Entries(tuple(row for row in rows if row[1] != 0)), working.posteriors())
    if measure.name in ("E", "Var", "SD") and isinstance(asked, Variable) and asked.name in options.gaussian:
        return _of_curves(working, measure, asked.name, both(*rest))
    return _likelihood(working, measure) or _summed(working, measure, both(*rest))


def _one_class(bayes: Bayes, event: Term) -> int:
    places = classes_in(bayes.examples, event)
    if len(places) != 1:
        raise ProbworkError(
            f"`{describe(event)}` is not one class.", event.span, "Ask for one class's score."
        )
    return places[0]


def _likelihood(working: Working, measure: Measure) -> Worked | None:
    """P(features | class), if that is what is asked."""
    bayes, given = working.bayes, measure.given
    if measure.name != "P" or not given.variables or not is_about(given, bayes.options.target):
        return None
    if len(columns_in(measure.operands[0])) != len(conjuncts(measure.operands[0])):
        return None
    cells, rest = observed(bayes.options, measure.operands[0])
    places = classes_in(bayes.examples, given)
    return (
        replace(working, cells=cells).likelihood(places[0])
        if cells and not rest and len(places) == 1
        else None
    )


def _tables(working: Working, *terms: Term) -> list[Step]:
    """The steps to each class's probability, and the tables of the other features in these terms."""
    others = [name for name in columns_in(*terms) if name != working.bayes.options.target]
    start = working.posteriors() if working.cells else working.preamble(tuple(others), working.classes)
    return [*start, *(working.table(name, working.classes) for name in others if name not in working.cells)]


def _of_curves(working: Working, measure: Measure, name: Label, condition: Term) -> Worked:
    """The mean or spread of a Gaussian feature, which is a mixture of its classes' normal curves."""
    bayes = working.bayes
    curves = bayes.likelihood(name)
    assert isinstance(curves, Gaussian)
    classes = conditioned(lambda terms: _joint(working, terms), (Variable(bayes.options.target),), condition)
    chances = {bayes.examples.classes.place(value): chance for (value,), chance in classes.items()}
    given = describe_condition(measure)

    def mixed(label: str, part: Callable[[int], Math]) -> Equation:
        terms = (part(at) if p == 1 else maths.times(readable(p), part(at)) for at, p in chances.items())
        return Equation(maths.chance_of(str(name), given, label), maths.plus(*terms))

    def spread(place: int) -> Math:
        gap = maths.minus(measured(curves.moments[place].mean), measured(mean.formula.value))
        variance = measured(curves.variance(place))
        return maths.plus(variance, maths.power(gap, 2)) if len(chances) > 1 else variance

    mean = mixed("E", lambda place: measured(curves.moments[place].mean))
    equations = [mean] if measure.name == "E" else [mean, mixed("Var", spread)]
    if measure.name == "SD":
        equations.append(Equation(name_of(measure), maths.Root(measured(equations[-1].formula.value))))
    if not working.wants_steps:
        return Worked(equations[-1].formula.value, ())
    lines = tuple(Chain((each.name, each.formula, measured(each.formula.value))) for each in equations)
    step = rules.TOTAL_EXPECTATION.step(*(lines))
    return Worked(equations[-1].formula.value, (*_tables(working, Variable(name), condition), step))


def _summed(working: Working, measure: Measure, condition: Term) -> Worked:
    """Any other question, from the model's probability of each combination of the values that it names."""
    terms = measure.operands[:1] if measure.name == "quantile" else (*measure.operands, *measure.across)
    value = summarise(replace(measure, given=condition), lambda parts: _joint(working, parts))
    if not working.wants_steps:
        return Worked(value, ())
    lines = _sums(working, measure, condition) if measure.name == "P" else _listed(working, terms, condition)
    adding = rules.TOTAL_PROBABILITY.step(*lines)
    return Worked(value, (*_tables(working, *terms, condition), adding))


def _sums(working: Working, measure: Measure, condition: Term) -> Iterator[Line]:
    """The law of total probability for the event, and for its condition if it has one."""
    evidence = ", ".join(working.bayes.examples.event(name, value) for name, value in working.cells.items())
    totals = []
    for event in (both(measure.operands[0], condition), *[condition] * (condition != TRUE)):
        addends = []
        for place, name in working.classes.items():
            chance = exact.total(
                weight for (happens,), weight in _given_class(working, (event,), place) if happens
            )
            prior = maths.known(maths.chance_of(name, evidence), readable(share(working.scores, [place])))
            addends.append(
                maths.times(prior, maths.known(maths.chance_of(describe(event), name), readable(chance)))
            )
        total = Equation(maths.chance_of(describe(event), evidence), maths.plus(*addends))
        totals.append(maths.known(total.name, readable(total.formula.value)))
        yield with_decimal(total)
    if totals[1:]:
        yield with_decimal(Equation(name_of(measure), maths.over(*totals)))


def _listed(working: Working, terms: tuple[Term, ...], condition: Term) -> Iterator[Line]:
    table = {row[:-1]: chance for row, chance in _joint(working, (*terms, condition)).items() if row[-1]}
    yield Note("Each entry adds up, over the classes, the class's probability times the likelihoods.")
    if len(table) <= _MOST_SHOWN:
        heading = "probability" if condition == TRUE else f"P(· and {describe(condition)})"
        rows = tuple((*map(cell_text, row), readable(table[row])) for row in in_order(table))
        yield grid((*map(describe, terms), heading), rows)


def joint(bayes: Bayes, terms: tuple[Term, ...]) -> Table:
    require_features(bayes.options, terms)
    return _joint(Working(bayes, {}), terms)


def _joint(working: Working, terms: tuple[Term, ...]) -> Table:
    """The table of these terms, given the working's evidence."""
    posteriors = {place: share(working.scores, [place]) for place in working.classes}
    return gathered(
        (row, exact.product((posterior, chance)))
        for place, posterior in posteriors.items()
        for row, chance in _given_class(working, terms, place)
    )


def _given_class(
    working: Working, terms: tuple[Term, ...], place: int
) -> Iterator[tuple[tuple[Value, ...], Number]]:
    bayes = working.bayes
    fixed: Mapping[Label, Value] = {**working.cells, bayes.options.target: bayes.examples.classes[place]}
    names = columns_in(*terms)
    choices = [
        [(fixed[name], 1)] if name in fixed else _outcomes(bayes, name, terms, place) for name in names
    ]
    limits.COMBINATIONS.check(math.prod(map(len, choices)) * len(working.classes))
    variables: list[Term] = list(map(Variable, names))
    evaluators = list(map(evaluator, terms))
    for combination in product(*choices):
        outcome = dict(zip(variables, (value for value, _ in combination), strict=True))
        yield tuple(value_of(outcome) for value_of in evaluators), exact.product(p for _, p in combination)


def _outcomes(bayes: Bayes, name: Label, terms: tuple[Term, ...], place: int) -> list[tuple[Value, Number]]:
    """A feature's values with their chances. For a normal curve, one value stands for each stretch of it."""
    likelihood = bayes.likelihood(name)
    if isinstance(likelihood, Categorical):
        return [(value, likelihood.chance(value, place).value) for value in likelihood.seen]
    if not isinstance(likelihood, Gaussian) or likelihood.coding is not None:
        raise _needs_one_value(name)
    cuts = in_order({cut for term in terms for cut in _cuts(term, Variable(name))})
    inside = [cuts[0] - 1, *((low + high) * Fraction(1, 2) for low, high in pairwise(cuts)), cuts[-1] + 1]
    below = [0, *(likelihood.below(cut, place) for cut in cuts), 1]
    return [
        (value, exact.tidy(high - low)) for value, (low, high) in zip(inside, pairwise(below), strict=True)
    ]


def _cuts(term: Term, variable: Variable) -> Iterator[Number]:
    """The numbers that a Gaussian feature is said to be above or below."""
    if term == variable:
        raise _needs_one_value(variable.name)
    if isinstance(term, Apply) and term.operation in ("<", "<=", ">", ">=") and variable in term.operands:
        bounds = [side.value for side in term.operands if isinstance(side, Const)]
        if bounds:
            yield from bounds
            return
    for part in term.parts:
        yield from _cuts(part, variable)


def _needs_one_value(name: Label) -> ProbworkError:
    return ProbworkError(
        f"The model gives `{name}` no list of values, so this cannot be added up.",
        mend=f"Give `{name}` one value after the bar, or ask above `naive_bayes` to count rows.",
    )
