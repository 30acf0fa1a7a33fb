"""The exact squared error of many means that are weighted by 1 over Euclidean distance.

It is thousands of surds, which sympy would take minutes to tidy and nobody would read. They are kept as
plain numbers, inside one sympy atom that can give its digits and its formula.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, cast

import flint
import sympy

from probwork import exact
from probwork.base import limits
from probwork.base.locking import one_thread_at_a_time
from probwork.exact import Number, Rational
from probwork.model.values import as_rational
from probwork.solvers.learning.knn.voting import Knn
from probwork.solvers.learning.tables.columns import Column
from probwork.solvers.learning.tables.dataset import Dataset

_SPARE_BITS = 32


class Surd(NamedTuple):
    """Neighbours whose weights add up to weight × √radicand, and their weighted errors to error × √radicand."""

    radicand: int
    error: Rational
    weight: Rational


# One row's error is the sum of its surds' errors over the sum of their weights.
RowError: TypeAlias = tuple[Surd, ...]


def row_errors(knn: Knn, rows: Dataset | None, actual: Column, k: int) -> Iterator[RowError]:
    target = knn.examples.target
    for batch, ranking in knn.rankings(rows, [k]):
        for at, row in enumerate(batch.tolist()):
            shares = knn.shares(ranking, at, k)
            errors = [
                as_rational(target.values[target.codes[voter]]) - as_rational(actual.value(row))
                for voter in shares
            ]
            squares = cast("list[Rational]", ranking.query.keys(ranking.places[at], list(shares)))
            yield _like_surds_gathered(errors, shares.values(), squares)


def _like_surds_gathered(
    errors: Iterable[Rational], shares: Iterable[Rational], squares: Sequence[Rational]
) -> RowError:
    if 0 in squares:
        squares = [int(square == 0) for square in squares]  # Rows at distance 0 take the whole vote.
    sums: dict[int, tuple[Rational, Rational]] = {}
    for error, share, square in zip(errors, shares, squares, strict=True):
        if square:
            # 1/√(p/q) is √(pq)/p, and √(pq) is a rational multiple of √n just where pqn is a square.
            own = square.numerator * square.denominator
            like = next((n for n in sums if flint.fmpz(n * own).is_square()), own)
            weight = share * Fraction(math.isqrt(like * own), like * square.numerator)
            error_so_far, weight_so_far = sums.get(like, (0, 0))
            sums[like] = error_so_far + error * weight, weight_so_far + weight
    return tuple(Surd(radicand, *pair) for radicand, pair in sums.items())


def sum_of_squares(rows: Iterable[RowError]) -> Number:
    """Unlike surds are linearly independent, so an error is rational only if each of them gives the same one."""
    rational: Rational = 0
    irrational = []
    for row in rows:
        error, *others = {Fraction(surd.error) / surd.weight for surd in row}
        if others:
            irrational.append(row)
        else:
            rational += error**2
    return SquaredErrors(rational, tuple(irrational)) if irrational else exact.tidy(rational)


class SquaredErrors(sympy.AtomicExpr):  # type: ignore[misc]
    """A rational number plus the square of each row's error."""

    is_commutative = is_positive = is_number = True

    def __new__(cls, rational: Rational, rows: tuple[RowError, ...]) -> Any:
        number = super().__new__(cls)
        number.rational, number.rows, number.balls = rational, rows, {}
        return number

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.rational, self.rows

    _hashable_content = __getnewargs__

    @property
    def in_words(self) -> str:
        return "(a sum of squared surds)"

    def _sympystr(self, _: object) -> str:
        def added(row: RowError, amounts: Iterable[Rational]) -> str:
            pairs = zip(amounts, (surd.radicand for surd in row), strict=True)
            return " + ".join("{}*sqrt({})".format(*map(exact.spell_for_sympy, pair)) for pair in pairs)

        squares = (
            f"(({added(row, (s.error for s in row))})/({added(row, (s.weight for s in row))}))**2"
            for row in self.rows
        )
        return f"({' + '.join([exact.spell_for_sympy(self.rational), *squares])})"

    def _ball(self, bits: int) -> flint.arb:
        if bits not in self.balls:
            limits.PRECISION.check(bits)
            with flint.ctx.workprec(bits):
                errors = (_error_ball(row, bits) for row in self.rows)
                self.balls[bits] = sum((e * e for e in errors), exact.enclose(self.rational, bits))
        ball: flint.arb = self.balls[bits]
        return ball

    @one_thread_at_a_time
    def _eval_evalf(self, bits: int) -> sympy.Float:
        precision = 256
        while self._ball(precision).rel_accuracy_bits() < bits + _SPARE_BITS:
            precision *= 4
        mantissa, exponent = map(int, self._ball(precision).mid().man_exp())
        return sympy.Float(mantissa, precision=bits + _SPARE_BITS) * sympy.Integer(2) ** exponent


def _error_ball(row: RowError, bits: int) -> flint.arb:
    error = weight = flint.arb(0)
    for surd in row:
        root = flint.arb(surd.radicand).sqrt()
        error += root * exact.enclose(surd.error, bits)
        weight += root * exact.enclose(surd.weight, bits)
    return error / weight
