"""The means and covariances of sums of multiples, from those of the variables in them."""

import sympy
from sympy import S

from probwork import exact
from probwork.answers import Step, maths
from probwork.model.rewrite import linear_form
from probwork.model.terms import TRUE, Term
from probwork.solvers.calculus.symbols import Expr, Result, results_in
from probwork.solvers.calculus.tidying import neat
from probwork.solvers.calculus.working import scaled
from probwork.solvers.distributions.laws.law import shown
from probwork.solvers.distributions.reading.scripts import Script
from probwork.solvers.distributions.steps.lines import equation, known
from probwork.steps import rules


class NotLinear(Exception):
    """The question is about more than sums of multiples, so the general method must take it."""


class LinearMoments:
    """A form is a constant plus multiples of the `symbols`. Every moment is `given` these words."""

    def __init__(self, script: Script, given: str = "") -> None:
        self.script, self.given = script, given
        self.symbols: dict[Term, Result] = {}
        self.means: dict[Expr, Expr] = {}
        self.covariances: dict[frozenset[Expr], Expr] = {}
        self.steps: list[Step] = []

    def called(self, name: str, *forms: Expr) -> maths.Call:
        return maths.chance_of(", ".join(map(exact.spell, forms)), self.given, name)

    def form(self, term: Term) -> Expr:
        def opened(part: Term) -> Term:
            return part if part in self.symbols else self.script.definition(part)

        parts = {part: exact.to_sympy(by) for part, by in linear_form(term, opened).items()}
        if any(part != TRUE and part not in self.symbols for part in parts):
            raise NotLinear
        return sympy.Add(*(by * self.symbols.get(part, S.One) for part, by in parts.items()))

    def mean(self, form: Expr) -> Expr:
        return neat(form.xreplace(self.means))

    def multiples(self, first: Expr, second: Expr) -> dict[tuple[Expr, Expr], Expr]:
        """How often each covariance counts in that of two forms."""
        found: dict[tuple[Expr, Expr], Expr] = {}
        for x in results_in(first):
            for y in results_in(second):
                pair = (y, x) if str(y) < str(x) else (x, y)
                found[pair] = found.get(pair, 0) + first.diff(x) * second.diff(y)
        return {pair: by for pair, by in found.items() if by != 0}

    def covariance(self, first: Expr, second: Expr) -> Expr:
        multiples = self.multiples(first, second).items()
        return neat(sympy.Add(*(by * self.covariances[frozenset(pair)] for pair, by in multiples)))

    def known(self, first: Expr, second: Expr) -> maths.Known:
        name = self.called("Var", first) if first == second else self.called("Cov", first, second)
        return known(name, self.covariance(first, second))

    def found_mean(self, form: Expr) -> maths.Known:
        found = known(self.called("E", form), self.mean(form))
        if not form.is_Symbol:
            terms = [
                scaled(form.diff(x), known(self.called("E", x), self.means[x])) for x in results_in(form)
            ]
            constant = form.xreplace(dict.fromkeys(self.means, S.Zero))
            total = maths.plus(*terms, *([shown(constant)] if constant != 0 else []))
            self.steps.append(rules.LINEARITY.step(equation(found.name, total, self.mean(form))))
        return found

    def found_covariance(self, first: Expr, second: Expr) -> maths.Known:
        found = self.known(first, second)
        if not (first.is_Symbol and second.is_Symbol):
            terms = (scaled(by, self.known(*pair)) for pair, by in self.multiples(first, second).items())
            rule = rules.VARIANCE_OF_SUM if first == second else rules.BILINEARITY
            self.steps.append(
                rule.step(equation(found.name, maths.plus(*terms), self.covariance(first, second)))
            )
        return found
