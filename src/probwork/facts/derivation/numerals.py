"""Numbers as the working writes them: in the user's own notation, and short enough to copy."""

import re
from functools import partial

import sympy

from probwork import exact
from probwork.answers.maths import Approximate, Math, Num, Spelling, as_decimal
from probwork.exact import Number
from probwork.facts.derivation import effort

_DECIMAL = re.compile(r"[.%]|[eE][-−]")
_PLACES = 30


def is_decimal(number: Num) -> bool:
    return bool(_DECIMAL.search(number.typed))


def like_those_in(formula: Math, is_chance: bool) -> Spelling:
    """Decimals give a decimal. Percentages give a percentage, if the result is a chance too."""
    decimals = [piece.typed for piece in formula.walk() if isinstance(piece, Num) and is_decimal(piece)]
    is_percentage = is_chance and all("%" in text for text in decimals)
    return partial(as_decimal, places=_PLACES, is_percentage=is_percentage) if decimals else Num


def readable(number: Number, spelling: Spelling = Num, is_rounded: bool = False) -> Math:
    """A number, rounded if it is too long to copy or comes of others that were. Its value stays exact."""
    if exact.is_rational(number):
        is_long = number.denominator > (10 if is_rounded else 10**effort.DIGITS)
    elif number.free_symbols:
        return Num(sympy.factor(number) if _has_stacked_fraction(number) else number)
    else:
        is_long = is_rounded or number.count_ops() > effort.SIGNS
    spelt = spelling(number)
    has_many_digits = isinstance(spelt, Num) and len(spelt.typed.strip("−0.%")) > effort.DIGITS
    return Approximate(number, effort.FIGURES) if is_long or has_many_digits else spelt


def _has_stacked_fraction(formula: sympy.Expr) -> bool:
    bottoms = (power.base for power in formula.atoms(sympy.Pow) if power.exp == -1)
    terms = (term for bottom in bottoms for term in sympy.Add.make_args(bottom))
    return formula.count_ops() <= effort.CASES and any(sympy.denom(term) != 1 for term in terms)
