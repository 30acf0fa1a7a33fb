"""Terms as the mathematics of a step."""

from collections.abc import Callable, Mapping
from typing import Any

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Call, Math, Num, Text
from probwork.exact import Number
from probwork.model.describe import describe, describe_condition, describe_operands
from probwork.model.evaluate import evaluate
from probwork.model.terms import Apply, Calculation, Const, Measure, Term
from probwork.model.values import as_number


def name_of(measure: Measure) -> Call:
    """`P(C | no change)`, in the user's words."""
    if isinstance(measure, Calculation):
        name, _, inside = describe(measure).partition("(")
        return maths.chance_of(inside.removesuffix(")"), name=name)
    return maths.chance_of(describe_operands(measure), describe_condition(measure), measure.name)


def as_typed(constant: Const) -> Num:
    """A number as the user wrote it, if they wrote it as one: `0.8`, `90%` or `3/9`."""
    typed = constant.span.text if constant.span else ""
    return Num(
        as_number(constant.value),
        typed if exact.read_number(typed) == constant.value and " " not in typed else "",
    )


def as_math(term: Term, known: Mapping[Any, Number]) -> Math:
    """Arithmetic on measures as a formula. A measure is `known` as a number or a formula, or else is only named."""
    if isinstance(term, Measure) and isinstance(written := known.get(term), Math):
        return written
    if isinstance(term, Measure):
        return maths.known(name_of(term), known[term]) if term in known else name_of(term)
    if isinstance(term, Const) and exact.is_number(term.value):
        return as_typed(term)
    if not isinstance(term, Apply) or not term.kind.number or not all(p.kind.number for p in term.operands):
        value = _value(term, known)
        return Text(describe(term)) if value is None else maths.known(describe(term), value)
    operands = [as_math(operand, known) for operand in term.operands]
    if term.operation in _FORMS:
        return _FORMS[term.operation](*operands)
    return Call(term.operation, tuple(operands), result=_value(term, known))


def _value(term: Term, known: Mapping[Any, Number]) -> Number | None:
    if term.is_random or term.free_locals or any(measure not in known for measure in term.measures):
        return None
    return as_number(evaluate(term, {measure: known[measure] for measure in term.measures}))


_FORMS: dict[str, Callable[..., Math]] = {
    "+": maths.plus,
    "-": maths.minus,
    "*": maths.times,
    "/": maths.over,
    "^": maths.power,
    "C": maths.choose,
    "negative": maths.Minus,
    "sqrt": maths.Root,
    "factorial": maths.Factorial,
    "number": lambda operand: operand,
}
