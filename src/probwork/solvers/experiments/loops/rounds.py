"""How much of the endless distribution of `rounds` a question needs: its first few values, and its moments."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from probwork import exact
from probwork.exact import Number, Rational
from probwork.model.operations import COMPARISONS
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Apply, Const, If, Term, Variable
from probwork.model.values import Value, as_bag, as_number
from probwork.solvers.experiments.shapes import whole_number

# Higher powers of `rounds` are not worth a solve each.
_HIGHEST_DEGREE = 12


@dataclass
class Horizon:
    """Past `last`, for each remainder by `period`, what is asked is a polynomial in `rounds`."""

    last: int = 0
    period: int = 1
    degree: int = 0


class Endless(Exception):
    """A term that has no horizon."""


class HorizonFinder:
    """`values_of` gives the values of a term that does not depend on the `counters`."""

    def __init__(self, counters: Iterable[Variable], values_of: Callable[[Term], Iterable[Value]]) -> None:
        self.counters, self.values_of = set(counters), values_of
        self.horizon = Horizon()

    def allow(self, term: Term, power: int) -> None:
        """Widen the horizon for the mean of this power of the term, or for its values if the power is 0."""
        degree = self._degree(term)
        if (degree and not power) or degree * power > _HIGHEST_DEGREE:
            raise Endless
        self.horizon.degree = max(self.horizon.degree, degree * power)

    def _degree(self, term: Term) -> int:
        if self.counters.isdisjoint(term.variables):
            return 0
        if isinstance(term, Variable):
            return 1
        degrees = [self._degree(part) for part in term.parts]
        match term:
            case _ if not any(degrees):
                return 0
            case Apply("+" | "-" | "negative" | "number" | "list" | "sum", _) | If():
                return max(degrees)
            case Apply("*", _):
                return sum(degrees)
            case Apply("/", _) if not degrees[1]:
                return degrees[0]
            case Apply("^", (_, power)) if (whole_number(power) or -1) >= 0:
                return degrees[0] * (whole_number(power) or 0)
        return self._settled_degree(term)

    def _settled_degree(self, term: Term) -> int:
        """The degree of a test, or of something else that settles down once `rounds` is large."""
        match term:
            case Apply(sign, (left, right)) if sign in COMPARISONS:
                self._settle(Apply("-", (left, right)))
            case Apply("in", (item, Const(members))) if all(map(exact.is_number, as_bag(members).counts)):
                for end in ("min", "max"):
                    self._settle(Apply("-", (item, Apply(end, (Const(members),)))))
            case Apply("even" | "odd", (number,)):
                self._repeat(number, 2)
            case Apply("mod", (number, modulus)) if whole_number(modulus):
                self._repeat(number, abs(whole_number(modulus) or 1))
            case Apply("min" | "max" as end, (Apply("list", (left, right)),)):
                is_rising = self._settle(Apply("-", (left, right)))
                return self._degree(left if is_rising == (end == "max") else right)
            case Apply("abs", (number,)):
                self._settle(number)
                return 1
            case _:
                raise Endless
        return 0

    def _slopes(self, number: Term) -> tuple[list[Rational], dict[Term, Number]]:
        form = linear_form(number)
        slopes = [form.pop(counter) for counter in list(form) if counter in self.counters]
        is_linear = all(self.counters.isdisjoint(term.variables) for term in form)
        if not is_linear or not all(map(exact.is_rational, slopes)):
            raise Endless
        return [slope for slope in slopes if exact.is_rational(slope) and slope], form

    def _settle(self, difference: Term) -> bool:
        """Reach past where a difference last changes sign, and say whether it ends up positive."""
        slopes, rest = self._slopes(difference)
        if len({slope > 0 for slope in slopes}) != 1:
            raise Endless
        reach = exact.total(
            abs(exact.to_sympy(factor)) * self._largest(term) for term, factor in rest.items()
        )
        slowest = min(max(slope, -slope) for slope in slopes)
        self.horizon.last = max(self.horizon.last, exact.floor(exact.divide(reach, slowest)))
        return bool(slopes[0] > 0)

    def _largest(self, term: Term) -> int:
        values = [1] if term == TRUE else list(self.values_of(term))
        if not all(map(exact.is_number, values)):
            raise Endless
        return max(-exact.floor(side * as_number(value)) for value in values for side in (1, -1))

    def _repeat(self, number: Term, modulus: int) -> None:
        slopes, _ = self._slopes(number)
        periods = (Fraction(slope, modulus).denominator for slope in slopes)
        self.horizon.period = math.lcm(self.horizon.period, *periods)
