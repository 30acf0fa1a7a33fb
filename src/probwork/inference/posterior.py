"""From priors and likelihoods to a posterior: the one routine behind Bayes' theorem and naive Bayes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from probwork.answers import Equation, Step, maths
from probwork.answers.maths import Math


@dataclass(frozen=True)
class Hypothesis:
    """A cause or a class. Its prior and likelihoods are `Known`, so that they show as names and as numbers."""

    name: str
    prior: Math
    likelihoods: tuple[Math, ...]

    @property
    def score(self) -> Math:
        return maths.times(self.prior, *self.likelihoods)


@dataclass(frozen=True)
class Posterior:
    """Hypotheses of which exactly one is true, and the evidence that was seen."""

    hypotheses: Sequence[Hypothesis]
    evidence: str

    @cached_property
    def total_probability(self) -> Equation:
        return Equation(maths.chance_of(self.evidence), maths.plus(*(each.score for each in self.hypotheses)))

    def bayes(self, hypothesis: Hypothesis) -> Equation:
        name = maths.chance_of(hypothesis.name, self.evidence)
        return Equation(name, maths.over(hypothesis.score, self.total_probability.known))

    def steps(self, hypothesis: Hypothesis) -> tuple[Step, ...]:
        return (
            Step("total_probability", "Total probability", (self.total_probability,)),
            Step("bayes", "Bayes' theorem", (self.bayes(hypothesis),)),
        )
