"""The functions of a printed table, a TI-84 and R. The letters in a usage say what each argument is to the family."""

from functools import partial

from probwork.builtins.records import BuiltIn, Trait

_short_form = partial(BuiltIn, page="notation", reader="calculators.short_form")
_function = partial(BuiltIn, page="notation", reader="calculators.of_standard_normal")

CALCULATORS = (
    _function(
        "Φ(z)",
        "the standard normal's area to the left of z",
        "Φ(0)",
        "1/2",
        evaluation="special.normal_area",
        aliases=("Phi",),
        traits=Trait.SAFE | Trait.FORMULA,
    ),
    _function(
        "invPhi(q); Φ⁻¹(q)",
        "the z that has an area of q to its left",
        "invPhi(1/2)",
        "0",
        evaluation="special.normal_score",
        aliases=("Φ⁻¹",),
    ),
    _function(
        "Γ(a); Γ(a, x)",
        "the gamma function, or the part of its integral above x",
        "Γ(5)",
        "24",
        reader="functions.of_numbers",
        evaluation="special.gamma",
    ),
    _function(
        "γ(a, x)",
        "the part of the gamma function's integral below x",
        "γ(1, ln(2))",
        "1/2",
        reader="functions.of_numbers",
        evaluation="special.lower_gamma",
    ),
    _short_form("BetaCDF(x, a, b)", "P(X ≤ x) for a Beta(a, b)", "BetaCDF(1/2, 2, 1)", "1/4"),
    _short_form(
        "root(x^2 = 2 | 1 < x < 2)",
        "the one solution of an equation between two ends",
        "root(x^2 = 4 | 1 < x < 3)",
        "2",
        reader="calculators.root",
    ),
    _short_form("binompdf(n, p, k)", "P(X = k) for a binomial, on a TI-84", "binompdf(4, 1/2, 2)", "3/8"),
    _short_form("binomcdf(n, p, k)", "P(X ≤ k) for a binomial, on a TI-84", "binomcdf(4, 1/2, 1)", "5/16"),
    _short_form("poissonpdf(mean, k)", "P(X = k) for a Poisson, on a TI-84", "e * poissonpdf(1, 2)", "1/2"),
    _short_form("poissoncdf(mean, k)", "P(X ≤ k) for a Poisson, on a TI-84", "e * poissoncdf(1, 1)", "2"),
    _short_form("geometpdf(p, k)", "P(X = k) for a geometric, on a TI-84", "geometpdf(1/2, 3)", "1/8"),
    _short_form("geometcdf(p, k)", "P(X ≤ k) for a geometric, on a TI-84", "geometcdf(1/2, 3)", "7/8"),
    _short_form(
        "normalcdf(low, high); normalcdf(low, high, mean, sd)",
        "P(low ≤ X ≤ high) for a normal, on a TI-84",
        "normalcdf(-1E99, 100, 100, 15)",
        "1/2",
    ),
    _short_form(
        "invNorm(q); invNorm(q, mean, sd)", "a normal's quantile, on a TI-84", "invNorm(0.5, 100, 15)", "100"
    ),
    _short_form("dbinom(k, n, p)", "P(X = k) for a binomial, in R", "dbinom(2, 4, 1/2)", "3/8"),
    _short_form("pbinom(k, n, p)", "P(X ≤ k) for a binomial, in R", "pbinom(1, 4, 1/2)", "5/16"),
    _short_form("dpois(k, mean)", "P(X = k) for a Poisson, in R", "e * dpois(2, 1)", "1/2"),
    _short_form("ppois(k, mean)", "P(X ≤ k) for a Poisson, in R", "e * ppois(1, 1)", "2"),
    _short_form("pnorm(x); pnorm(x, mean, sd)", "P(X ≤ x) for a normal, in R", "pnorm(100, 100, 15)", "1/2"),
    _short_form("qnorm(q); qnorm(q, mean, sd)", "a normal's quantile, in R", "qnorm(0.5, 100, 15)", "100"),
)
