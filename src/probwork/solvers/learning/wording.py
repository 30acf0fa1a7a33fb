"""Counts, cells and decimals as the steps of a model show them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Note, Step
from probwork.answers.maths import Approximate, Math, Num, as_decimal
from probwork.base.errors import listing
from probwork.exact import Number
from probwork.model.values import Value, spell
from probwork.steps.rules import Rule


def counted(count: Number, thing: str) -> str:
    """`1 row`, `1,500 rows`."""
    return f"{f'{count:,}' if type(count) is int else cell_text(count)} {thing}{'s' if count != 1 else ''}"


def named(names: Iterable[object], last: str = "and") -> str:
    return listing((f"`{name}`" for name in names), last)


def unseen_note(cells: int) -> str:
    return f"Left out, for a category that no training row has: {counted(cells, 'cell')}."


def cell_text(value: Value | None) -> str:
    """A value as a table holds it: a number is a decimal, where one is exact. A missing cell is blank."""
    if value is None:
        return ""
    decimal = cell(value).typed if type(value) is Fraction else ""
    return decimal.replace("−", "-") or spell(value)


def cell(number: Number) -> Num:
    return as_decimal(number, 40)


def is_brief_decimal(number: Number) -> bool:
    return (
        exact.is_rational(number) and abs(number.numerator) < 10**12 and pow(10, 6, number.denominator) == 0
    )


def measured(number: Number) -> Math:
    """A mean or a variance, which reads best as a decimal."""
    return cell(number) if is_brief_decimal(number) else Approximate(number, 6)


def with_decimal(equation: Equation) -> Chain:
    """An equation that ends in its decimal."""
    decimal = () if type(equation.result) is int else (Approximate(equation.result),)
    return Chain((*equation.chain.sides, *decimal))


def as_grid(header: Iterable[Any], rows: Iterable[Iterable[Any]], footer: Iterable[Any] = ()) -> Grid:
    """A table whose cells are words or mathematics."""
    return Grid(tuple(header), tuple(map(tuple, rows)), tuple(footer))


def remarks(rule: Rule, sentences: Iterable[str]) -> tuple[Step, ...]:
    """A step of prose, or none if there is nothing to say."""
    lines = tuple(Note(sentence) for sentence in sentences if sentence)
    return (rule.step(*lines),) if lines else ()
