"""A formula as a series in powers of x about 0, with each coefficient worked only when it is wanted."""

from collections.abc import Callable
from dataclasses import dataclass, field

import sympy

from probwork import exact
from probwork.base.errors import Unsolved
from probwork.base.stopwatch import timed
from probwork.exact import Number
from probwork.model.evaluate import bound_value
from probwork.solvers.calculus.symbols import Expr

_SMOOTH = (
    sympy.exp,
    sympy.log,
    sympy.sin,
    sympy.cos,
    sympy.asin,
    sympy.acos,
    sympy.atan,
    sympy.sinh,
    sympy.cosh,
    sympy.erf,
)
_MOST_LEADING_ZEROS = 200


@dataclass
class Series:
    """No power below `start` appears. `rule` gives a coefficient, and may use the earlier ones."""

    start: int
    rule: Callable[[int], Number]
    known: list[Number] = field(default_factory=list)

    def __getitem__(self, power: int) -> Number:
        while len(self.known) <= power - self.start:
            found = self.rule(self.start + len(self.known))
            self.known.append(found if exact.is_rational(found) else exact.tidy(sympy.expand_mul(found)))
        return self.known[power - self.start] if power >= self.start else 0

    def __mul__(self, other: "Series") -> "Series":
        def convolution(power: int) -> Number:
            shares = ((self[i], power - i) for i in timed(range(self.start, power - other.start + 1)))
            return exact.total(own * other[rest] for own, rest in shares if own != 0)

        return Series(self.start + other.start, convolution)


@dataclass
class Expansions:
    """The series of formulas in x. Each is kept, since the derivative of a function such as exp holds itself."""

    x: sympy.Symbol
    made: dict[Expr, Series] = field(default_factory=dict)

    def of(self, formula: Expr) -> Series:
        if formula not in self.made:
            self.made[formula] = self._new(formula)
        return self.made[formula]

    def _new(self, formula: Expr) -> Series:
        scale, degree = formula.as_coeff_exponent(self.x)
        if not scale.has(self.x) and degree.is_Integer:
            return Series(int(degree), lambda power: exact.tidy(scale) if power == degree else 0)
        if formula.is_Add:
            terms = list(map(self.of, formula.args))
            return Series(
                min(term.start for term in terms), lambda power: exact.total(term[power] for term in terms)
            )
        if formula.is_Mul:
            first, rest = formula.as_two_terms()
            return self.of(first) * self.of(rest)
        if formula.is_Pow and not formula.exp.has(self.x):
            return self._power(formula)
        if formula.is_Pow:
            return self._function(sympy.exp(formula.exp * sympy.log(formula.base), evaluate=False))
        if isinstance(formula, sympy.tan):
            return self.of(sympy.sin(*formula.args) / sympy.cos(*formula.args))
        if isinstance(formula, _SMOOTH):
            return self._function(formula)
        raise self._none(formula)

    def _power(self, formula: Expr) -> Series:
        """g = f^n satisfies f g′ = n f′ g, which gives each coefficient of g from those before it."""
        base, n = self.of(formula.base), exact.tidy(formula.exp)
        lead = self._first_power(base, formula)
        if lead and type(n) is not int:
            raise self._none(formula)
        start = lead * int(n) if lead else 0

        def rule(power: int) -> Number:
            if (k := power - start) == 0:
                return exact.power(base[lead], n)
            shares = ((j, base[lead + j]) for j in timed(range(1, k + 1)))
            terms = ((n * j + j - k) * own * series[power - j] for j, own in shares if own != 0)
            return exact.divide(exact.total(terms), k * base[lead])

        series = Series(start, rule)
        return series

    def _function(self, formula: Expr) -> Series:
        """Its value at 0, and then its derivative's series, integrated term by term."""
        inner = self.of(formula.args[0])
        if any(inner[power] != 0 for power in range(inner.start, 0)):
            raise self._none(formula)
        u = sympy.Dummy()
        outer: Expr = formula.func(u)
        if not all(
            part.subs(u, inner[0]).is_finite or exact.unknowns_in(inner[0]) for part in (outer, outer.diff(u))
        ):
            raise self._none(formula)
        slope = outer.diff(u).xreplace({outer: formula, u: formula.args[0]})

        def rule(power: int) -> Number:
            if power == 0:
                return bound_value(outer, {u: inner[0]})
            shares = ((j, inner[j]) for j in timed(range(1, power + 1)))
            return exact.divide(
                exact.total(j * own * self.of(slope)[power - j] for j, own in shares if own != 0), power
            )

        return Series(0, rule)

    def _first_power(self, series: Series, formula: Expr) -> int:
        for power in range(series.start, series.start + _MOST_LEADING_ZEROS):
            own = exact.simplest(series[power])
            if exact.unknowns_in(own) or exact.sign(own):
                return power
        raise self._none(formula)

    def _none(self, formula: Expr) -> Unsolved:
        return Unsolved(
            f"`{exact.spell(formula)}` has no series in whole powers of {self.x} that can be found here.",
            mend=f"Use a formula that is smooth at {self.x} = 0, or one divided by a power of {self.x}.",
        )
