"""Estimates against known values. Each must lie within twice its interval, which is 4 standard errors."""

import math

import numpy as np
import pytest
from scipy import stats

import probwork
from probwork.solvers.simulation import intervals
from tests.helpers import last

UNIFORM_STEPS = "t = 0\nrepeat\n t = t + Uniform(0, 1)\nuntil t > 1"
WALK = "m = 5\nwhile m > 0\n m = m + pick({1: 1, -1: 3})\nend"
RAIN = "P(rain) = 0.3; P(wet | rain) = 0.9; P(wet | no rain) = 0.2"


def assert_near(model, question, truth, folder="."):
    found = last(f"{model}\nask simulate({question}, runs = 2000)", folder)
    assert found.status == "estimate", str(found)
    assert found.low < found.high
    assert 2 * found.low - found.decimal <= truth <= 2 * found.high - found.decimal


@pytest.mark.parametrize(
    ("model", "question", "truth"),
    [
        ("d ~ shuffle(deck)", "P(any(rank(d[i]) = rank(d[i + 1]) for i in 1..51))", 0.95452),
        ("x ~ shuffle(1..20)", "P(count(x[i] < x[i + 1] for i in 1..19) >= 11)", 0.22068),
        ("x ~ draw(2, {red: 3, blue: 2})", "P(all(x is red))", 0.3),
        ("c ~ chance(1/2); b ~ pick({1, 0})", "P(c and b = 1)", 0.25),
        ("", "P(die + die = 7)", 1 / 6),
        ("x ~ die", "P(sqrt(x)^2 = x and x > E(x))", 0.5),
        ("x ~ die; y ~ x + die; c ~ copies(3, y)", "Var(sum(c) + y)", 70 / 3),
        ("x ~ die", "Var(sum(trials(3, x + die)))", 35),
        ("x ~ die\nif x > 4\n y = 10\nelse\n y = die\nend", "E(y)", 17 / 3),
        ("t = 0\nrepeat die\n t = t + rounds\nend", "E(t)", 28 / 3),
        (UNIFORM_STEPS, "E(rounds)", math.e),
        (UNIFORM_STEPS, "Var(rounds)", 0.76579),
        (UNIFORM_STEPS, "P(rounds > 3 | rounds > 2)", 1 / 3),
        (WALK, "E(rounds)", 10),
        (WALK, "SD(rounds)", 5.4772),
        ("x ~ trials(6, Uniform(0, 1))", "P(all(sort(x)[i + 1] - sort(x)[i] > 0.04 for i in 1..5))", 0.26214),
        ("X ~ Exponential(mean = 2); Y ~ Gamma(3, scale = 2); given X + Y < 6", "E(X)", 1.0474),
        ("b ~ Uniform(0, 1); h ~ Binomial(10, b)", "E(b | h = 7)", 2 / 3),
        ("X ~ Uniform(0, 1)", "P(X + (1 - X) = 1 and exp(log(X)) = X and X < 1/sqrt(2))", 0.5**0.5),
        ("X ~ Beta(0.01, 0.01)", "P(0 < X < 1)", 1),
        ("X ~ Normal(0, sd = 1)", "E(exp(X))", math.e**0.5),
        ("X ~ density(k*x^2, x, 0, 3)", "E(X)", 9 / 4),
        ("X ~ density(1/(2 sqrt(x)), x, 0, 1)", "P(X < 0.01)", 0.1),
        ("X ~ density(if x < 1 or x > 2 then 1/2 else 0, x, 0, 3)", "P(1 < X < 2)", 0),
        ("X ~ density(1/(pi*(1 + x^2)), x, -inf, inf)", "P(X > 1)", 1 / 4),
        ("X ~ density(exp(x), x, -inf, 0)", "E(X)", -1),
        ("a ~ Uniform(1, 2); X ~ density(a*exp(-a*x), x, 0, inf)", "E(X)", math.log(2)),
        ("X ~ Binomial(n, p); E(X) = 4; Var(X) = 4/3", "P(X = 6)", 64 / 729),
        (f"{RAIN}; network()", "P(rain | wet)", 27 / 41),
        (RAIN, "P(rain | wet)", 27 / 41),
        ("P(rain) = 0.3; X ~ if rain then Poisson(4) else Poisson(1)", "P(rain | X = 2)", 0.2545),
        ("P(A) = 0.3; x ~ die; independent(A, x)", "P(A and x > 3)", 0.15),
        ("", "E(die = 7)", 0),
        ("", "Var(coin = H)", 1 / 4),
    ],
)
def test_an_estimate_is_near_the_truth(model, question, truth):
    assert_near(model, question, truth)


