"""A range cut wherever a formula has a kink, a pole or an edge, so that it is analytic on each piece."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import S

from probwork.base.errors import Unproved
from probwork.exact.balls import ANALYTIC, CHOICES, Expr, chosen, middle, switches
from probwork.exact.certified import shrinking, sign
from probwork.exact.isolation import zeros
from probwork.exact.spelling import spell

# These still have a value at the edges of their ranges.
_CLOSED = (sympy.asin, sympy.acos, sympy.uppergamma, sympy.betainc_regularized)


class Piece(NamedTuple):
    """An open range, or one point if its ends are the same, with the form that a formula takes there."""

    low: Expr
    high: Expr
    formula: Expr

    @property
    def is_point(self) -> bool:
        return bool(self.low == self.high)

    def sign(self, x: Expr) -> int:
        """The sign of a formula that has just one on the piece."""
        return sign(self.formula.xreplace({x: self.low if self.is_point else _inside(self.low, self.high)}))


def _inside(low: Expr, high: Expr) -> Expr:
    if low.is_infinite or high.is_infinite:
        if low.is_infinite and high.is_infinite:
            return S.Zero
        low, high = (high - 2, high) if low.is_infinite else (low, low + 2)
    if low.is_Rational and high.is_Rational:
        return (low + high) / 2
    balls = zip(shrinking(low), shrinking(high), strict=True)
    return next(
        (middle(a.upper()) + middle(b.lower())) / 2 for (_, a), (_, b) in balls if a.upper() < b.lower()
    )


def pieces(formula: Expr, x: Expr, low: Expr, high: Expr) -> Iterator[Piece]:
    """From left to right, the pieces on which the formula has a real value."""
    if x not in formula.free_symbols or formula == x:
        yield from [] if formula is S.NaN else [Piece(low, high, formula)]
    elif isinstance(formula, CHOICES):
        for a, b, signs in _by_signs(switches(formula), x, low, high):
            if (taken := chosen(formula, signs.get)) is None:
                raise _beyond_reach(formula)
            yield from pieces(taken, x, a, b)
    elif formula.is_Add or formula.is_Mul or formula.is_Pow or type(formula) in ANALYTIC:
        for a, b, parts in _together(formula.args, x, low, high):
            for c, d, signs in _by_signs(edges := _edges(type(formula), parts), x, a, b, _as_it_is):
                there = tuple(part.xreplace({x: c}) for part in parts) if c == d else parts
                if (found := _where_defined(formula, there, [signs[edge] for edge in edges])) is not None:
                    yield Piece(c, d, found)
    else:
        raise _beyond_reach(formula)


def _beyond_reach(formula: Expr) -> Unproved:
    return Unproved(
        f"Nothing could be proved of {spell(formula)} over this range.",
        mend="Give the unknown a narrower range.",
    )


def _together(
    formulas: tuple[Expr, ...], x: Expr, low: Expr, high: Expr
) -> list[tuple[Expr, Expr, tuple[Expr, ...]]]:
    found: list[tuple[Expr, Expr, tuple[Expr, ...]]] = [(low, high, ())]
    for formula in formulas:
        found = [(c, d, (*done, form)) for a, b, done in found for c, d, form in pieces(formula, x, a, b)]
    return found


def _as_it_is(formula: Expr, _: Expr, low: Expr, high: Expr) -> Iterator[Piece]:
    yield Piece(low, high, formula)


def _by_signs(
    formulas: list[Expr], x: Expr, low: Expr, high: Expr, smooth: Callable[..., Iterator[Piece]] = pieces
) -> list[tuple[Expr, Expr, dict[Expr, int]]]:
    """The pieces on which each of the formulas keeps one sign, with those signs."""
    found: list[tuple[Expr, Expr, dict[Expr, int]]] = [(low, high, {})]
    for formula in formulas:
        found = [
            (c, d, signs | {formula: side})
            for a, b, signs in found
            for piece in smooth(formula, x, a, b)
            for c, d, side in signs_along(piece, x)
        ]
    return found


def signs_along(piece: Piece, x: Expr) -> Iterator[tuple[Expr, Expr, int]]:
    """A piece cut at the zeros of its formula, with the sign on each part."""
    low, high, formula = piece
    cuts = [] if piece.is_point or not formula.has(x) else zeros(formula, x, low, high)
    for a, b in pairwise([low, *cuts, high]):
        yield from [(a, a, 0)] if a != low else []
        yield a, b, Piece(a, b, formula).sign(x)


def _edges(kind: type, parts: tuple[Expr, ...]) -> list[Expr]:
    """Formulas at whose zeros a function of these parts may stop being analytic."""
    if kind is sympy.Pow:
        return [] if parts[1].is_Integer and parts[1] >= 0 else [parts[0]]
    if kind is sympy.tan:
        return [sympy.cos(parts[0])]
    if (function := ANALYTIC.get(kind)) is None:
        return []
    ends = ((1, function.low), (-1, function.high))
    shapes = list(parts[:2]) if kind is sympy.betainc_regularized else []
    return [side * (parts[-1] - int(end)) for side, end in ends if math.isfinite(end)] + shapes


def _where_defined(formula: Expr, parts: tuple[Expr, ...], sides: list[int]) -> Expr | None:
    """The function of these parts, given the signs of its edges. None if it has no real value."""
    least = min(sides, default=1)
    if least > 0 or (least < 0 and isinstance(formula, sympy.tan)):
        return formula if parts == formula.args else formula.func(*parts)
    if formula.is_Pow:
        return _power(parts[0], parts[1], least)
    if least < 0 and isinstance(formula, sympy.gamma | sympy.polygamma | sympy.uppergamma):
        raise _beyond_reach(formula)
    return formula.func(*parts) if least == 0 and isinstance(formula, _CLOSED) else None


def _power(base: Expr, exponent: Expr, side: int) -> Expr | None:
    """A power of what is 0 or negative. As in `exact.power`, an odd root of a negative number is real."""
    if exponent.free_symbols:
        raise _beyond_reach(base**exponent)
    if side == 0:
        return {1: S.Zero, 0: S.One}.get(sign(exponent))
    if exponent.is_Integer:
        return base**exponent
    return (-1) ** (exponent.p % 2) * (-base) ** exponent if exponent.is_Rational and exponent.q % 2 else None
