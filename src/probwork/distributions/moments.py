"""Means, variances, covariances and correlations."""

from collections.abc import Callable
from dataclasses import dataclass, field

import sympy
from sympy import oo

from probwork import exact
from probwork.answers import Step, Worked, maths
from probwork.answers.maths import Known, Math
from probwork.distributions.calculus.signs import square_root
from probwork.distributions.calculus.symbols import Expr, is_endless, results_in
from probwork.distributions.calculus.tidying import neat
from probwork.distributions.laws.law import Law, shown, worth
from probwork.distributions.population import Population, Reader
from probwork.distributions.probabilities import evidence_name, opening_steps
from probwork.distributions.steps.lines import MOST_SHOWN, equation, known
from probwork.distributions.steps.totals import total_steps
from probwork.errors import Undefined
from probwork.exact import is_zero
from probwork.model.describe import describe, describe_condition
from probwork.model.terms import TRUE, Measure, Variable
from probwork.steps import rules
from probwork.steps.rules import Rule
from probwork.steps.terms import name_of


def moment(reader: Reader, measure: Measure) -> Worked:
    population = reader.population(measure.given, measure.operands)
    wants_steps = reader.model.wants_steps
    work = _Moments(
        measure, population, opening_steps(measure, population) if wants_steps else [], wants_steps
    )
    found = {
        "E": lambda: work.mean(0),
        "Var": lambda: work.covariance(0, 0),
        "SD": lambda: work.deviation(0),
        "Cov": lambda: work.covariance(0, 1),
        "Corr": work.correlation,
    }[measure.name]()
    return Worked(found.value, tuple(work.steps))


@dataclass
class _Moments:
    measure: Measure
    population: Population
    steps: list[Step]
    wants_steps: bool
    _means: dict[int, Known] = field(default_factory=dict)

    def _name(self, word: str, words: str) -> Math:
        return maths.chance_of(words, describe_condition(self.measure), word)

    def _words(self, place: int, bracketed: bool = False) -> str:
        term = self.measure.operands[place]
        return f"({describe(term)})" if bracketed and not isinstance(term, Variable) else describe(term)

    def _found(self, rule: Rule, name: Math, formula: Math, value: Expr) -> Known:
        if self.wants_steps:
            self.steps.append(rule.step(equation(name, formula, value)))
        return known(name, value)

    def _expectation(self, words: str, formula: Callable[..., Expr]) -> Known:
        population, name = self.population, self._name("E", words)
        total, widths = population.total(formula), population.widths
        if self.measure.given == TRUE:
            self.steps += total_steps(name, total, 0) if self.wants_steps else []
            return known(name, total.at(0))
        part = maths.chance_of(f"{words}; {describe_condition(self.measure)}", name="E")
        self.steps += total_steps(part, total, widths) if self.wants_steps else []
        ratio = maths.over(
            known(part, total.at(widths)), known(evidence_name(self.measure, widths), population.size)
        )
        return self._found(
            rules.CONDITIONAL,
            name,
            ratio,
            population.share_of(total.at(widths)),
        )

    def _linear(self, place: int) -> tuple[Expr, dict[Expr, tuple[Expr, Law]]] | None:
        """The term as a constant plus multiples of independent results that have a known mean and variance."""
        if len(self.population.cases) != 1 or self.measure.given != TRUE:
            return None
        (case,) = self.population.cases
        if case.mass.region.bounds or case.mass.points or case.mass.weight != 1:
            return None
        value = exact.to_sympy(case.values[place])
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

    def _own(self, word: str, x: Expr, formula: Math | None, is_shown: bool) -> Known:
        assert formula is not None
        name, value = maths.chance_of(str(x), name=word), neat(worth(formula))
        if not is_shown:
            return known(name, value)
        noun = "mean" if word == "E" else "variance"
        return self._found(
            rules.FAMILY_MOMENT.titled(f"The {noun} of the distribution"), name, formula, value
        )

    def _combined(
        self, word: str, name: Math, terms: list[tuple[Expr, Expr, Math | None]], shift: Expr
    ) -> Known:
        owns = [
            (by, self._own("E" if word == "E" else "Var", x, formula, place < MOST_SHOWN))
            for place, (by, x, formula) in enumerate(terms)
        ]
        value = neat(shift + sympy.Add(*(by * worth(own) for by, own in owns)))
        if len(owns) == 1 and owns[0][1].name == name:
            return owns[0][1]
        parts = [own if by == 1 else maths.times(shown(by), own) for by, own in owns]
        formula = (
            maths.plus(*parts, *[shown(shift)] * (shift != 0))
            if len(parts) <= 2 * MOST_SHOWN
            else shown(value)
        )
        if word == "E":
            return self._found(rules.LINEARITY, name, formula, value)
        rule = rules.BILINEARITY if word == "Cov" else rules.INDEPENDENT_VARIANCES
        return self._found(rule, name, formula, value)

    def mean(self, place: int) -> Known:
        if place not in self._means and (linear := self._linear(place)):
            terms = [(by, x, law.mean) for x, (by, law) in linear[1].items()]
            self._means[place] = self._combined("E", self._name("E", self._words(place)), terms, linear[0])
        elif place not in self._means:
            self._means[place] = self._expectation(self._words(place), lambda *values: values[place])
        return self._means[place]

    def covariance(self, first: int, second: int) -> Known:
        is_variance = first == second
        words = self._words(first) if is_variance else f"{self._words(first)}, {self._words(second)}"
        name = self._name("Var" if is_variance else "Cov", words)
        if (left := self._linear(first)) and (right := self._linear(second)):
            shared = [
                (by * right[1][x][0], x, law.variance) for x, (by, law) in left[1].items() if x in right[1]
            ]
            return self._combined("Var" if is_variance else "Cov", name, shared, sympy.S.Zero)
        means = self.mean(first), self.mean(second)
        if any(is_endless(mean.value) for mean in means):
            raise Undefined(f"`{describe(self.measure)}` needs a finite mean, and this one is infinite.")
        sides = self._words(first, True), self._words(second, True)
        crossed = self._expectation(
            f"{sides[0]}²" if is_variance else " × ".join(sides),
            lambda *values: values[first] * values[second],
        )
        formula = maths.minus(crossed, maths.power(means[0], 2) if is_variance else maths.times(*means))
        value = worth(crossed) if is_endless(crossed.value) else neat(worth(formula))
        return self._found(rules.VARIANCE if is_variance else rules.COVARIANCE, name, formula, value)

    def deviation(self, place: int) -> Known:
        variance = self.covariance(place, place)
        name, value = (
            self._name("SD", self._words(place)),
            square_root(worth(variance), self.population.known),
        )
        return self._found(rules.STANDARD_DEVIATION, name, maths.Root(variance), value)

    def correlation(self) -> Known:
        covariance, spreads = self.covariance(0, 1), [self.deviation(0), self.deviation(1)]
        if any(spread.value == oo or is_zero(worth(spread)) for spread in spreads):
            raise Undefined(f"`{describe(self.measure)}` needs both variables to vary, by a finite amount.")
        formula = maths.over(covariance, maths.times(*spreads))
        return self._found(rules.CORRELATION, name_of(self.measure), formula, neat(worth(formula)))