@pytest.mark.parametrize(
    ("trial", "mean", "variance"),
    [
        ("Bernoulli(0.3)", 0.3, 0.21),
        ("Binomial(10, 0.3)", 3, 2.1),
        ("Hypergeometric(10, 4, 5)", 2, 2 / 3),
        ("Geometric(1/4)", 4, 12),
        ("NegativeBinomial(3, 1/2)", 6, 6),
        ("Poisson(3)", 3, 3),
        ("pmf({0: 1/4, 2: 3/4})", 1.5, 0.75),
        ("Uniform(2, 8)", 5, 3),
        ("Normal(1, sd = 3)", 1, 9),
        ("Normal(1, var = 3)", 1, 3),
        ("Exponential(rate = 2)", 0.5, 0.25),
        ("Exponential(mean = 2)", 2, 4),
        ("Gamma(3, rate = 2)", 1.5, 0.75),
        ("Gamma(3, scale = 2)", 6, 12),
        ("Beta(1/2, 3/2)", 0.25, 1 / 16),
    ],
)
def test_each_family_has_its_mean_and_variance(trial, mean, variance):
    assert_near(f"X ~ {trial}", "E(X)", mean)
    assert_near(f"X ~ {trial}", "Var(X)", variance)


def test_a_loaded_network(tmp_path):
    variables = "".join(
        f"variable {name} {{ type discrete [ 2 ] {{ on, off }}; }}\n" for name in ("Tap", "Hose")
    )
    tables = "probability ( Tap ) { table 0.3, 0.7; }\nprobability ( Hose | Tap ) { (on) 0.9, 0.1; (off) 0.2, 0.8; }"
    (tmp_path / "garden.bif").write_text(f"network garden {{ }}\n{variables}{tables}")
    assert_near('network("garden.bif")', "P(Tap = on | Hose = on)", 27 / 41, tmp_path)


def test_the_seed_decides_the_estimate():
    asked = "ask simulate(E(die + Normal(0, sd = 1)), runs = 100{})\n"
    text = "".join(map(asked.format, ["", ", seed = 0", ", seed = 1"]))
    usual, same, other = (answer.decimal for answer in probwork.solve(text))
    assert usual == same != other


@pytest.mark.parametrize(
    ("interval", "sample", "truth"),
    [
        (intervals.share, lambda chance: chance.random(200) < 0.001, 0.001),
        (intervals.share, lambda chance: chance.random(200) < 0.4, 0.4),
        (intervals.mean, lambda chance: chance.exponential(size=1000), 1),
        (intervals.mean, lambda chance: 50.0 * (chance.random(1000) < 0.01), 0.5),
        (intervals.variance, lambda chance: chance.exponential(size=10_000), 1),
        (intervals.variance, lambda chance: 1.0 * (chance.random(1000) < 0.5), 0.25),
        (intervals.deviation, lambda chance: chance.normal(size=1000), 1),
    ],
)
def test_about_95_intervals_in_100_hold_the_truth(interval, sample, truth):
    chance = np.random.default_rng(0)
    found = [interval(sample(chance)) for _ in range(400)]
    assert sum(each.low <= truth <= each.high for each in found) >= 370


@pytest.mark.parametrize("runs", [1, 2, 30, 1_000, 1_000_000])
def test_the_interval_of_a_share_agrees_with_scipy(runs):
    for hits in {0, 1, runs // 1000, runs // 6, runs // 2, runs - 1, runs}:
        expected = stats.binomtest(hits, runs).proportion_ci()
        assert intervals.share(np.arange(runs) < hits)[1:] == pytest.approx(expected, rel=1e-7, abs=1e-11)


@pytest.mark.parametrize("freedom", [29, 30, 100, 999_999])
def test_students_t_agrees_with_scipy(freedom):
    assert intervals.student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=5e-8)
