"""Sums over whole numbers between unknown ends, cut into pieces wherever a comparison changes its answer.

A summand is worked once for a whole range, with a symbol for its index. If it asks a question that the range does
not settle, such as `j > i`, the range is cut at that place and each piece is worked afresh.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import sympy
from sympy import S

from probwork.base import limits
from probwork.base.errors import Unsolved
from probwork.exact.conditions import Provisos, being_whole
from probwork.solvers.calculus.harmonic import harmonic_parts
from probwork.solvers.calculus.regions import AT_LEAST, EVERYWHERE, Condition, Region
from probwork.solvers.calculus.sums import summation
from probwork.solvers.calculus.symbols import Expr, Index, unused_symbol

Key = TypeVar("Key", bound=Hashable)
# A difference that passes 0 when given this much is bounded below, and is taken to be large.
_SLACK = 10**9


class NoFormula(Unsolved):
    def __init__(self) -> None:
        super().__init__("No formula was found for this.")


@dataclass
class _Cut(Exception):
    """The answer changes as the index reaches `at`."""

    index: Index
    at: Expr


class Indices:
    """The indices now being summed over, outermost first, and what has been taken for granted of the unknowns."""

    def __init__(self, known: Region, unknowns: frozenset[sympy.Symbol]) -> None:
        self.known, self._unknowns = known, unknowns
        self.ranges: dict[Index, tuple[Expr, Expr]] = {}
        self.provisos = Provisos()
        # The least value of each unknown, or difference of unknowns, for which the working holds.
        self.floors: dict[Expr, Expr] = {}
        self._pieces = 0

    def total(self, low: Expr, high: Expr, summand: Callable[[Expr], dict[Key, Expr]]) -> dict[Key, Expr]:
        """The sum from low to high of each entry of the summand."""
        if not (length := high - low + 1).atoms(Index) and not self._is_bounded(-length):
            self.require(length)
        if not self.holds(length):
            return {}
        index = Index(unused_symbol("ijklst", *self._unknowns, *self.ranges).name)
        found: dict[Key, Expr] = {}
        pieces = [(low, high)]
        while pieces:
            low, high = pieces.pop()
            self._pieces += 1
            limits.SUM_PIECES.check(self._pieces, "This formula")
            try:
                add_to(found, self._piece(index, low, high, summand))
            except _Cut as cut:
                if cut.index != index:
                    raise
                pieces += [(cut.at, high), (low, cut.at - 1)]
        return found

    def sum_of(self, low: Expr, high: Expr, summand: Callable[[Expr], Expr]) -> Expr:
        return self.total(low, high, lambda index: {None: summand(index)}).get(None, S.Zero)

    def _piece(
        self, index: Index, low: Expr, high: Expr, summand: Callable[[Expr], dict[Key, Expr]]
    ) -> dict[Key, Expr]:
        if high - low in (0, -1):
            return summand(low) if high == low else {}
        self.ranges[index] = low, high
        try:
            terms = summand(index)
        finally:
            del self.ranges[index]
        parts = {key: harmonic_parts(term, index, low, high, self.holds) for key, term in terms.items()}
        return {key: fractions + _summed(rest, index, low, high) for key, (fractions, rest) in parts.items()}

    def holds(self, gap: Expr) -> bool:
        """Whether gap ≥ 0, for every value in the ranges or for none."""
        if not _slopes(gap):
            return bool(gap >= 0)
        if self._is_granted(self._least(gap)):
            return True
        if self._is_granted(self._least(-gap - 1)):
            return False
        index = next((index for index in reversed(self.ranges) if index in gap.free_symbols), None)
        if index is None or abs(slope := _slopes(gap)[index]) != 1:
            raise NoFormula
        low, high = self.ranges[index]
        at = index - gap if slope == 1 else index + gap + 1
        if not self.holds(at - low):
            return bool(slope == 1)
        if not self.holds(high + 1 - at):
            return bool(slope != 1)
        raise _Cut(index, at)

    def are_equal(self, left: Expr, right: Expr) -> bool:
        return self.holds(left - right) and self.holds(right - left)

    def require(self, gap: Expr) -> None:
        """Keep to the unknowns for which gap ≥ 0, as a place must lie within its list."""
        least = self._least(gap)
        if least.free_symbols and not self._is_granted(least) and not self._is_bounded(-least):
            self.known = self.known.meet([Condition(least, AT_LEAST)]) or self.known
            self._keep_to(least)
        if not self.holds(gap):
            raise NoFormula

    def require_share(self, chance: Expr) -> None:
        """Keep to the unknowns for which a ratio of whole numbers lies between 0 and 1."""
        top, bottom = map(sympy.expand, sympy.fraction(sympy.cancel(chance)))
        if not (chance.free_symbols - self.ranges.keys()) <= self.known.wholes | self._sizes():
            raise NoFormula
        for gap in (bottom - 1, top, bottom - top):
            if not self._is_rising_from_zero(gap):
                self.require(gap)

    def _sizes(self) -> set[Expr]:
        return {symbol for size in self.floors for symbol in size.free_symbols}

    def _is_rising_from_zero(self, gap: Expr) -> bool:
        """For a curve such as i² − 1, whose ends do not bound it: whether it has no negative coefficient from there."""
        for index, (low, _) in reversed(self.ranges.items()):
            gap = gap.subs(index, low + sympy.Dummy(nonnegative=True))
        return bool(sympy.expand(gap).is_nonnegative)

    def _least(self, gap: Expr) -> Expr:
        for index, (low, high) in reversed(self.ranges.items()):
            if slope := _slopes(gap).get(index):
                gap += slope * ((low if slope > 0 else high) - index)
        return gap

    def _is_bounded(self, gap: Expr) -> bool:
        return self.known.signs(gap + _SLACK) <= AT_LEAST

    def _is_granted(self, gap: Expr) -> bool:
        """Whether gap ≥ 0 once the unknowns are large enough, which is then taken for granted."""
        if not (slopes := _slopes(gap)):
            return bool(gap >= 0)
        constant, varying = gap.as_coeff_Add()
        if varying in self.floors and self.floors[varying] + constant >= 0:
            return True
        if self.known.signs(gap) <= AT_LEAST or (
            not self._is_bounded(-gap) and (min(slopes.values()) > 0 or self._is_bounded(gap))
        ):
            self._keep_to(gap)
            return True
        return False

    def _keep_to(self, gap: Expr) -> None:
        constant, varying = gap.as_coeff_Add()
        scale, varying = varying.primitive()
        floor = sympy.ceiling(-constant / scale)
        self.floors[varying] = max(floor, self.floors.get(varying, floor))
        unsure = sorted(gap.free_symbols - self.known.wholes, key=str)
        self.provisos.keep_to(*map(being_whole, unsure))


def add_to(totals: dict[Key, Expr], more: dict[Key, Expr]) -> dict[Key, Expr]:
    for key, amount in more.items():
        totals[key] = totals.get(key, S.Zero) + amount
    return totals


@lru_cache(maxsize=4096)
def _slopes(gap: Expr) -> dict[Expr, Expr]:
    """The coefficient of each symbol. Only a whole-number line can be compared by its ends."""
    slopes = dict(gap.as_coefficients_dict())
    if not all(by.is_Integer and (term.is_Symbol or term is S.One) for term, by in slopes.items()):
        raise NoFormula
    return {term: by for term, by in slopes.items() if term.is_Symbol}


@lru_cache(maxsize=4096)
def _summed(term: Expr, index: Index, low: Expr, high: Expr) -> Expr:
    if index not in term.free_symbols:
        return term * (high - low + 1)
    if (found := summation(term, index, low, high, EVERYWHERE)).has(sympy.Sum):
        raise NoFormula
    return found
