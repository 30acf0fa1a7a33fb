"""Chances that the user typed as decimals or percentages stay that way in the working."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from probwork import exact
from probwork.answers import Equation, Step
from probwork.answers.maths import Math, Num, as_decimal
from probwork.exact import Number
from probwork.model.program import Assign, Program, flattened

_DECIMAL = re.compile(r"(?<![\w.])(?:0?\.[0-9]{1,9}|[0-9]{1,2}(?:\.[0-9]{1,9})?%)(?![\w.])")


def with_decimals(steps: tuple[Step, ...], program: Program) -> tuple[Step, ...]:
    lines = (
        step.span.text for step in flattened(program) if isinstance(step, Assign) and step.term.has_trial
    )
    typed: dict[Number, str] = {}
    for text in (text for line in lines for text in _DECIMAL.findall(line)):
        chance = exact.read_number(text)
        for each in (chance, 1 - chance) if chance else ():
            typed.setdefault(each, as_decimal(each, 12, text.endswith("%")).typed)
    if not typed:
        return steps
    return tuple(replace(step, lines=tuple(_as_typed(line, typed) for line in step.lines)) for step in steps)


def _as_typed(held: Any, typed: Mapping[Number, str]) -> Any:
    if isinstance(held, Num):
        return replace(held, typed=held.typed or typed.get(held.number, ""))
    if isinstance(held, tuple):
        return tuple(_as_typed(part, typed) for part in held)
    if isinstance(held, Math | Equation):
        return replace(
            held, **{part.name: _as_typed(getattr(held, part.name), typed) for part in fields(held)}
        )
    return held
