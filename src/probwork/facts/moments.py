"""Means and covariances of variables whose values are not listed."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from itertools import combinations, permutations

import sympy

from probwork import exact
from probwork.errors import ProbworkError
from probwork.facts.algebra.conditions import relation
from probwork.facts.algebra.polynomials import ONE, Polynomial
from probwork.facts.outcomes import cuts, is_direct_test, is_undeclared
from probwork.facts.parameters import Parameters
from probwork.model.model import Model
from probwork.model.terms import Apply, If, Term, Variable, const
from probwork.model.values import Value

# Past this many variables, only each pair's covariance is kept within its bounds.
_LARGEST_MINOR = 4


class Moments:
    """The moments within each case. A case is a joint outcome, or a stratum of a variable that stands apart."""

    def __init__(self, model: Model, parameters: Parameters) -> None:
        self.model, self.parameters = model, parameters
        self.variables: dict[sympy.Dummy, Variable] = {}
        self._symbols: dict[Term, sympy.Dummy] = {}
        self._known: dict[Hashable, dict[tuple[Variable, ...], Polynomial]] = {}
        self._cells: dict[Hashable, Mapping[Term, Value]] = {}

    def with_symbols(self, term: Term) -> Term:
        """The term with a symbol for each value that its cell does not fix."""
        if is_direct_test(term, self.model):
            return term
        if not isinstance(term, Variable) or not is_undeclared(term, self.model):
            return term.with_parts(self.with_symbols)
        symbol = self._symbols.setdefault(term, sympy.Dummy(str(term.name)))
        self.variables[symbol] = term
        return If(Apply("in", (term, const(tuple(cuts(self.model.domains[term]))))), term, const(symbol))

    def monomials(self, value: Value, term: Term) -> list[tuple[tuple[Variable, ...], exact.Number]]:
        """A value as products of variables, each with its coefficient."""
        symbols = [symbol for symbol in self.variables if symbol in exact.unknowns_in(value)]
        if not symbols:
            return [((), value)]
        if not value.is_polynomial(*symbols):
            mend = "List the variable's values, or give its distribution."
            raise ProbworkError("Means and variances say nothing exact about this.", term.span, mend)
        return [
            (
                tuple(
                    self.variables[s] for s, power in zip(symbols, powers, strict=True) for _ in range(power)
                ),
                a,
            )
            for powers, a in sympy.Poly(value, *symbols).terms()
        ]

    def mean_of(
        self, product: tuple[Variable, ...], case: Hashable, cells: Mapping[Term, Value]
    ) -> Polynomial:
        self._cells[case] = cells
        if len(product) == 2:
            return self._own(product, case) + self._own(product[:1], case) * self._own(product[1:], case)
        return self._own(product, case) if product else ONE

    def _own(self, product: tuple[Variable, ...], case: Hashable) -> Polynomial:
        """A mean, a covariance, or a higher moment, which nothing here constrains."""
        product = tuple(sorted(product, key=lambda variable: variable.name))
        known = self._known.setdefault(case, {})
        if product not in known:
            names = ", ".join(str(variable.name) for variable in product)
            name = f"Cov({names})" if len(product) == 2 else f"E({names.replace(', ', ' ')})"
            name = f"Var({product[0].name})" if product == product[:1] * 2 else name
            known[product] = self.parameters.new(name, is_loose=len(product) > 2)
        return self.parameters.region.reduced(known[product])

    def constrain(self) -> None:
        """Say what is true of any moments. Call it once all that are needed have been asked for."""
        self._refuse_chebyshev()
        for case, known in list(self._known.items()):
            varying = list(dict.fromkeys(v for product in known if len(product) == 2 for v in product))
            for size in range(1, len(varying) + 1 if len(varying) <= _LARGEST_MINOR else 3):
                for chosen in combinations(varying, size):
                    self.parameters.region.add(relation(self._determinant(chosen, case), ">="))
            for product in list(known):
                if len(product) == 1 and product[0] in self._cells[case]:
                    self._keep_in_cell(product[0], case, product[0] in varying)
                if len(varying) > _LARGEST_MINOR:
                    self.parameters.all[min(known[product].variables)].is_loose = True

    def _refuse_chebyshev(self) -> None:
        """Tight bounds on a probability from a variance are beyond z3, and a distribution is what was forgotten."""
        spread = (
            v
            for case, known in self._known.items()
            for p in known
            if len(p) == 2
            for v in p
            if v in self._cells[case]
        )
        for variable in spread:
            if (
                len(
                    {cells[variable] for cells in self._cells.values() if variable in cells}
                    - {*self.model.domains[variable].values}
                )
                > 1
            ):
                message = f"A mean and a variance do not give the probabilities of `{variable.name}`."
                raise ProbworkError(
                    message, mend=f"Name its distribution, as in `{variable.name} ~ Normal(50, sd = 5)`."
                )

    def _determinant(self, variables: Sequence[Variable], case: Hashable) -> Polynomial:
        """Covariances are possible just when no such determinant is negative."""
        return Polynomial.total(
            reduce(
                Polynomial.__mul__,
                (
                    self._own((variable, variables[other]), case)
                    for variable, other in zip(variables, order, strict=True)
                ),
                Polynomial.constant((-1) ** sum(a > b for a, b in combinations(order, 2))),
            )
            for order in permutations(range(len(variables)))
        )

    def _keep_in_cell(self, variable: Variable, case: Hashable, has_variance: bool) -> None:
        mean, cell, room = self._own((variable,), case), self._cells[case][variable], []
        points = cuts(self.model.domains[variable])
        if below := [point for point in points if exact.compare(point, cell) < 0]:
            room.append(mean - self.parameters.quotient(below[-1]).top)
        if above := [point for point in points if exact.compare(point, cell) > 0]:
            room.append(self.parameters.quotient(above[0]).top - mean)
        if len(room) == 2 and has_variance:
            room.append(room[0] * room[1] - self._own((variable, variable), case))
        for margin in room:
            self.parameters.region.add(relation(margin, ">"))
