"""The mean or the variance of one result: by its family's formula, or derived where that formula is what is asked."""

from sympy import S

from probwork.answers import Note, Step, maths
from probwork.answers.maths import Math
from probwork.solvers.calculus.regions import Region
from probwork.solvers.calculus.symbols import Expr, Result
from probwork.solvers.calculus.tidying import neat
from probwork.solvers.distributions.laws.continuous import Beta, Gamma, Uniform
from probwork.solvers.distributions.laws.discrete import Binomial, Geometric, NegativeBinomial, Poisson
from probwork.solvers.distributions.laws.law import Law, worth
from probwork.solvers.distributions.outcomes import Outcomes
from probwork.solvers.distributions.steps.lines import equation, known
from probwork.solvers.distributions.steps.moves import by_definition
from probwork.steps import rules

# The families that are sums of simpler results, and what is added.
_AS_SUMS: dict[type[Law], str] = {
    Binomial: "independent trials, each 1 with probability {p} and otherwise 0. "
    "Each has mean {p} and variance {p} − {p}².",
    NegativeBinomial: "independent geometric waits, one for each success. "
    "Each has mean 1/{p} and variance (1 − {p})/{p}².",
}


def moment_steps(name: Math, word: str, x: Result, outcomes: Outcomes, is_asked: bool) -> list[Step]:
    """`word` is E or Var. With a letter for each parameter, to quote the formula would be to assume the answer."""
    law, source = outcomes.cases[0].mass.laws[x], outcomes.sources[x]
    formula = law.mean if word == "E" else law.variance
    assert formula is not None
    value, noun = neat(worth(formula)), "mean" if word == "E" else "variance"
    is_general = is_asked and bool(law.symbols) and all(p.is_Symbol or p in (0, 1) for p in law.parameters)
    is_general &= source.trial == source.family
    if is_general and isinstance(law, Uniform | Gamma | Beta | Geometric | Poisson):
        return _derived(name, word, x, law, value, outcomes.known)
    notes = []
    if is_general and type(law) in _AS_SUMS and (count := law.parameters[0]) != 1:
        each = _AS_SUMS[type(law)].format(p=law.parameters[1])
        notes = [Note(f"{x} is the sum of {count} {each} So the {noun}s add.")]
    line = equation(name, formula, value)
    return [rules.FAMILY_MOMENT.step(*notes, line, title=f"The {noun} of the distribution")]


def _derived(name: Math, word: str, x: Result, law: Law, value: Expr, where: Region) -> list[Step]:
    if word == "E":
        return [by_definition(name, x, law, x, value, where)]
    mean, square = (
        known(maths.chance_of(f"{x}{sign}", name="E"), neat(law.moment(power) or S.Zero))
        for power, sign in ((1, ""), (2, "²"))
    )
    return [
        by_definition(mean.name, x, law, x, worth(mean), where),
        by_definition(square.name, x, law, x**2, worth(square), where),
        rules.VARIANCE.step(equation(name, maths.minus(square, maths.power(mean, 2)), value)),
    ]
