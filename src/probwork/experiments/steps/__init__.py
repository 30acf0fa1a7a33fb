"""The working for a question about an experiment, in the forms that a textbook uses."""

from typing import Any

from probwork.answers import Chain, Step, maths
from probwork.exact import is_number
from probwork.inference.wording import name_of
from probwork.model.model import Model
from probwork.model.terms import Measure
from probwork.model.values import Value

__all__ = ["explain"]


def explain(model: Model, measure: Measure, value: Value, engine: Any) -> tuple[Step, ...]:
    if not is_number(value):
        return ()
    return (Step("tally", "Counted exactly", (Chain((name_of(measure), maths.Num(value))),)),)
