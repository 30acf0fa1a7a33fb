"""Sines and cosines of continuous results, against numerical integration."""

import math

import pytest
from scipy.integrate import quad

from tests.helpers import assert_as_marked, last, value

LAWS = {
    "Uniform(-1, 5)": (lambda x: 1 / 6, -1, 5),
    "Exponential(rate = 2)": (lambda x: 2 * math.exp(-2 * x), 0, 40),
    "Normal(1, sd = 2)": (lambda x: math.exp(-((x - 1) ** 2) / 8) / math.sqrt(8 * math.pi), -30, 30),
    "density(sin(x)/2, x, 0, pi)": (lambda x: math.sin(x) / 2, 0, math.pi),
}
CURVES = {
    "sin(X)": math.sin,
    "X*cos(2X + 1)": lambda x: x * math.cos(2 * x + 1),
    "sin(X)^2*cos(X)": lambda x: math.sin(x) ** 2 * math.cos(x),
}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("curve", CURVES)
def test_a_mean_is_closed_and_right(law, curve):
    density, low, high = LAWS[law]
    found = value(f"X ~ {law}; ask E({curve})")
    assert "Integral" not in str(found)
    assert float(found) == pytest.approx(
        quad(lambda x: density(x) * CURVES[curve](x), low, high, limit=200)[0], abs=1e-8
    )


@pytest.mark.parametrize(
    "text",
    [
        "X ~ Uniform(0, pi); P(sin(X) > 1/2)  # → 2/3",
        "X ~ Uniform(0, 2pi); P(sin(X) > cos(X))  # → 1/2",
        "X ~ Uniform(0, pi); E(abs(cos(X)))  # → 2/π",
        "X ~ Uniform(0, 2pi); dist(cos(X))  # → 1/(π·√(1 − x²))",
        "X ~ Uniform(-pi/2, pi/2); dist(tan(X))  # → 1/(π·(x² + 1))",
        "X ~ density(c*sin(x), x, 0, pi); ask c  # → 1/2",
        "X ~ density(cos(x), x, 0, pi/2); median(X)  # → π/6",
        "X ~ Normal(0, sd = 1); E(cos(t*X))  # → e^(−t²/2)",
        "0 < s < 1; d ~ Uniform(0, 1/2); a ~ Uniform(0, pi/2); P(d <= s*sin(a)/2)  # → 2s/π",
        "X ~ Uniform(0, pi); E(tan(X))  # → error",
    ],
)
def test_conditions_and_densities(text):
    assert_as_marked(text)


def test_faults_are_named():
    assert "no value outside -1 to 1" in last("X ~ Uniform(0, 2); E(asin(X))").message
    assert "cannot be negative" in last("X ~ density(cos(x), x, 0, pi); E(X)").message
