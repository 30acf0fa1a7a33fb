"""That a density is never negative, and has a finite area, are facts about its unknowns."""

import numpy as np
import pytest

from tests.helpers import last, value

MIXTURE = "k*exp(-x) + (1 - k)*2*exp(-2x), x, 0, inf"


def words(text):
    return " ".join(str(last(text)).split())


@pytest.mark.parametrize(
    ("density", "wanted"),
    [
        (MIXTURE, "0 ≤ k ≤ 2"),
        ("k/x^2 + (1 - k)*2/x^3, x, 1, inf", "0 ≤ k ≤ 2"),
        ("(k*exp(-x^2/2) + (1 - k)*exp(-(x - 1)^2/2))/sqrt(2pi), x, -inf, inf", "0 ≤ k ≤ 1"),
        ("(k + (1 - k)*x)*exp(-x), x, 0, inf", "0 ≤ k ≤ 1"),
        ("1 + k*(log(x) + 1), x, 0, 1", "−1 ≤ k ≤ 0"),
        ("1 + k*(abs(x) - 1/4), x, -1/2, 1/2", "−4 ≤ k ≤ 4"),
        ("if x < 1 then k else 1 - k, x, 0, 2", "0 ≤ k ≤ 1"),
        ("1 + k*(floor(2x) - 1/2), x, 0, 1", "−2 ≤ k ≤ 2"),
        ("(k + 1)*x^k, x, 0, 1", "k > −1"),
        ("k/(k + x)^2, x, 0, inf", "k > 0"),
    ],
)
def test_ranges(density, wanted):
    said = words(f"X ~ density({density}); ask k")
    assert wanted in said
    assert "tightest" not in said


@pytest.mark.parametrize(
    ("density", "fact"),
    [
        (MIXTURE, "E(X) = 1/4"),
        ("k + b*sqrt(x), x, 0, 1", "E(X) = 0.9"),
        ("if x < 1 then k else b, x, 0, 2", "E(X) = 2"),
        ("k*x^3 + b*x + 1/20, x, 0, 1", "E(X) = 0.84"),
        ("2x - 1, x, 0, k", ""),
        ("c*x^(-k), x, 1, inf", "k = 1/2"),
    ],
)
def test_contradictions(density, fact):
    assert last(f"X ~ density({density})\n{fact}\nask k").status == "contradiction"


@pytest.mark.parametrize("k", [-3, -1, 0, 1, 3, 8])
@pytest.mark.parametrize("b", [-6, 0, 2, 7])
def test_a_parabola_in_an_exponential_against_a_grid(k, b):
    u = np.linspace(0, 1, 2001)
    is_density = ((1 - k / 2 - b / 3) + k * u + b * u**2).min() >= 0
    curve = "(1 - k/2 - b/3)*exp(-x) + k*exp(-2x) + b*exp(-3x)"
    answer = last(f"X ~ density({curve}, x, 0, inf); k = {k}; b = {b}; ask E(X)")
    assert (answer.status == "exact") == is_density


@pytest.mark.parametrize(
    "density", ["1 + k*(floor(200x) - 199/2), x, 0, 1", "k*exp(-x) + (1 - k)*r*exp(-r*x), x, 0, inf"]
)
def test_a_range_is_not_called_tight_if_the_sign_could_not_be_stated(density):
    assert "could not be shown to be the tightest" in words(f"X ~ density({density}); ask k")


def test_an_unknown_end_keeps_the_density_above_the_axis():
    assert str(value("X ~ density(x - 1, x, s, 3); ask s")) == "1 + sqrt(2)"


def test_a_finite_area_is_a_fact():
    assert value("T ~ density(c*t^(-a), t, 1, inf); ask a > 1") is True
