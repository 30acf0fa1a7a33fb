"""One quantity worked out by one rule, and the ways to keep it short enough to read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Line, Step, maths
from probwork.answers.maths import Math
from probwork.exact import Number

Row: TypeAlias = tuple[str | Math, ...]
MOST_ROWS = 13
MOST_TERMS = 6
_LONGEST = 10**12


@dataclass(frozen=True)
class Working:
    """`formula` may name quantities found in the steps `before`. `inline` is the same with them written out."""

    rule: str
    title: str
    name: Math
    formula: Math
    notes: tuple[Line, ...] = ()
    before: tuple[Step, ...] = ()
    inline: Math | None = None
    # What a reader needs beside the formula when it stands in one line, without its notes.
    remark: str = ""
    # A plain one, such as 4/52, needs no step of its own inside a larger formula.
    is_plain: bool = False

    @cached_property
    def result(self) -> Number:
        return exact.simplest(self.formula.value)

    @property
    def known(self) -> Math:
        return maths.known(self.name, self.written_out if self.is_plain else shown(self.result))

    @property
    def written_out(self) -> Math:
        return self.inline or self.formula.with_numbers()

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.before, Step(self.rule, self.title, (*self.notes, equation(self.name, self.formula))))

    @property
    def length(self) -> int:
        return sum(len(step.lines) for step in self.before) + len(self.notes) + 1


def combined(
    rule: str, title: str, name: Math, build: Callable[..., Math], parts: Sequence[Working], *notes: Line
) -> Working:
    """The working that `build`s a formula from the results of others."""
    formula, inline = build(*(part.known for part in parts)), build(*(part.written_out for part in parts))
    remark = parts[0].remark if len(parts) == 1 and parts[0].remark.startswith("from") else ""
    return Working(rule, title, name, formula, notes, steps_for(parts), inline, remark)


def complement(name: Math, opposite: Working) -> Working:
    return combined("complement", "Complement", name, lambda chance: maths.minus(1, chance), [opposite])


def steps_for(parts: Iterable[Working]) -> tuple[Step, ...]:
    return merged(step for part in parts if not part.is_plain for step in part.steps)


def merged(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps with none repeated, and with neighbours that apply one rule under one title."""
    kept: list[Step] = []
    for step in dict.fromkeys(steps):
        if kept and kept[-1].title == step.title:
            kept[-1] = Step(step.rule, step.title, tuple(dict.fromkeys(kept[-1].lines + step.lines)))
        else:
            kept.append(step)
    return tuple(kept)


def shown(number: Number) -> Math:
    """A number as it is, or as a decimal if it is a fraction too long to copy."""
    is_long = exact.is_rational(number) and max(abs(number.numerator), number.denominator) >= _LONGEST
    return maths.Approximate(number, 6) if is_long else maths.Num(number)


def equation(name: Math, formula: Math, remark: str = "") -> Line:
    line = Equation(name, formula, remark)
    result = shown(line.result)
    if isinstance(result, maths.Num):
        return line
    return Chain((*line.chain.sides[:-1], result), remark=remark)


def long_sum(terms: Sequence[Math]) -> Math:
    return maths.plus(*_elided(terms, exact.total))


def long_product(factors: Sequence[Math]) -> Math:
    return maths.times(*_elided(factors, exact.product))


def _elided(parts: Sequence[Math], join: Callable[[Iterable[Number]], Number]) -> Sequence[Math]:
    """The first few and the last. The dots between them are worth all that they stand for."""
    if len(parts) <= MOST_TERMS:
        return parts
    return [*parts[:3], maths.Num(join(part.value for part in parts[3:-1]), "…"), parts[-1]]


def grid(header: Row, count: int, row: Callable[[int], Row], footer: Row = (), around: int = 0) -> Grid:
    """A table of `count` rows. A long one keeps both its ends, and the rows `around` one place."""
    places = list(range(count))
    if count > MOST_ROWS:
        near = range(max(around - 2, 0), min(around + 3, count))
        places = sorted({0, 1, 2, *near, count - 2, count - 1})
    rows: list[Row] = []
    for before, place in zip([-1, *places], places, strict=False):
        rows += [("…",) * len(header)] * (place > before + 1) + [row(place)]
    return Grid(header, tuple(rows), footer)


def is_short(math: Math, most: int = 20) -> bool:
    """Whether a formula has few enough numbers to stand in a line, or in a cell of a table."""
    return _size(math) <= most


def _size(held: object) -> int:
    if isinstance(held, tuple):
        return sum(map(_size, held))
    if isinstance(held, maths.Num | maths.Approximate | maths.Text):
        return 1
    if isinstance(held, Math):
        return sum(_size(getattr(held, name)) for name in held.__match_args__)
    return 0


def are_equal(left: Number, right: Number) -> bool:
    if exact.unknowns_in(left) or exact.unknowns_in(right):
        return bool(left == right or exact.to_sympy(left - right).cancel() == 0)
    return exact.compare(left, right) == 0
