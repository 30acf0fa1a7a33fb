"""The precision that a quiz asks for, and the interval that it then accepts. The one is made from the other."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from probwork import exact
from probwork.answers.prose import Prose
from probwork.exact import Number
from probwork.syntax.words import PROBABILITY
from probwork.teaching.key import Asked
from probwork.teaching.paragraphs import in_figures, measure_asked

# The fourth figure is asked for only where a known mistake would otherwise pass.
_FIGURES = (3, 4)
# Both systems hold an answer as a float, which has 15 figures to rely on.
_FLOAT_FIGURES = 15
# An interval's centre has so many more places than its tolerance.
_GUARD_PLACES = 4
_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_STATED = re.compile(
    rf"\b(?P<count>\d|{'|'.join(_COUNTS)})[\s$]*"
    r"(?:(?P<places>decimal places?|decimals|places? of decimals|d\.? ?p)|significant (?:figure|digit)s?|s\.? ?f"
    r"|sig\.? ?figs?)\b|nearest (?:whole number|integer)",
    re.IGNORECASE,
)


class _Precision(NamedTuple):
    """So many decimal places, or else significant figures."""

    digits: int
    are_places: bool


@dataclass(frozen=True)
class Interval:
    centre: Decimal
    tolerance: Decimal

    def meets(self, other: "Interval") -> bool:
        return abs(self.centre - other.centre) <= self.tolerance + other.tolerance

    def holds(self, other: "Interval") -> bool:
        """Whether the other's centre is in it."""
        return abs(self.centre - other.centre) <= self.tolerance

    def clear_of(self, others: Iterable["Interval"]) -> "Interval":
        """Narrowed until it reaches no more than half-way to any other centre."""
        halves = (abs(self.centre - other.centre) / 2 for other in others if other != self)
        return Interval(self.centre, min([self.tolerance, *halves]))


@dataclass(frozen=True)
class Ruler:
    """What students type is the answer times 10^`shift`, or its reciprocal.

    It is wanted to so many `figures`, or else to within `tolerance`, for which `precision` has the words.
    """

    precision: str
    figures: int = 0
    tolerance: Fraction = Fraction(0)
    shift: int = 0
    is_reciprocal: bool = False

    @property
    def instruction(self) -> str:
        if not self.figures and not self.tolerance:
            return "Give the exact number, in digits with no commas."
        if self.is_reciprocal:
            return f"Write the answer as “1 in N”, and give N as a number {self.precision}, with no commas."
        if self.shift:
            scaling = f"{'Multiply' if self.shift > 0 else 'Divide'} the answer by 10^{abs(self.shift)}"
            return f"{scaling}, and give that as a decimal {self.precision}."
        return f"Give your answer {self.precision}, as a decimal and not a fraction or a percentage."

    def around(self, value: Number) -> Interval | None:
        """What is typed by those who reach this value and round it as asked. Nothing, if it cannot be typed."""
        if self.is_reciprocal and exact.is_zero(value):
            return None
        typed = exact.divide(1, value) if self.is_reciprocal else value * Fraction(10) ** self.shift
        typed = exact.tidy(typed)
        if exact.is_zero(typed):
            return Interval(Decimal(0), _decimal(self.tolerance))
        if abs(magnitude := _magnitude(typed)) > 2 * _FLOAT_FIGURES:
            return None
        tolerance = _decimal(_half_unit(self.figures - 1 - magnitude) if self.figures else self.tolerance)
        centre = exact.round_half_up(typed, _GUARD_PLACES - (tolerance or Decimal(1)).adjusted())
        return Interval(centre, tolerance)

    def confusions(self, right: Number, wrong: Sequence[Number]) -> int:
        """How many of the wrong values could be typed as the right one is."""
        accepted = self.around(right)
        return sum(accepted.meets(other) for other in map(self.around, wrong) if accepted and other)


def ruler_for(
    asked: Asked, right: Number, wrong: Sequence[Number], text: Sequence[Prose], most_places: int
) -> Ruler:
    """The teacher's own precision, or else the fewest figures that tell the right answer from the wrong ones."""
    is_chance = measure_asked(asked.entry.statement) in PROBABILITY
    is_count = type(right) is int and not is_chance and abs(right) < 10**_FLOAT_FIGURES
    magnitude = 0 if exact.is_zero(right) else _magnitude(right)
    # What is said of all the questions gives way to `within`, and does not round a count.
    stated = _stated(text[:1] if asked.within or is_count else text)
    if asked.within or (stated and stated.are_places):
        places = stated and stated.digits - (0 if stated.are_places else magnitude + 1)
        return _absolute(Fraction(asked.within or 0), places, magnitude, most_places)
    if stated:
        return _relative(stated.digits, magnitude, is_chance, most_places)
    if is_count:
        return Ruler("")
    kept = most_places + magnitude + 1
    if kept == _FIGURES[0] - 1:
        return _absolute(Fraction(0), most_places, magnitude, most_places)
    counts = [figures for figures in _FIGURES if figures <= kept] or _FIGURES
    rulers = (_relative(figures, magnitude, is_chance, most_places) for figures in counts)
    return min(rulers, key=lambda ruler: ruler.confusions(right, wrong))


def _stated(text: Sequence[Prose]) -> _Precision | None:
    """The precision that the nearest text names."""
    for prose in text:
        for found in reversed(list(_STATED.finditer(str(prose)))):
            if not (count := found["count"]):
                return _Precision(0, are_places=True)
            number = int(count) if count.isdecimal() else _COUNTS.index(count.casefold())
            if number or found["places"]:
                return _Precision(number, bool(found["places"]))
    return None


def _absolute(within: Fraction, places: int | None, magnitude: int, most_places: int) -> Ruler:
    """Whoever rounds to the places that the text asks for must be right, however narrow `within` is."""
    tolerance = within if places is None else max(within, _half_unit(places))
    is_typable = tolerance >= _half_unit(most_places) and magnitude < _FLOAT_FIGURES
    shift = 0 if is_typable else max(-magnitude, -most_places - _magnitude(tolerance))
    scaled = tolerance * Fraction(10) ** shift
    if shift or within == tolerance or places is None or places < 0:
        return Ruler(f"to within {in_figures(scaled)}", tolerance=scaled, shift=shift)
    precision = (
        f"{places} decimal place{'' if places == 1 else 's'}" if places else "the nearest whole number"
    )
    return Ruler(f"to {precision}", tolerance=scaled)


def _relative(figures: int, magnitude: int, is_chance: bool, most_places: int) -> Ruler:
    """An answer with more places than the quiz keeps, or past a float's whole numbers, is typed in another form."""
    precision = f"to {figures} significant figure{'' if figures == 1 else 's'}"
    excess = figures - 1 - most_places
    if excess <= magnitude < _FLOAT_FIGURES:
        return Ruler(precision, figures)
    if is_chance and max(excess, 2) < -magnitude < _FLOAT_FIGURES:
        return Ruler(precision, figures, is_reciprocal=True)
    return Ruler(precision, figures, shift=max(0, excess) - magnitude)


def _magnitude(number: Number) -> int:
    """The power of ten of its first figure."""
    return exact.significant(number, _FLOAT_FIGURES).adjusted()


def _half_unit(places: int) -> Fraction:
    return Fraction(1, 2) / Fraction(10) ** places


def _decimal(number: Fraction) -> Decimal:
    return exact.significant(exact.tidy(number), _FLOAT_FIGURES).normalize()


def in_full(number: Decimal) -> str:
    """With no exponent, which not every reader takes."""
    return format(number.normalize(), "f")
