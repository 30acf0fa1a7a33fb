import math
import random

import pytest
import sympy
from scipy import stats

from tests.helpers import last, rules, value

SAMPLE = "E(X) = 70; Var(X) = 100; xs ~ copies(25, X); "
RATE = "T >= 0; E(T) = 4; Var(T) = 2; N ~ Poisson(3T); "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SAMPLE + "ask Cov(xs[1], mean(xs))", "4"),
        ("E(X) = 8; SD(X) = 3; N ~ Poisson(40); total = sum(copies(N, X)); ask Cov(total, N)", "320"),
        ("E(X) = 25; SD(X) = 6; xs ~ copies(n, X); SD(sum(xs)) = 42; ask n", "49"),
        ("E(X) = m; Var(X) = v; ask Var(mean(copies(n, X)))", "v/n"),
        ("E(X) = 5; xs ~ copies(10, X); ask E(sum(xs))", "50"),
        (RATE + "ask Corr(N, T)", "sqrt(15)/5"),
        ("X ~ Binomial(500, 0.004); ask approx(P(X <= 2), poisson)", "5*exp(-2)"),
    ],
)
def test_value(text, expected):
    assert sympy.simplify(value(text) - sympy.sympify(expected)) == 0


@pytest.mark.parametrize("seed", range(12))
def test_the_correction_gives_each_value_the_stretch_around_it(seed):
    rng = random.Random(seed)
    n, (a, b) = rng.randint(5, 30), sorted(rng.sample(range(-3, 6), 2))
    low, high = sorted(round(rng.uniform(n * a, n * b), 1) for _ in "lh")
    sign = rng.choice(["<", "<="])
    text = f"xs ~ trials({n}, pick({{{a}, {b}}})); ask approx(P({low} {sign} sum(xs) {sign} {high}), normal)"
    normal, step = stats.norm(n * (a + b) / 2, math.sqrt(n) * (b - a) / 2), b - a
    values = [
        x for x in range(n * a, n * b + 1, step) if low < x < high or (sign == "<=" and x in (low, high))
    ]
    areas = sum(normal.cdf(x + step / 2) - normal.cdf(x - step / 2) for x in values)
    assert last(text).decimal == pytest.approx(areas, abs=1e-12)


@pytest.mark.parametrize(
    ("text", "z"),
    [
        (SAMPLE + "ask approx(P(mean(xs) > 73), normal)", 1.5),
        ("rolls ~ dice(10); ask approx(P(mean(rolls) >= 4), normal)", 0.45 / math.sqrt(35 / 120)),
        ("X ~ Poisson(30); Y ~ Poisson(25); ask approx(P(X > Y), normal)", -4.5 / math.sqrt(55)),
        ("X ~ Binomial(100, 1/2); ask approx(P(X >= 60), normal, correction = false)", 2),
    ],
)
def test_a_tail(text, z):
    assert last(text).decimal == pytest.approx(stats.norm.sf(z))


def test_the_steps_name_the_approximation_and_its_correction():
    text = "X ~ Binomial(40, 1/2); ask approx(P(17 < X <= 23), normal)"
    assert "normal_approximation" in rules(text)
    assert "≈ P(17.5 < Y < 23.5)" in str(last(text))


def test_a_probability_has_chebyshevs_bounds():
    answer = last(SAMPLE + "ask P(abs(mean(xs) - 70) < 5)")
    assert (answer.low, answer.high) == (sympy.Rational(21, 25), 1)
    assert "may not be tight" in answer.notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("xs ~ trials(50, density(2/x^3, x, 1, inf)); ask approx(P(sum(xs) > 110), normal)", "finite"),
        ("X ~ Uniform(0, 4); ask approx(P(X <= 2), poisson)", "is for a count"),
        ("X ~ die; ask approx(E(X), normal)", "has no normal approximation"),
        ("X ~ die; Y ~ die; ask approx(P(X > 2 and Y > 2), normal)", "is not about one number"),
        (SAMPLE + "ask E(max(xs))", "needs more of a variable than its mean and variance"),
        (SAMPLE + "ask simulate(E(sum(xs)))", "cannot be carried out at random"),
    ],
)
def test_refusal(text, words):
    assert words in last(text).message


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("X ~ Binomial(40, 1/2); check approx(P(X >= 25), normal) = 0.0569", "no_continuity_correction"),
        ("xs ~ trials(25, Normal(70, sd = 10)); check P(mean(xs) > 73) = 0.3821", "sd_for_standard_error"),
        (SAMPLE + "check approx(P(mean(xs) > 73), normal) = 0.3821", "sd_for_standard_error"),
    ],
)
def test_known_mistake(text, mistake):
    assert mistake in last(text).mistakes
