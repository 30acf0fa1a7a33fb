"""Chains of counts by generating functions, against a sum over all but a negligible tail."""

import numpy as np
import pytest
from scipy.stats import binom, poisson

import probwork
from probwork.answers import Status

MODEL = """
a ~ Poisson(3); s ~ Binomial(a, 1/4)
b ~ Binomial(a, 1/3) + Poisson(2); t ~ Binomial(b, 0.4)
"""
COUNTS = np.arange(45)
A, KEPT, NEW = np.meshgrid(COUNTS, COUNTS, COUNTS, indexing="ij")
B = KEPT + NEW
PRIOR = poisson.pmf(A, 3) * binom.pmf(KEPT, A, 1 / 3) * poisson.pmf(NEW, 2)


@pytest.mark.parametrize(("s", "t"), [(0, 0), (1, 3), (4, 2)])
def test_against_summing(s, t):
    weights = PRIOR * binom.pmf(s, A, 1 / 4) * binom.pmf(t, B, 0.4)

    def mean(values):
        return (values * weights).sum() / weights.sum()

    expected = {
        "E(b": mean(B),
        "Var(a + b": mean((A + B) ** 2) - mean(A + B) ** 2,
        "Cov(a, b": mean(A * B) - mean(A) * mean(B),
        "P(b > 3": mean(B > 3),
        "P(a = 4, b = 3": mean((A == 4) & (B == 3)),
    }
    for question, value in expected.items():
        (found,) = probwork.solve(f"{MODEL}ask {question} | s = {s}, t = {t})")
        assert found.steps[0].rule == "count_by_count"
        assert float(found.value) == pytest.approx(value, rel=1e-9)


def test_impossible_condition():
    assert probwork.solve(f"{MODEL}ask E(a | t = 2, b = 1)")[0].status is Status.UNDEFINED
