"""Rounding as schools teach it: halves go away from zero, and every digit shown is right."""

import decimal as decimals
from decimal import Decimal
from fractions import Fraction

import flint
import sympy

from probwork.exact.certified import compare, enclose, floor, sign
from probwork.exact.numbers import Number, is_rational, to_sympy

_UNBOUNDED = decimals.Context(prec=decimals.MAX_PREC, Emin=decimals.MIN_EMIN, Emax=decimals.MAX_EMAX)
_HUGE_SHIFT = 10_000


def _shifted(number: Number, places: int) -> Number:
    if is_rational(number):
        return number * Fraction(10) ** places
    if abs(places) > _HUGE_SHIFT:
        return number * sympy.exp(sympy.Mul(places, sympy.log(10), evaluate=False), evaluate=False)
    return number * to_sympy(Fraction(10) ** places)


def round_half_up(number: Number, places: int) -> Decimal:
    """The number to so many decimal places, its trailing zeros kept."""
    side = sign(number)
    units = side * floor(_shifted(side * number, places) + Fraction(1, 2))
    return Decimal(str(flint.fmpz(units))).scaleb(-places, _UNBOUNDED)


def _magnitude(positive: Number) -> int:
    """The whole part of log10."""
    bits = 64
    while not (ball := enclose(positive, bits)).rel_accuracy_bits() > 8:
        bits *= 4
    with flint.ctx.workprec(128):
        nearest = int((ball.log_base(10).mid() + 0.5).floor().unique_fmpz() or 0)
    return nearest if compare(_shifted(positive, -nearest), 1) >= 0 else nearest - 1


def significant(number: Number, figures: int) -> Decimal:
    """The number to so many significant figures."""
    side = sign(number)
    if not side:
        return Decimal(0)
    near = round_half_up(number, places := figures - 1 - _magnitude(side * number))
    # 0.99996 rounds up to 1.0000, which has one figure too many.
    return round_half_up(number, places - 1) if len(near.as_tuple().digits) > figures else near


def decimal(number: Number, figures: int = 4) -> tuple[str, bool]:
    """The decimal to show, and whether it is exact. The whole part of an everyday number is never rounded."""
    near = significant(number, figures)
    if figures <= near.adjusted() + 1 < 16:
        near = round_half_up(number, 1)
    exact = is_rational(number) and Fraction(near) == number
    near = near.normalize(_UNBOUNDED) if exact else near
    return format(near, "f" if -7 <= near.adjusted() < 16 else "e"), exact
