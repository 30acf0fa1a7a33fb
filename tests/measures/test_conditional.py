"""`E(X | Y)` as a random variable, against plain listing."""

import random
from fractions import Fraction
from itertools import product
from statistics import mean, pvariance

import pytest

from tests.helpers import last, rules, value

FORMS = ("a + b", "max(a, b)", "a * b", "a - b", "min(a, 2 * b)")


@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_listing(seed):
    first, second = random.Random(seed).sample(FORMS, 2)
    rolls = [{"a": Fraction(a), "b": Fraction(b)} for a, b in product(range(1, 5), range(1, 4))]
    pairs = [(eval(first, {}, roll), eval(second, {}, roll)) for roll in rolls]
    cases = {y: [x for x, other in pairs if other == y] for _, y in pairs}
    model = f"a ~ die(4); b ~ die(3); X = {first}; Y = {second}; ask "
    assert last(model + "E(X | Y)").entries == {int(y): mean(xs) for y, xs in cases.items()}
    assert value(model + "Var(E(X | Y))") == pvariance([mean(cases[y]) for _, y in pairs])
    assert value(model + "E(Var(X | Y))") == mean(pvariance(cases[y]) for _, y in pairs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X ~ Uniform(0, 1); Y ~ Uniform(0, X); Z = E(Y | X); ask P(Z > 1/8)", "3/4"),
        ("N ~ Geometric(1/3); S = sum(dice(N)); ask Var(E(S | N))", "147/2"),
        ("X ~ Poisson(2); Y ~ Poisson(3); ask Var(E(X | X + Y))", "4/5"),
        ("T >= 0; E(T) = 4; Var(T) = 2; N ~ Poisson(3T); ask Var(E(N | T))", "18"),
        ("N ~ die; E(X | N) = 3N; Var(X | N) = 2; ask Var(X)", "113/4"),
        ("N ~ Poisson(5); E(X | N) = 2N; Var(X | N) = 3N; ask Var(X)", "35"),
        ("U ~ Uniform(0, 1); P(A | U) = U^2; ask P(A)", "1/3"),
        ("Y in {1, 2, 3}; P(Y = 1) = 0.2; P(Y = 2) = 0.5; P(A | Y) = Y/4; ask P(Y = 3 | A)", "3/7"),
        ("E(Var(X | Y)) = 3; Var(E(X | Y)) = 2; ask Var(X)", "5"),
        ("N ~ Poisson(4); X ~ Binomial(N, p); E(X | N) = N/4; ask p", "1/4"),
        ("a ~ die; b ~ die; W ~ Normal(E(a | a + b), sd = 1); ask E(W)", "7/2"),
    ],
)
def test_values(text, expected):
    assert value(text) == Fraction(expected)


def test_a_variance_about_a_random_mean_goes_by_total_variance():
    assert rules("M ~ Uniform(0, 6); X ~ Normal(M, sd = 2); ask Var(X)")[-1] == "total_variance"


def test_a_parameter_out_of_range_is_still_a_fault():
    assert last("Y ~ Normal(0, sd = 1); X ~ Poisson(Y); ask E(X | Y)").status == "error"


def test_an_open_value_is_named():
    assert "E(X | Y = 2)" in last("Y in {1, 2}; P(Y = 1) = 1/2; E(X | Y = 1) = 3; ask Var(E(X | Y))").message
