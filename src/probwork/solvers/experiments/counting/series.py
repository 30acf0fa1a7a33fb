"""Weights as polynomials. A total rides along as an exponent, so that flint does the convolutions."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import flint

from probwork import exact
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.values import as_whole

Weight = Any


class Series:
    """Polynomials with one indeterminate for each total, and one for each weight that is a formula.

    With neither, they are plain whole numbers.
    """

    def __init__(self, totals: int, weights: Iterable[Number]) -> None:
        self.totals = totals
        self.formulas = list(dict.fromkeys(weight for weight in weights if type(weight) is not int))
        size = totals + len(self.formulas)
        self.ring = flint.fmpz_mpoly_ctx.get(("x", size), "lex") if size else None
        self.one: Weight = self.ring.constant(1) if self.ring else flint.fmpz(1)

    def of(self, weight: Number) -> Weight:
        if type(weight) is int or self.ring is None:
            return flint.fmpz(as_whole(weight))
        return self.ring.gen(self.totals + self.formulas.index(weight))

    def monomial(self, gains: tuple[int, ...]) -> Weight:
        if self.ring is None or not any(gains):
            return 1
        return self.ring.term(exp_vec=gains + (0,) * len(self.formulas))

    def length(self, weight: Weight) -> int:
        return len(weight) if self.ring else 1

    def power_length(self, weight: Weight, power: int) -> int:
        """At most how many terms the power has."""
        if not isinstance(weight, flint.fmpz_mpoly):
            return 1
        box = math.prod(int(degree) * power + 1 for degree in weight.degrees())
        return min(box, math.comb(power + len(weight) - 1, power))

    def terms(self, weight: Weight) -> Iterator[tuple[tuple[int, ...], Number]]:
        """Each combination of gains, with its weight as an ordinary number."""
        if self.ring is None:
            yield from [((), int(weight))] if weight else ()
            return
        for exponents, coefficient in weight.terms():
            powers = tuple(map(int, exponents))
            number: Number = int(coefficient)
            if self.formulas:
                number = exact.tidy(sympy.Mul(number, *map(pow, self.formulas, powers[self.totals :])))
            yield powers[: self.totals], number
