"""The working for a question about an experiment, in the forms that a textbook uses.

The engine has already decided the value. The steps reach a result of their own, and are shown only if it
is the same.

A form is a function from a `question` to its `working`, or to None where it does not apply. `forms` lists
them in the order to try, and a form may ask smaller questions. `tally` is the fallback.

- Any event: `rules`, `cases`, `outcomes`, `paths`, `restating` and `relations`.
- Samples: `counts`, `patterns`, `hands`, `cards`, `order`, `totals` and `waiting`, read by `samples` and `places`.
- Variables: `moments` and `tables`.
- Loops: `games`, `first_steps`, `walks` and `markov`; `definitions` writes out the short ones.
- Wording: `words` and `decimals`.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from probwork.answers import Several, Step, maths
from probwork.errors import ProbworkError
from probwork.experiments.engine import Engine
from probwork.experiments.steps import moments, relations, tables
from probwork.experiments.steps.definitions import NotStraight, definitions, plainly
from probwork.experiments.steps.forms import forms_for
from probwork.experiments.steps.markov import by_fixed_rounds
from probwork.experiments.steps.question import OutOfBudget, Question, Search
from probwork.experiments.steps.tally import tally
from probwork.faults import is_debugging
from probwork.model.describe import describe, describe_condition
from probwork.model.evaluate import evaluate
from probwork.model.model import Model
from probwork.model.program import Program, needed_for
from probwork.model.terms import Measure, Term
from probwork.model.values import Value
from probwork.steps import rules
from probwork.steps.terms import name_of
from probwork.steps.working import Working, are_equal, combined

__all__ = ["explain"]


class Disagreement(Exception):
    """A form reached a result that is not the engine's. The tests look for these, and a user sees none."""


def explain(model: Model, measure: Measure, value: Value, engine: Engine) -> tuple[Step, ...]:
    try:
        steps = textbook_steps(model, measure, value, engine)
    except Disagreement:
        if is_debugging():
            raise
        steps = ()
    return steps or (tally(*_asked(model, measure, engine), value),)


def textbook_steps(model: Model, measure: Measure, value: Value, engine: Engine) -> tuple[Step, ...]:
    """The steps in a textbook's forms, or none."""
    question, measure, program = _asked(model, measure, engine)
    try:
        steps = _STEPS.get(measure.name, _number_steps)(question, measure, program, value)
        return tuple(steps)
    except (OutOfBudget, ProbworkError):
        return ()


def _asked(model: Model, measure: Measure, engine: Engine) -> tuple[Question, Measure, Program]:
    """A question whose variables have no definitions is left to the games and the tally."""
    search, program = Search(model, engine, forms_for), needed_for(model.program, measure.parts)
    words, given = describe(measure.operands[0]), describe_condition(measure)
    try:
        measure = measure.with_parts(lambda part: plainly(search, part))
        search.trials = definitions(search, program) or {}
    except (NotStraight, ProbworkError):
        search.left = 0
    return Question(search, search.trials, measure.operands[0], words, measure.given, given), measure, program


def _require(agrees: bool) -> None:
    if not agrees:
        raise Disagreement


def _number_steps(question: Question, measure: Measure, program: Program, value: Value) -> tuple[Step, ...]:
    if not (working := _working(question, measure, program, value)):
        return ()
    _require(are_equal(working.result, value))
    return working.steps


def _working(question: Question, measure: Measure, program: Program, value: Value) -> Working | None:
    name = name_of(measure)
    if measure.name in ("Cov", "Corr"):
        return (moments.covariance if measure.name == "Cov" else moments.correlation)(
            question, name, *measure.operands
        )
    basic = {"odds": "P", "SD": "Var"}.get(measure.name, measure.name)
    question = question.about(question.term, question.words, basic)
    question.search.told[name] = value
    working = by_fixed_rounds(question, program) or question.worked()
    if not working and basic != "P" and not question.is_defined:
        working = tables.by_table(question)
    if not working or basic == measure.name:
        return working
    if measure.name == "SD":
        return moments.standard_deviation(name, working)
    return combined(
        rules.ODDS, name, lambda p: maths.over(p, maths.minus(1, p)), [replace(working, is_plain=False)]
    )


def _distribution_steps(question: Question, _: Measure, __: Program, value: Value) -> tuple[Step, ...]:
    return tables.distribution_steps(tables.Distribution(question, dict(value.rows)))


def _quantile_steps(question: Question, measure: Measure, _: Program, value: Value) -> tuple[Step, ...]:
    if not (found := tables.Distribution.of(question)):
        return ()
    level = evaluate(measure.operands[1]) if measure.name == "quantile" else Fraction(1, 2)
    reached, steps = tables.quantile_steps(found, level)
    _require(reached == value)
    return steps


def _mode_steps(question: Question, _: Measure, __: Program, value: Value) -> tuple[Step, ...]:
    if not (found := tables.Distribution.of(question)):
        return ()
    return tables.mode_steps(found, value.values if isinstance(value, Several) else (value,))


def _relation_steps(question: Question, measure: Measure, _: Program, value: Value) -> tuple[Step, ...]:
    test = {"exclusive": relations.overlap, "partition": relations.overlap, "surely": relations.certainty}
    if not (verdict := test.get(measure.name, relations.independence)(question, measure)):
        return ()
    if verdict.holds is not None and not (isinstance(value, Term) and value.unknowns):
        _require(verdict.holds == (evaluate(value) if isinstance(value, Term) else value))
    return verdict.steps


_STEPS: dict[str, Callable[[Question, Measure, Program, Value], tuple[Step, ...]]] = {
    "dist": _distribution_steps,
    "median": _quantile_steps,
    "quantile": _quantile_steps,
    "mode": _mode_steps,
    **dict.fromkeys(
        ("independent", "pairwise_independent", "exclusive", "partition", "surely"), _relation_steps
    ),
}
