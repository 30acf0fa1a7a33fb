"""The distributions of sums, maxima and minima that have no name of their own."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import flint
import sympy
from sympy import S

from probwork import exact, limits
from probwork.answers.maths import Math, Num, times
from probwork.distributions.calculus.symbols import Expr
from probwork.distributions.errors import Unsolved
from probwork.distributions.laws.continuous import Continuous
from probwork.distributions.laws.discrete import Binomial
from probwork.distributions.laws.law import Law, named, spelt, worth


@dataclass(frozen=True)
class Convolution(Law):
    """The sum of two independent binomials, from the product of their generating polynomials."""

    first: Binomial
    second: Binomial

    @cached_property
    def _product(self) -> flint.fmpq_poly:
        return self.first.generating * self.second.generating

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return S.Zero, self.first.n + self.second.n

    def density(self, k: Expr) -> Expr:
        return self.between(k, k)

    def between(self, low: Expr, high: Expr) -> Expr:
        return exact.to_sympy(exact.tidy(sum(self._product[k] for k in range(low, high + 1))))


@dataclass(frozen=True)
class UniformSum(Continuous):
    """A sum of independent uniforms, by its least value and the width of each. It takes numbers only."""

    start: Expr
    widths: sympy.Tuple

    def __str__(self) -> str:
        return f"a sum of {len(self.widths)} uniforms"

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return self.start, self.start + sum(self.widths)

    def below(self, x: Expr) -> Expr:
        """The corner of a box that a plane cuts off, by inclusion and exclusion over the box's corners."""
        corners = Counter({x - self.start: 1})
        for width in self.widths:
            beyond = {gap - width: -sign for gap, sign in corners.items() if exact.compare(gap, width) > 0}
            corners.update(beyond)
            limits.FORMULA_TERMS.check(len(corners), "This sum of uniforms")
        n = len(self.widths)
        volume = sympy.Add(*(sign * gap**n for gap, sign in corners.items())) / sympy.factorial(n)
        return volume / sympy.Mul(*self.widths)


@dataclass(frozen=True)
class Largest(Continuous):
    count: Expr
    each: Continuous
    convention = "At most x only when all n results are, so that P(largest ≤ x) = F(x)^n."

    def __str__(self) -> str:
        return f"the {type(self).__name__.lower()} of {spelt(self.count)} results of {self.each}"

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return self.each.ends

    def _side(self, x: Expr) -> Expr:
        """The chance that one result falls on the side of x where all of them must."""
        return self.each.below(x)

    def formula(self, x: Math) -> Math:
        at = worth(x)
        return Num(exact.tidy(self.count * self._side(at) ** (self.count - 1) * self.each.density(at)))

    def below(self, x: Expr) -> Expr:
        return self._side(x) ** self.count


@dataclass(frozen=True)
class Smallest(Largest):
    convention = "Above x only when all n results are, so that P(smallest > x) = (1 − F(x))^n."

    def _side(self, x: Expr) -> Expr:
        return 1 - self.each.below(x)

    def below(self, x: Expr) -> Expr:
        return 1 - self._side(x) ** self.count


@dataclass(frozen=True)
class Summed(Law):
    """A sum of independent results that has no named distribution. Only its mean and variance are known."""

    n: Expr
    each_mean: Expr
    each_variance: Expr
    convention = "With each result's mean μ and variance σ², a sum of n has mean nμ and variance nσ²."

    def __str__(self) -> str:
        return f"a sum of {spelt(self.n)} independent results"

    def formula(self, x: Math) -> Math:
        raise Unsolved(
            f"Only the mean and the variance of {self} can be found, as the distribution has no formula.",
            mend="For a sum S of many, `Normal(E(S), var = Var(S))` is close.",
        )

    def moment(self, power: int) -> Expr | None:
        mean = worth(self.mean)
        return (S.One, mean, worth(self.variance) + mean**2)[power] if power < 3 else None

    @property
    def mean(self) -> Math:
        return times(named("n", self.n), named("μ", self.each_mean))

    @property
    def variance(self) -> Math:
        return times(named("n", self.n), named("σ²", self.each_variance))

    def total(self, count: Expr) -> Law:
        return Summed(count * self.n, self.each_mean, self.each_variance)
