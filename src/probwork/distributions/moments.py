"""Means, by a sum or an integral, and the moments of a sum of named distributions, by their own formulas."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import sympy

from probwork import exact
from probwork.answers import Step, Worked, maths
from probwork.answers.maths import Math
from probwork.distributions.calculus.symbols import Expr, results_in
from probwork.distributions.calculus.tidying import neat
from probwork.distributions.laws.law import Law, shown, worth
from probwork.distributions.outcomes import Outcomes
from probwork.distributions.probabilities import evidence_name, opening_steps
from probwork.distributions.steps.lines import MOST_SHOWN, equation, known
from probwork.distributions.steps.totals import total_steps
from probwork.measures.tables import powers_in
from probwork.model.describe import describe, describe_condition
from probwork.model.terms import TRUE, Measure, Term, expectation
from probwork.steps import rules
from probwork.steps.terms import name_of

_RULES_FOR_SUMS = {"E": rules.LINEARITY, "Var": rules.INDEPENDENT_VARIANCES, "Cov": rules.BILINEARITY}


class _Multiple(NamedTuple):
    """A term of a sum: `by` times a moment of a result, which has this formula."""

    by: Expr
    result: Expr
    formula: Math


@dataclass
class Moments:
    """The moments that one question needs. The outcomes hold the values of `factors`."""

    asked: Measure
    factors: tuple[Term, ...]
    outcomes: Outcomes
    wants_steps: bool

    @cached_property
    def _opening(self) -> list[Step]:
        return opening_steps(self.asked, self.outcomes)

    def _worked(self, value: Expr, steps: Callable[[], list[Step]]) -> Worked:
        return Worked(value, (*self._opening, *steps()) if self.wants_steps else ())

    def mean(self, term: Term) -> Worked:
        measure, outcomes = expectation(term, self.asked.given), self.outcomes
        if linear := self._linear(term):
            shift, parts = linear
            return self._of_sum(
                measure, [_Multiple(by, x, law.mean) for x, (by, law) in parts.items()], shift
            )
        powers = {self.factors.index(factor): power for factor, power in powers_in(term).items()}
        total = outcomes.total(lambda *values: sympy.Mul(*(values[at] ** n for at, n in powers.items())))
        if measure.given == TRUE:
            return self._worked(total.at(0), lambda: total_steps(name_of(measure), total, 0))
        widths = outcomes.widths
        value = outcomes.share_of(total.at(widths))

        def steps() -> list[Step]:
            part = maths.chance_of(f"{describe(term)}; {describe_condition(measure)}", name="E")
            evidence = known(evidence_name(measure, widths), outcomes.size)
            line = equation(name_of(measure), maths.over(known(part, total.at(widths)), evidence), value)
            return [*total_steps(part, total, widths), rules.CONDITIONAL.step(line)]

        return self._worked(value, steps)

    def covariance_of_sums(self, measure: Measure) -> Worked | None:
        """Only a result that is in both sums counts: its variance, times its two multipliers."""
        if not (left := self._linear(measure.operands[0])) or not (
            right := self._linear(measure.operands[-1])
        ):
            return None
        shared = [
            _Multiple(by * right[1][x][0], x, law.variance)
            for x, (by, law) in left[1].items()
            if x in right[1]
        ]
        return self._of_sum(measure, shared, sympy.S.Zero)

    def _linear(self, of: Term) -> tuple[Expr, dict[Expr, tuple[Expr, Law]]] | None:
        """The term as a constant plus multiples of independent results that have a known mean and variance."""
        if len(self.outcomes.cases) != 1 or self.asked.given != TRUE or of not in self.factors:
            return None
        (case,) = self.outcomes.cases
        if case.mass.region.bounds or case.mass.points or case.mass.weight != 1:
            return None
        value = exact.to_sympy(case.values[self.factors.index(of)])
        constant, parts = sympy.S.Zero, dict[Expr, tuple[Expr, Law]]()
        for term in sympy.Add.make_args(sympy.expand_mul(value)):
            inside = results_in(term)
            if not inside:
                constant += term
                continue
            by, x = term.as_independent(*inside, as_Add=False)
            law = case.mass.laws.get(x)
            if not (law and law.mean and law.variance and law.symbols.isdisjoint(case.mass.laws)):
                return None
            parts[x] = (parts.get(x, (0,))[0] + by, law)
        return constant, {x: parts[x] for x in case.mass.laws if x in parts}

    def _of_sum(self, measure: Measure, multiples: list[_Multiple], shift: Expr) -> Worked:
        values = [neat(worth(each.formula)) for each in multiples]
        value = neat(shift + sympy.Add(*(each.by * own for each, own in zip(multiples, values, strict=True))))
        return self._worked(
            value, lambda: _sum_steps(measure, list(zip(multiples, values, strict=True)), shift, value)
        )


def _sum_steps(
    measure: Measure, multiples: list[tuple[_Multiple, Expr]], shift: Expr, value: Expr
) -> list[Step]:
    word, noun = ("E", "mean") if measure.name == "E" else ("Var", "variance")
    rule, steps, terms = rules.FAMILY_MOMENT.titled(f"The {noun} of the distribution"), [], list[Math]()
    for (by, x, formula), moment in multiples:
        own = known(maths.chance_of(str(x), name=word), moment)
        if len(steps) < MOST_SHOWN:
            steps.append(rule.step(equation(own.name, formula, moment)))
        if len(multiples) == 1 and own.name == name_of(measure):
            return steps
        terms.append(own if by == 1 else maths.times(shown(by), own))
    shifted = terms if shift == 0 else [*terms, shown(shift)]
    formula = maths.plus(*shifted) if len(terms) <= 2 * MOST_SHOWN else shown(value)
    return [*steps, _RULES_FOR_SUMS[measure.name].step(equation(name_of(measure), formula, value))]
