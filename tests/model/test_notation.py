"""The notation of books and calculators, against the long forms, scipy and plain listing."""

import random
import statistics
from fractions import Fraction

import pytest
from scipy import stats

import probwork
from probwork import exact
from probwork.answers.maths import Num
from probwork.render.notation import written
from probwork.syntax.script import read_script
from tests.helpers import assert_as_marked, last, rules, value

DICE = "a ~ die; b ~ die; "


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("X ~ B(10, 0.3); P(X = 4)", "X ~ Binomial(10, 0.3); P(X = 4)"),
        ("X ~ Po(3); P(X > 1)", "X ~ Poisson(3); P(X > 1)"),
        ("X ~ U(0, 12); P(X < 5)", "X ~ Uniform(0, 12); P(X < 5)"),
        ("X ~ N(100, 15²); P(X > 120)", "X ~ Normal(100, sd = 15); P(X > 120)"),
        ("X ~ N(0, 6^2/4); SD(X)", "X ~ Normal(0, var = 9); SD(X)"),
        ("convention(Normal = var)\nproblem 2\nSD(N(0, 9))", "SD(Normal(0, var = 9))"),
        ("part a\nconvention(Exp = mean)\npart b\nE(Exp(4))", "E(Exponential(mean = 4))"),
        ("convention(Gamma = scale); E(Gamma(3, rate = 2))", "E(Gamma(3, rate = 2))"),
        ("convention(NB = failures); P(NB(2, 1/4) = 3)", "P(NegativeBinomial(2, 1/4) - 2 = 3)"),
        ("convention(Geometric = failures); geometcdf(1/4, 2)", "P(Geometric(1/4) <= 2)"),
        ("binomcdf(10, 0.3, 4)", "P(Binomial(10, 0.3) <= 4)"),
        ("normalcdf(120, 1E99, 100, 15)", "P(Normal(100, sd = 15) >= 120)"),
        ("Let X ~ Po(3)\nFind P(X is at least 2)", "X ~ Poisson(3); P(X >= 2)"),
        (DICE + "P(a is no more than b - 1)", DICE + "P(a <= b - 1)"),
        (DICE + "E(||a - 3| - |b - 3|| | a > 2)", DICE + "E(abs(abs(a - 3) - abs(b - 3)) | a > 2)"),
        (DICE + "E(|a - 4| + 2|b - 2|)", DICE + "E(abs(a - 4) + 2 * abs(b - 2))"),
        (DICE + "P(a = 1 | |a - b| < 2)", DICE + "P(a = 1 | abs(a - b) < 2)"),
        (DICE + "mean(a * b | a > 2)", DICE + "E(a * b | a > 2)"),
        (DICE + "percentile(a + b, 90)", DICE + "quantile(a + b, 90%)"),
        ("X ~ pmf(x/6, x, 1, 3); Var(X)", "X ~ pmf({1: 1/6, 2: 1/3, 3: 1/2}); Var(X)"),
        ("X ~ cdf(x^3, x, 0, 1); E(X)", "X ~ density(3x^2, x, 0, 1); E(X)"),
    ],
)
def test_a_short_form_has_the_value_and_the_steps_of_the_long_one(short, long):
    assert value(short) == value(long)
    assert rules(short) == rules(long)


@pytest.mark.parametrize("seed", range(4))
def test_the_calculators_agree_with_scipy(seed):
    chooser = random.Random(seed)
    n, k, p = chooser.randint(5, 12), chooser.randint(1, 5), chooser.randint(1, 9) / 10
    expected = {
        f"binompdf({n}, {p}, {k})": stats.binom.pmf(k, n, p),
        f"pbinom({k}, size = {n}, prob = {p})": stats.binom.cdf(k, n, p),
        f"dbinom({k}, {n}, {p})": stats.binom.pmf(k, n, p),
        f"poissonpdf({n}, {k})": stats.poisson.pmf(k, n),
        f"poissoncdf({n}, {k})": stats.poisson.cdf(k, n),
        f"dpois({k}, {n})": stats.poisson.pmf(k, n),
        f"ppois({k}, lambda = {n})": stats.poisson.cdf(k, n),
        f"geometpdf({p}, {k})": stats.geom.pmf(k, p),
        f"normalcdf(-{p}, {k}, 2, {n})": stats.norm.cdf(k, 2, n) - stats.norm.cdf(-p, 2, n),
        f"pnorm({p}, sd = {k})": stats.norm.cdf(p, 0, k),
        f"invNorm({p}, {n}, {k})": stats.norm.ppf(p, n, k),
        f"qnorm({p})": stats.norm.ppf(p),
        f"Phi^-1({p}) + Φ({k})": stats.norm.ppf(p) + stats.norm.cdf(k),
        f"BetaCDF({p}, {k}/2, {n})": stats.beta.cdf(p, k / 2, n),
    }
    assert {text: last(text).decimal for text in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_a_lists_summaries_agree_with_the_standard_library(seed):
    chooser = random.Random(seed)
    items = [chooser.randint(-5, 9) for _ in range(chooser.randint(2, 8))]
    expected = {
        f"median({items})": statistics.median(items),
        f"Var({items})": statistics.pvariance(items),
        f"xs = {items}; SD(xs, sample = true)": statistics.stdev(items),
    }
    assert {text: last(text).decimal for text in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_a_cdf_with_jumps_gives_back_its_own_values(seed):
    chooser = random.Random(seed)
    start, before, after, end = (Fraction(n, 10) for n in sorted(chooser.choices(range(11), k=4)))
    first, second = f"{start} + ({before - start}) * x^2", f"{after} + ({end - after}) * (x - 1)/2"
    program = f"X ~ cdf(if x < 1 then {first} else if x < 3 then {second} else 1, x, 0, 3); "
    expected = {"X < 0": 0, "X = 0": start, "X < 1": before, "X <= 2": (after + end) / 2, "X = 3": 1 - end}
    assert {event: value(f"{program}P({event})") for event in expected} == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X ~ pmf(c/3^x, x, 1, inf); P(X is even)", Fraction(1, 4)),
        ("X ~ pmf(k*x, x, 1, 100); E(X)", 67),
        ("X ~ cdf(a + b*atan(x), x, -inf, inf); P(X < 1)", Fraction(3, 4)),
        ("X ~ cdf(if x <= 1 then k*x else x/2, x, 0, 2); ask k", Fraction(1, 2)),
        (
            "X in 1..2; Y in 1..2; P(X = x, Y = y) = k*(x + y) for x in 1..2 for y in 1..2; ask k",
            Fraction(1, 12),
        ),
        ("Φ(z) = 1/2; ask z", 0),
        ("Phi(x) = x + 1; Phi(2)", 3),
        ("N ~ Poisson(3); E(N(N - 1))", 9),
        (
            "Kids in {at least 3, fewer than 3}; P(Kids is at least 3) = 1/5; P(Kids is not at least 3)",
            Fraction(4, 5),
        ),
        ("P(Coin = a) = 1/4; Coin in {a, b}; P(Coin = b)", Fraction(3, 4)),
        ("Class in {+, -}; P(Class = +) = 1/4; P(Class = −)", Fraction(3, 4)),
        ("t ~ pick({A+: 3, O-: 1}); P(t is O-)", Fraction(1, 4)),
    ],
)
def test_a_value(text, expected):
    assert value(text) == expected


