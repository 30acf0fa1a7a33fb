"""The measures, which a solver must find, and the relations between events."""

from functools import partial

from probwork.builtins.records import BuiltIn, Trait

_measure = partial(BuiltIn, page="language", reader="measures.of_variables", traits=Trait.MEASURE)
_relation = partial(BuiltIn, page="language", traits=Trait.MEASURE | Trait.RELATION)

MEASURES = (
    _measure(
        "P(A); P(A | B)",
        "the probability of an event",
        "x ~ die; P(x = 6 | x > 3)",
        "1/3",
        reader="measures.of_event",
        aliases=("p", "Pr", "PR", "pr", "prob"),
        traits=Trait.MEASURE | Trait.NOTATION | Trait.ESTIMABLE,
    ),
    _measure(
        "odds(A)",
        "P(A) / P(not A)",
        "odds(die = 6)",
        "1/5",
        reader="measures.of_event",
        traits=Trait.MEASURE | Trait.NOTATION,
    ),
    _measure(
        "n(A)",
        "how many cases an event has, out of `n(all)`",
        "n(all) = 60; P(A) = 1/4; n(A)",
        "15",
        reader="measures.of_event",
        traits=Trait.MEASURE | Trait.NOTATION,
    ),
    _measure(
        "E(X)",
        "the expected value",
        "E(die)",
        "7/2",
        traits=Trait.MEASURE | Trait.MOMENT | Trait.NOTATION | Trait.ESTIMABLE,
    ),
    _measure(
        "Var(X)",
        "the variance",
        "Var(die)",
        "35/12",
        aliases=("V",),
        traits=Trait.MEASURE | Trait.MOMENT | Trait.NOTATION | Trait.ESTIMABLE,
    ),
    _measure(
        "SD(X)",
        "the standard deviation",
        "SD(pick({0, 4}))",
        "2",
        aliases=("sd",),
        traits=Trait.MEASURE | Trait.MOMENT | Trait.NOTATION | Trait.ESTIMABLE,
    ),
    _measure(
        "Cov(X, Y)",
        "the covariance",
        "x ~ die; y ~ die; Cov(x, x + y)",
        "35/12",
        traits=Trait.MEASURE | Trait.MOMENT,
    ),
    _measure(
        "Corr(X, Y)", "the correlation", "x ~ die; Corr(x, 7 - x)", "−1", traits=Trait.MEASURE | Trait.MOMENT
    ),
    _measure("median(X)", "the least x with P(X ≤ x) ≥ 1/2", "median(2d6)", "7", page="experiments"),
    _measure(
        "mode(X)",
        "the most likely value",
        "mode(2d6)",
        "7",
        page="experiments",
        reader="measures.of_any_variable",
    ),
    _measure(
        "quantile(X, q)",
        "the least x with P(X ≤ x) ≥ q",
        "quantile(die, 0.75)",
        "5",
        page="experiments",
        reader="measures.quantile",
    ),
    _measure(
        "dist(X)",
        "the whole distribution",
        "dist(die)",
        "table",
        page="experiments",
        reader="measures.of_any_variable",
    ),
    BuiltIn(
        "simulate(P(A), runs = 10000)",
        "an estimate of a P, E, Var or SD, with its 95% interval",
        "simulate(P(die = 6), runs = 1000)",
        "estimate",
        page="simulation",
        reader="simulations.misplaced",
        options={"runs": (), "seed": ()},
    ),
)
RELATIONS = (
    _relation(
        "independent(A, B, …)",
        "that the events or variables are mutually independent",
        "x ~ die; ask independent(x is even, x <= 2)",
        "true",
        reader="measures.independence",
    ),
    _relation(
        "pairwise_independent(A, B, …)",
        "that each two of them are independent",
        "a ~ coin; b ~ coin; ask pairwise_independent(a = H, b = H, a = b)",
        "true",
        reader="measures.independence",
    ),
    _relation(
        "exclusive(A, B, …)",
        "that at most one of the events happens",
        "exclusive(A, B); P(A and B)",
        "0",
        reader="measures.overlap",
    ),
    _relation(
        "partition(A, B, …)",
        "that exactly one of the events happens",
        "partition(A, B); P(A) = 0.3; P(B)",
        "7/10",
        reader="measures.overlap",
    ),
    _relation(
        "equally_likely(A, B, …)",
        "that the events have one probability",
        "partition(A, B, C); equally_likely(A, B, C); P(A)",
        "1/3",
        reader="measures.equally_likely",
    ),
    _measure(
        "consistent()",
        "whether the facts can all hold",
        "P(A) = 0.7; P(B) = 0.6; consistent()",
        "true",
        reader="measures.consistent",
    ),
    _measure(
        "solve(x^2 = 4, x)",
        "the values of an unknown that make an equation hold",
        "solve(2x + 1 = 7, x)",
        "3",
        page="unknowns",
        reader="measures.solve",
    ),
    BuiltIn(
        "unknown(name, …)",
        "declares names to be unknown numbers",
        "unknown(rate); 2 * rate = 1; ask rate",
        "1/2",
        page="unknowns",
        reader="calls.misplaced_directive",
        traits=Trait.DIRECTIVE,
    ),
)
