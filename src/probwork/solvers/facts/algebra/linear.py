"""Examples and bounds over linear relations, as exact linear programs."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from probwork import exact
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.solvers.facts.algebra.conditions import Relation
from probwork.solvers.facts.algebra.extent import Bound, Extent
from probwork.solvers.facts.algebra.polynomials import ONE, Polynomial, Quotient
from probwork.solvers.facts.algebra.simplex import Simplex

# A variable of this module's own: the margin of the strict relations, or the scale of a quotient.
_EXTRA = -1


class _Program:
    """That each polynomial is at least 0. A variable that may be negative is the difference of two columns."""

    def __init__(self, polynomials: Iterable[Polynomial], variables: Iterable[int]) -> None:
        rows, unsigned = [], set[int]()
        for polynomial in dict.fromkeys(polynomials):
            if len(polynomial.terms) == len(polynomial.variables) == 1 and min(polynomial.terms.values()) > 0:
                unsigned |= polynomial.variables
            else:
                rows.append(polynomial)
        self.variables = sorted(unsigned.union(variables, *(row.variables for row in rows)))
        self.columns = [(v, side) for v in self.variables for side in ((1,) if v in unsigned else (1, -1))]
        self.simplex = Simplex([self._row(row)[0] for row in rows], len(self.columns))

    def _row(self, polynomial: Polynomial) -> tuple[list[int], int]:
        scale = math.lcm(*(int(a.q) for a in polynomial.terms.values()))
        whole = {monomial: int(a.p) * (scale // int(a.q)) for monomial, a in polynomial.terms.items()}
        return [*(side * whole.get((v,), 0) for v, side in self.columns), whole.get((), 0)], scale

    def maximum(self, objective: Polynomial) -> Number:
        row, scale = self._row(objective)
        best = self.simplex.maximum(row)
        return sympy.oo if best is None else exact.tidy(best / scale)

    def point(self) -> dict[int, Number]:
        point: dict[int, Number] = dict.fromkeys(self.variables, Fraction(0))
        for (variable, side), value in zip(self.columns, self.simplex.point(), strict=True):
            point[variable] += side * value
        return point


def _closed(relations: Iterable[Relation]) -> list[Polynomial]:
    return [
        side
        for r in relations
        for side in ((r.polynomial, -r.polynomial) if r.sign == "=" else (r.polynomial,))
    ]


def example(relations: Sequence[Relation]) -> dict[int, Number] | None:
    margin = Polynomial.variable(_EXTRA)
    strict = [relation.polynomial - margin for relation in relations if relation.sign == ">"]
    program = _Program([*_closed(r for r in relations if r.sign != ">"), *strict, margin, ONE - margin], ())
    if not program.simplex.is_feasible or (strict and program.maximum(margin) == 0):
        return None
    return program.point()


def extent(relations: Sequence[Relation], quantity: Quotient) -> Extent:
    """The relations must have a solution, and make the quantity's bottom positive."""
    rows, objective = _closed(relations), quantity.top
    if quantity.bottom.variables:
        rows, objective = _without_bottom(rows, quantity)
    program = _Program(rows, objective.variables)
    low, high = -program.maximum(-objective), program.maximum(objective)
    if low == high:
        return Extent.of([low])
    lowest, highest = (Bound(end, not _is_reached(relations, quantity, end)) for end in (low, high))
    return Extent(lowest, highest)


def _without_bottom(rows: list[Polynomial], quantity: Quotient) -> tuple[list[Polynomial], Polynomial]:
    """Charnes and Cooper: scale every variable so that the bottom is 1, which leaves a linear objective."""

    def scaled(polynomial: Polynomial) -> Polynomial:
        return Polynomial({monomial or (_EXTRA,): a for monomial, a in polynomial.terms.items()})

    unit = scaled(quantity.bottom) - ONE
    variable = min(unit.variables)
    solution = {variable: unit.solved_for(variable)}
    *rows, objective = (scaled(row).substituted(solution) for row in (*rows, ONE, quantity.top))
    return rows, objective


def _is_reached(relations: Sequence[Relation], quantity: Quotient, end: Number) -> bool:
    if not exact.is_rational(end):
        return False
    if all(relation.sign != ">" for relation in relations):
        return True
    return (
        example([*relations, Relation(quantity.top - quantity.bottom * Polynomial.constant(end), "=")])
        is not None
    )