def test_an_endless_pmf_can_be_simulated():
    answer = last("X ~ pmf(2/3^x, x, 1, inf); simulate(E(X))")
    assert answer.low < 1.5 < answer.high


def test_a_cdf_is_given_back():
    assert str(value("X ~ cdf(x^3, x, 0, 1); cdf(X)")) == "x**3"
    assert list(last("cdf(B(2, 1/2))").entries.values()) == [Fraction(1, 4), Fraction(3, 4), 1]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("E(N(100, 15))", "`convention(Normal = sd)`"),
        ("convention(Normal = sd); E(N(0, 3^2))", "`Normal(0, var = 3^2)`"),
        ("convention(Normal = sd); E(N(0, 3))", "By `convention(Normal = sd)`"),
        ("convention(Poisson = rate)", "no convention"),
        ("binompdf(10, 4, 0.3)", "at most 1"),
        ("normalcdf(2, 1)", "wrong order"),
        ("Φ⁻¹(1.2)", "between 0 and 1"),
        ("root(x^2 = 2 | -2 < x < 2)", "has 2 solutions"),
        ("P(die between 2 and 5)", "`2 <= die <= 5`"),
        ("percentile(die, 90%)", "`percentile(die, 90)`"),
        ("P(X = x) = k*x for x in 1..4; ask k", "`X in 1..4`"),
        ("E(pmf(1/2^x, x, 0, inf))", "add up to 2"),
        ("E(cdf(x/2, x, 0, 1))", "1 at its upper end"),
        ("E(cdf(atan(x)/pi, x, -inf, inf))", "start from 0"),
        ("E(cdf(if x <= 1/4 then x else x + 1/2, x, 0, 1/2))", "`x < 1/4`"),
        ("Var([1, 3])", "and is 2"),
    ],
)
def test_what_is_said(text, said):
    assert said in " ".join(str(last(text)).split())


@pytest.mark.parametrize(
    "question",
    [
        "P(Gamma(5/2, rate = 1) > 2)",
        "P(Gamma(1/3, rate = 1) < 2)",
        "P(Beta(1/2, 5/2) < 0.3)",
        "median(Beta(2, 3))",
        "median(Gamma(3, rate = 2))",
        "quantile(N(3, 2^2), 0.1)",
        "P(N(0, 1) > 10)",
        "X ~ N(0, 1); E(X | X > 1)",
        "X ~ density(k/(1 + x^2), x, 0, 2); ask k",
        "solve(cos(x) = x, x)",
        "P(Po(3/2) = 2)",
    ],
)
def test_a_printed_value_reads_back(question):
    answer = last(question)
    printed = written(Num(exact.tidy(answer.value)))
    assert last(f"ask {printed}").decimal == pytest.approx(answer.decimal, rel=1e-12, abs=0)


def test_headings_as_a_paper_prints_them():
    text = "problem 1: Cards; with replacement\npart c(i)\nask 1\npart (c) (ii): more\nask 2\nproblem 2: dice; ask 3"
    assert [answer.id for answer in probwork.solve(text)] == ["1c(i)", "1c(ii)", "2"]
    assert read_script(text)[0].statement.title == "Cards; with replacement"


def test_tests_of_one_list_join_item_by_item():
    assert_as_marked("""
        hand ~ draw(2, deck); d ~ dice(3); other ~ dice(3)
        ask P(any(hand is ace and hand is red))             # → 101/1326
        ask E(count(rank(hand) > 10 and not hand is red))   # → 3/13
        ask P(any(d = 1 or d + 1 = 3))                      # → 19/27
        ask P(any(d = 1 or other = 1))                      # → error
        ask P(d > 1 and d < 5)                              # → error
    """)
