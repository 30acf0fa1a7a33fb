"""Means and covariances of variables whose values are not listed."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from itertools import chain, combinations, permutations, repeat

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.exact.lazy import sympy
from probwork.model.model import Model
from probwork.model.terms import Apply, If, Term, Variable, const
from probwork.model.values import Value, as_number
from probwork.solvers.facts.algebra.conditions import relation
from probwork.solvers.facts.algebra.polynomials import ONE, Polynomial
from probwork.solvers.facts.outcomes import cuts, is_direct_test, is_undeclared
from probwork.solvers.facts.parameters import Parameters

# Past this many variables, only each pair's covariance is kept within its bounds.
_LARGEST_MINOR = 4


class Moments:
    """The moments within each case. A case is a joint outcome, or a stratum of a variable that is factored out."""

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
        value = as_number(value)
        symbols = [symbol for symbol in self.variables if symbol in exact.unknowns_in(value)]
        if not symbols:
            return [((), value)]
        if not exact.to_sympy(value).is_polynomial(*symbols):
            mend = "List the variable's values, or give its distribution."
            raise ProbworkError("Means and variances say nothing exact about this.", term.span, mend)
        variables = [self.variables[symbol] for symbol in symbols]
        return [
            (tuple(chain.from_iterable(map(repeat, variables, powers))), coefficient)
            for powers, coefficient in sympy.Poly(value, *symbols).terms()
        ]

    def mean_of(
        self, product: tuple[Variable, ...], case: Hashable, cells: Mapping[Term, Value]
    ) -> Polynomial:
        self._cells[case] = cells
        if len(product) == 2:
            return self._own(product, case) + self._own(product[:1], case) * self._own(product[1:], case)
        return self._own(product, case) if product else ONE

    def _own(self, product: tuple[Variable, ...], case: Hashable) -> Polynomial:
        """A mean, a covariance, or a higher moment, which little here constrains."""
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
        for case, known in self._known.items():
            for product in list(known):
                if product == product[:1] * 4:
                    self._constrain_fourth(product[0], case)
            varying = list(dict.fromkeys(v for product in known if len(product) == 2 for v in product))
            self._constrain_covariances(varying, case)
            for (variable,) in [product for product in known if len(product) == 1]:
                if variable in self._cells[case]:
                    self._keep_in_cell(variable, case, variable in varying)

    def _constrain_covariances(self, varying: list[Variable], case: Hashable) -> None:
        for variable in varying:
            if variable in self._cells[case]:
                self._refuse_several_gaps(variable)
        is_large = len(varying) > _LARGEST_MINOR
        for size in range(1, 3 if is_large else len(varying) + 1):
            for chosen in combinations(varying, size):
                self.parameters.region.add(relation(self._determinant(chosen, case), ">="))
        for moment in self._known[case].values() if is_large else ():
            self.parameters.all[min(moment.variables)].is_loose = True

    def _constrain_fourth(self, variable: Variable, case: Hashable) -> None:
        """X and its square have covariances too."""
        m1, m2, m3, m4 = (self.mean_of((variable,) * power, case, self._cells[case]) for power in range(1, 5))
        of_square = m4 - m2 * m2
        for minor in (of_square, (m2 - m1 * m1) * of_square - (m3 - m1 * m2) ** 2):
            self.parameters.region.add(relation(minor, ">="))

    def _refuse_several_gaps(self, variable: Variable) -> None:
        """A variance beside probabilities is beyond z3, and a distribution is most likely what was forgotten."""
        held = {cells[variable] for cells in self._cells.values() if variable in cells}
        if len(held.difference(self.model.domains[variable].values)) > 1:
            message = f"A mean and a variance do not give the probabilities of `{variable.name}`."
            mend = f"Name its distribution, as in `{variable.name} ~ Normal(50, sd = 5)`."
            raise ProbworkError(message, mend=mend)

    def _determinant(self, variables: Sequence[Variable], case: Hashable) -> Polynomial:
        """Covariances are possible just when no such determinant is negative."""
        terms = []
        for order in permutations(range(len(variables))):
            swaps = sum(earlier > later for earlier, later in combinations(order, 2))
            entries = (
                self._own((variables[row], variables[column]), case) for row, column in enumerate(order)
            )
            terms.append(reduce(Polynomial.__mul__, entries, Polynomial.constant((-1) ** swaps)))
        return Polynomial.total(terms)

    def _keep_in_cell(self, variable: Variable, case: Hashable, has_variance: bool) -> None:
        mean, cell, room = self._own((variable,), case), as_number(self._cells[case][variable]), []
        points = cuts(self.model.domains[variable])
        if below := [point for point in points if exact.compare(point, cell) < 0]:
            room.append(mean - self.parameters.quotient(below[-1]).top)
        if above := [point for point in points if exact.compare(point, cell) > 0]:
            room.append(self.parameters.quotient(above[0]).top - mean)
        if len(room) == 2 and has_variance:
            room.append(room[0] * room[1] - self._own((variable, variable), case))
        for margin in room:
            self.parameters.region.add(relation(margin, ">"))
