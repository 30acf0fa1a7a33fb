"""Values of an unknown tried in an equation or an inequality, for when algebra cannot isolate it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from probwork import exact
from probwork.answers import Chain, Grid, Line, Note
from probwork.answers.maths import Approximate, Math, Num, as_decimal
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import constants, sympy
from probwork.model.evaluate import bound_value

_FIGURES = 4
_PLACES = 30
_SIDES = {-1: "too small", 0: "equal", 1: "too large"}


def has_closed_form(number: Number) -> bool:
    return exact.is_rational(number) or not number.has(constants.Root, sympy.CRootOf)


def solution_line(name: Math, value: Number, remark: str = "") -> Chain:
    """`k = ln(2) ≈ 0.6931`. A root with no closed form has only its decimal."""
    if exact.is_rational(value) or exact.unknowns_in(value):
        return Chain((name, Num(value)), remark=remark)
    in_full = (Num(value),) if has_closed_form(value) else ()
    return Chain((name, *in_full, Approximate(value)), remark=remark)


def cell(number: Number, figures: int = _FIGURES) -> Math:
    return (
        Num(number)
        if exact.is_rational(number) and number.denominator < 1000
        else Approximate(number, figures)
    )


def by_trial(x: sympy.Symbol, sides: Sequence[sympy.Expr], roots: Sequence[int]) -> list[Line]:
    """Each whole root beside its neighbours."""
    tried = sorted({root + shift for root in roots for shift in (-1, 0, 1) if root < 0 or root + shift >= 0})
    note = Note(f"{x} is a whole number, so try values. No others fit.")
    return [note, _table(x, sides, tried)]


def by_checking(x: sympy.Symbol, sides: Sequence[sympy.Expr], roots: Sequence[Number]) -> list[Line]:
    note = Note(
        "That can bring in false roots, so try each in the first equation, where it must have a value."
    )
    return [note, _table(x, sides, roots)]


def by_sign_change(x: sympy.Symbol, sides: Sequence[sympy.Expr], roots: Sequence[Number]) -> list[Line]:
    """Each root between two short decimals, at which the sides of the equation are in opposite order."""
    tried = [near for root in roots for near in ((root,) if has_closed_form(root) else _either_side(root))]
    if all(map(has_closed_form, roots)):
        return [
            Note(f"{x} appears more than once, so try values. No others fit."),
            _table(x, sides, tried),
        ]
    note = Note(f"There is no closed form for {x}. A root lies where the two sides change order.")
    return [note, _table(x, sides, tried)]


def _either_side(root: Number) -> tuple[Number, Number]:
    scale = 1
    while abs(digits := exact.floor(root * scale)) < 10 ** (_FIGURES - 1):
        scale *= 10
    return exact.tidy(Fraction(digits, scale)), exact.tidy(Fraction(digits + 1, scale))


def _figures_to_tell_apart(left: Number, right: Number) -> int:
    gap, size = exact.absolute(left - right), exact.absolute(left)
    enough = (n for n in range(_FIGURES, _PLACES) if exact.compare(gap * 10 ** (n - 2), size) >= 0)
    return next(enough, _PLACES)


def _table(x: sympy.Symbol, sides: Sequence[sympy.Expr], tried: Iterable[Number]) -> Grid:
    """A side that is a plain number needs no column."""
    varying = [side for side in sides if side.free_symbols]

    def rows() -> Iterator[tuple[str | Math, ...]]:
        for point in tried:
            with suppress(ProbworkError):  # A side has no value here.
                values = {side: bound_value(exact.tidy(side), {x: point}) for side in sides}
                verdict = _SIDES[exact.compare(*(values[side] for side in sides))]
                figures = _figures_to_tell_apart(*values.values()) if verdict != _SIDES[0] else _FIGURES
                yield as_decimal(point, _PLACES), *(cell(values[side], figures) for side in varying), verdict

    return Grid((Num(x), *map(Num, varying), "The left side is"), tuple(rows()))
