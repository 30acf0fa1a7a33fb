"""Working that leaves no gap and says nothing idle."""

import pytest

import probwork
from probwork.answers import maths
from probwork.base.errors import ProbworkError
from probwork.base.faults import FailedWorking
from probwork.render.notation import written
from probwork.steps.shorten import long_list, long_sum
from tests.helpers import last


def printed(text):
    return " ".join(str(last(text)).split())


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        (range(1, 11), "1 + 2 + 3 + … + 10"),
        ([1, 2, 3, 4, 6, 7, 8, 9, 10], "1 + 2 + 3 + 4 + 6 + 7 + 8 + 9 + 10"),
        ([k for k in range(1, 21) if k != 5], "1 + 2 + 3 + … (15 more terms) + 20"),
    ],
)
def test_bare_dots_stand_only_for_the_pattern_shown(numbers, shown):
    total = long_sum([maths.Num(k) for k in numbers])
    assert (written(total), total.value) == (shown, sum(numbers))


def test_a_list_with_a_gap_says_how_much_it_hides():
    assert long_list([f"A{k}" for k in range(12)])[3] == "…"
    assert long_list([f"A{k}" for k in range(12) if k != 5])[3] == "… (7 more)"


@pytest.mark.parametrize(
    ("text", "shown", "absent"),
    [
        ("ask E(Uniform(2, 8))", "E(Uniform(2, 8)) = (a + b) / 2", "Linearity"),
        ("X ~ Uniform(2, 3)\nask dist(X)", "dist(X): f(x) = 1", "dist(X) ="),
        ("X ~ Exponential(rate = 1)\nask dist(X^4)", "X = y^(1/4)", "X = −"),
        ("X ~ density(3x^2/8, x, 0, 2)\nask dist(X^4)", "X = y^(1/4)", "X = −"),
        ("U ~ Uniform(0, 1); Y = 2U + 1; ask dist(Y)", "Write y for a value of Y = 2U + 1", "(|dU"),
        ("X ~ Uniform(0, 1); 0 < y < 1; ask dist(X^2 | X > y)", "Write z for", "Write y"),
        ("Z ~ Normal(0, sd = 1); ask dist(Z^2)", "e^(−y/2)/(√(2π)·√y)", "2√π"),
        ("X ~ Poisson(2); ask dist(X | X > 0)", "(2^k·e^−2 / k!) / (1 − e^−2)", "exact count"),
        ("X ~ Gamma(n, rate = r); t < r; ask E(exp(t*X))", "r^n / (r − t)^n", "^−n"),
        ("b ~ trials(9, Exponential(mean = 10)); ask Var(sum(b))", "σ² = 10² = 100", "1/10"),
        (
            "N ~ Poisson(3); E(X) = 2; Var(X) = 5; ask Var(sum(copies(N, X)))",
            "3 × 5 + 3 × 2²",
            "any distribution",
        ),
        (
            "n ~ pick(1..12); see(k) = if chance(1/5) then pick(0..max(k - 4, 0)) else k + pick({-1, 1})\n"
            "a ~ see(n); b ~ see(n); ask P(n = 2 | a = 2, b = 0)",
            "If n = 2, a can only be 0, 1 or 3",
            "exact count",
        ),
        ("r ~ dice(n)\nask Cov(count(r = 1), count(r is odd))", "n × (1/6 − 1/6 × 3/6)", "exact count"),
        ("ask count(a is even and b > 2 for a in 1..9 for b in 1..9)", "4 × 7 = 28", "share"),
        ("ask count(a = 1 or b = 1 for a in 1..9 for b in 1..9)", "81 − 64 = 17", "share"),
        ("ask count(a * b = 4 for a in 1..9 for b in 1..9)", "(1, 4), (2, 2), (4, 1)", "share"),
        (
            "repeat\n r ~ die\nuntil r = 6\nask E(rounds)\nask E(rounds - 3 | rounds > 3)",
            "Found earlier",
            "First-step",
        ),
    ],
)
def test_working(text, shown, absent):
    assert shown in printed(text)
    assert absent not in printed(text)


def test_facts_that_fix_a_distribution_go_on_to_its_moments():
    text = "X in 1..6; P(X = 1) = P(X = 2) = P(X = 3) = P(X = 4) = P(X = 5); P(X = 5 or X = 6) = q; ask SD(X)"
    assert "SD(X) = √Var(X)" in printed(text)


def test_a_table_says_where_it_holds():
    answer = last("x ~ pick({1: a, 2: b, 3: 1}); ask dist(x | x < 3)")
    assert answer.where
    assert f"dist(x | x < 3), where {answer.where[0]}" in " ".join(str(answer).split())


@pytest.mark.parametrize(
    ("broken", "text"),
    [
        ("probwork.solvers.experiments.steps._working", "ask P(sum(dice(2)) = 7)"),
        ("probwork.solvers.facts.derivation._derivation", "P(A) = 0.3; ask P(not A)"),
    ],
)
def test_working_that_meets_an_error_fails_a_test_but_not_a_user(monkeypatch, broken, text):
    def fail(*_):
        raise ProbworkError("This divides by zero.")

    monkeypatch.setattr(broken, fail)
    with pytest.raises(FailedWorking):
        probwork.solve(text)
    monkeypatch.delenv("PROBWORK_DEBUG")
    assert last(text).status == "exact"
