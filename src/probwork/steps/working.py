"""One quantity worked out by one rule, and the ways to keep it short enough to read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

from probwork import exact
from probwork.answers import Chain, Equation, Grid, Line, Note, Step, maths
from probwork.answers.maths import Math
from probwork.exact import Number
from probwork.steps import rules
from probwork.steps.rules import Rule

Row: TypeAlias = tuple[str | Math, ...]
MOST_ROWS = 13
MOST_TERMS = 6
_LONGEST = 10**12


@dataclass(frozen=True)
class Working:
    """`formula` may name quantities found in the steps `before`. `inline` is the same with them written out."""

    rule: Rule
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
        return (*self.before, self.rule.step(*self.notes, equation(self.name, self.formula)))

    def opened_by(self, note: Note) -> "Working":
        """The same working, with a note before its first line."""
        if not self.before:
            return replace(self, notes=(note, *self.notes))
        first, *rest = self.before
        return replace(self, before=(replace(first, lines=(note, *first.lines)), *rest))

    @property
    def length(self) -> int:
        return sum(len(step.lines) for step in self.before) + len(self.notes) + 1


def combined(
    rule: Rule, name: Math, build: Callable[..., Math], parts: Sequence[Working], *notes: Line
) -> Working:
    """The working that `build`s a formula from the results of others."""
    formula, inline = build(*(part.known for part in parts)), build(*(part.written_out for part in parts))
    return Working(rule, name, formula, notes, steps_for(parts), inline)


def complement(name: Math, opposite: Working) -> Working:
    working = combined(rules.COMPLEMENT, name, rules.COMPLEMENT.formula, [opposite])
    return replace(working, remark=opposite.remark)


def by_counting_opposite(name: Math, opposite: Working) -> Working:
    """The complement of a count, which says that the outcomes it calls favourable are the opposite's."""
    setting, *counting = opposite.notes
    return complement(name, replace(opposite, notes=(setting, Note("Count the opposite event."), *counting)))


def steps_for(parts: Iterable[Working]) -> tuple[Step, ...]:
    return merged(step for part in parts if not part.is_plain for step in part.steps)


def merged(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps with nothing worked twice, and with neighbours that apply one rule under one title."""
    kept: list[Step] = []
    seen: set[tuple[Line, ...]] = set()
    for step in steps:
        fresh = [passage for passage in _passages(step.lines) if passage[-1:] not in seen]
        seen.update(passage[-1:] for passage in fresh)
        lines = tuple(line for passage in fresh for line in passage)
        if lines and kept and kept[-1].title == step.title:
            kept[-1] = replace(step, lines=kept[-1].lines + lines)
        elif lines:
            kept.append(replace(step, lines=lines))
    return tuple(kept)


def said_once(step: Step) -> Step:
    """The step without a setting that only repeats that of the equation before."""
    passages = _passages(step.lines)
    lines = list(passages[0])
    for before, passage in pairwise(passages):
        lines += passage[1:] if len(passage) > 2 and passage[0] == before[0] else passage
    return replace(step, lines=tuple(lines))


def _passages(lines: Sequence[Line]) -> list[tuple[Line, ...]]:
    """Each equation with the notes and tables that lead up to it."""
    ends = [at for at, line in enumerate(lines, 1) if isinstance(line, Equation | Chain) or at == len(lines)]
    return [tuple(lines[start:end]) for start, end in pairwise([0, *ends])]


def shown(number: Number) -> Math:
    """A number as it is, or as a decimal if it is a fraction too long to copy."""
    is_long = exact.is_rational(number) and max(abs(number.numerator), number.denominator) >= _LONGEST
    return maths.Approximate(number, 6) if is_long else maths.Num(number)


def equation(name: Math, formula: Math, remark: str = "") -> Line:
    return Equation(name, formula, remark, shown)


def raised(base: Math, exponent: int) -> Math:
    return base if exponent == 1 else maths.power(base, exponent)


def long_sum(terms: Sequence[Math]) -> Math:
    return maths.plus(*_elided(terms, exact.total))


def long_product(factors: Sequence[Math]) -> Math:
    return maths.times(*_elided(factors, exact.product))


def _elided(parts: Sequence[Math], join: Callable[[Iterable[Number]], Number]) -> Sequence[Math]:
    """The first few and the last. The dots between them are worth all that they stand for."""
    if len(parts) <= MOST_TERMS:
        return parts
    return [*parts[:3], maths.Num(join(part.value for part in parts[3:-1]), "…"), parts[-1]]


def places_shown(count: int, around: int = 0) -> list[int]:
    """A long table keeps both its ends, and the rows `around` one place."""
    if count <= MOST_ROWS:
        return list(range(count))
    return sorted({0, 1, 2, *range(max(around - 2, 0), min(around + 3, count)), count - 2, count - 1})


def grid(header: Row, count: int, row: Callable[[int], Row], footer: Row = (), around: int = 0) -> Grid:
    rows: list[Row] = []
    for before, place in pairwise([-1, *places_shown(count, around)]):
        rows += [("…",) * len(header)] * (place > before + 1) + [row(place)]
    return Grid(header, tuple(rows), footer)


def is_short(math: Math, most: int = 20) -> bool:
    """Whether a formula has few enough numbers to stand in a line, or in a cell of a table."""
    return sum(isinstance(part, maths.Num | maths.Approximate | maths.Text) for part in math.walk()) <= most


def are_equal(left: Number, right: Number) -> bool:
    if exact.unknowns_in(left) or exact.unknowns_in(right):
        return bool(left == right or exact.to_sympy(left - right).cancel() == 0)
    return exact.compare(left, right) == 0
