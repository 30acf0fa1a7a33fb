"""One distribution, told to each solver in its own way, gives each measure the same value and the same working."""

import random
from fractions import Fraction

import pytest
import sympy

from tests.helpers import last, rules, value
from tests.truth.checking import checked

COUNTS = {1: 2, 2: 5, 4: 3}


def as_pick(counts):
    return f"X ~ pick({counts})"


def as_rows(counts):
    return "\n".join(["table", "X | Y", *(f"{x} | 0" for x, n in counts.items() for _ in range(n)), "end"])


def as_facts(counts):
    return "\n".join(f"P(X = {x}) = {Fraction(n, sum(counts.values()))}" for x, n in counts.items())


def as_network(counts):
    return f"{as_facts(counts)}\nnetwork()"


def as_family(counts):
    chances = ", ".join(f"{x}: {Fraction(n, sum(counts.values()))}" for x, n in counts.items())
    return f"X ~ pmf({{{chances}}})"


TELLINGS = [as_pick, as_rows, as_network, as_family]


def central_moment(items, power):
    mean = sympy.Rational(sum(items), len(items))
    return sum((x - mean) ** power for x in items) / len(items)


def by_listing(items):
    variance = central_moment(items, 2)
    return {
        "Var": variance,
        "SD": sympy.sqrt(variance),
        "skewness": central_moment(items, 3) / sympy.sqrt(variance) ** 3,
        "median": sorted(items)[(len(items) - 1) // 2],
    }


@pytest.mark.parametrize("told", [*TELLINGS, as_facts])
@pytest.mark.parametrize("seed", range(4))
def test_each_measure_agrees_with_a_listing(told, seed):
    rng = random.Random(seed)
    counts = {x: rng.randint(1, 5) for x in sorted(rng.sample(range(-3, 9), 4))}
    items, least = [x for x, n in counts.items() for _ in range(n)], min(counts)
    for given, kept in (("", items), (f" | X > {least}", [x for x in items if x > least])):
        for name, wanted in by_listing(kept).items():
            assert sympy.expand(value(f"{told(counts)}\nask {name}(X{given})") - wanted) == 0, name


@pytest.mark.parametrize("told", TELLINGS)
def test_a_variance_is_worked_alike(told):
    found = rules(f"{told(COUNTS)}\nask Var(X)")
    assert found[-3:] == ["distribution", "mean", "variance"]


@pytest.mark.parametrize("told", TELLINGS)
@pytest.mark.parametrize(
    "question", ["skewness(X)", "Corr(X, X^2)", "odds(X > 1)", "independent(X > 1, X < 4)"]
)
def test_every_step_is_true(told, question):
    ((answer, report),) = checked(f"{told(COUNTS)}\nask {question}")
    assert answer.steps
    assert not report.false


@pytest.mark.parametrize(
    "text",
    [
        *(f"{told(COUNTS)}\nask independent(X > 1, X < 4)" for told in TELLINGS),
        "X ~ Uniform(0, 5); ask independent(X > 1, X < 4)",
        "X ~ Uniform(0, 5); Y ~ Exponential(rate = r); ask independent(X > 1, Y < 4)",
        f"{as_rows(COUNTS)}\nd ~ die\nask independent(X > 1, d < 4)",
    ],
)
def test_independence_shows_the_comparison(text):
    step = last(text).steps[-1]
    assert step.rule == "independence_test"
    assert "P(X > 1 and " in str(step)
    assert "P(X > 1) P(" in str(step)


@pytest.mark.parametrize(
    ("trial", "wanted"),
    [
        ("Exponential(rate = r)", 2),
        ("Gamma(4, rate = 3)", 1),
        ("Normal(1, sd = 2)", 0),
        ("Poisson(9)", sympy.Rational(1, 3)),
        ("Binomial(25, 1/5)", sympy.Rational(3, 10)),
        ("density(2x, x, 0, 1)", -2 * sympy.sqrt(2) / 5),
        ("density(3/x^4, x, 1, inf)", sympy.oo),
        ("pick(1..n)", 0),
    ],
)
def test_the_skewness_of_a_family(trial, wanted):
    answer = last(f"X ~ {trial}; ask skewness(X)")
    assert answer.value == wanted
    assert answer.steps[-1].title == "Skewness"


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("E(X) = 2; Var(X) = 3; ask skewness(X)", "error", "until every value of `X` has a probability"),
        ("X ~ pick({3}); ask skewness(X)", "undefined", "needs the variable to vary"),
        ("X ~ density(2/x^3, x, 1, inf); ask skewness(X)", "undefined", "by a finite amount"),
        ("X ~ density(1/x^2, x, 1, inf); ask skewness(X)", "undefined", "needs a finite mean"),
        ("X ~ die; ask skewness(X | X > 6)", "undefined", "has probability 0"),
        ("X ~ die; ask odds(X > 0)", "undefined", "an event that is not certain"),
    ],
)
def test_refusals(text, status, words):
    answer = last(text)
    assert answer.status == status
    assert words in answer.message


def test_a_definition_keeps_the_conditions_of_its_parts():
    text = "X ~ density(a/x^(a + 1), x, 1, inf); ask SD(X)"
    assert last(text).where == ("a > 2",)
    assert last("X ~ Geometric(1/2); k > 1; ask odds(X > k)").where == ("k is a whole number",)
