"""Questions on which a shortcut would give a wrong answer: poles, far tails, areas, and unknowns at their edges."""

import pytest
import sympy

from tests.helpers import last, value

UNIT = "X ~ Uniform(0, 1); Y ~ Uniform(0, 1)"
FAR = "X ~ Normal(100, sd = 1)"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        # Poles
        (f"{UNIT}; ask E(1/(X - Y)^2)", "divides by X - Y"),
        (f"{FAR}; ask E(1/(X - 1))", "divides by X - 1"),
        ("X ~ Uniform(0, 5); ask E(1/(X - sqrt(2))^2)", "divides by"),
        ("N ~ Poisson(1); X ~ Uniform(1, 2); ask P(1/(N*X) < 1)", "may divide by zero"),
        # Terms that die away, and grow again
        ("N ~ Poisson(1); ask E(exp(N^2/1000))", "may be infinite"),
        ("X ~ Normal(0, sd = 1); ask E(X*exp(X^2)/(1 + X^2))", "may be infinite"),
        # Ranges
        ("X ~ Normal(0, sd = 1); ask P(sqrt(X + a) < 1)", "no value for some results"),
        (f"{UNIT}; ask E(Binomial(3, Y*exp(Y)/2.718))", "must be at most 1"),
        ("X ~ Normal(0, sd = 1); ask E(Poisson(exp(X) + X + 2000))", "could not be ruled out"),
        (f"{UNIT}; N ~ Binomial(3, k*X^2); E(N) = 2; ask k", "cannot hold"),
        ("T ~ Exponential(rate = 1); N ~ Bernoulli(k*T); E(N) = 1/2; ask k", "cannot hold"),
        (f"{UNIT}; N ~ Bernoulli(k*Y*(1 - Y)); E(N) = 0.9; ask k", "at most 2/3"),
        ("Y ~ Uniform(-1, 1); N ~ Bernoulli(Y^2 + k); E(N) = 0.2; ask k", "cannot hold"),
        ("N ~ Poisson(2); ask P(0^N = 1)", "no method"),
        # Signs of densities
        ("X ~ density(c*(x^2 - x/2 + 1/20), x, 0, 1); ask c", "negative in places"),
        ("X ~ density(c*(x - 1)*(x - 2)*exp(-x), x, 0, inf); ask c", "negative in places"),
        ("X ~ density(a*x + b*x^2, x, 0, 1); E(X) = 0.8; ask a", "at most 0.75"),
        ("X ~ density(a*x + b*x^2 + 1/10, x, 0, 1); E(X) = 0.79; ask a", "cannot hold"),
        # Areas
        (f"{UNIT}; Z ~ density(4*x*Y, x, 0, 1); ask E(Z)", "this one is 2Y"),
        (f"{UNIT}; Z ~ if Y < 1/2 then density(3x, x, 0, 1) else 0; ask E(Z)", "this one is 1.5"),
        (f"{UNIT}; Z ~ density(if Y < 1/2 then x else 3x, x, 0, 1); ask E(Z)", "area under a density"),
        ("ask P(density(3x, x, 0, 1) > 1/2)", "this one is 1.5"),
        ("ask P(pmf({0: 1/2, 1: 1/4}) = 1)", "add up to 3/4"),
        ("p ~ Uniform(0, 1); h ~ Binomial(500, p); ask median(p | h >= 250)", "too many terms"),
    ],
)
def test_refusals(text, words):
    answer = last(text)
    assert answer.status != "exact"
    assert words in " ".join(str(answer).split())


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("X ~ Beta(1/2, 1/2); ask E(X/(1 - X))", "oo"),
        ("X ~ Beta(1/2, 2); Y ~ Uniform(0, X); ask E(1/(ceil(Y) + 1))", "1/2"),
        ("X ~ Beta(1/2, 2); Y ~ Uniform(-X, X); ask P(Y^3 <= X)", "1"),
        ("X ~ Beta(1/2, 2); ask median(ceil(X) | X >= -1)", "1"),
        ("X ~ Normal(1, sd = 2); ask median(ceil(X))", "1"),
        ("X ~ Gamma(3/2, rate = 2); ask P(X mod 2 > -1)", "1"),
        ("xs ~ trials(5, Normal(0, sd = 1)); ask E(sort(xs)[3])", "0"),
        ("X ~ density((exp(x) - 2x)/(e - 2), x, 0, 1); ask E(X)", "1/(3*(E - 2))"),
        ("X ~ density((x - 1)^2*exp(-x), x, 0, inf); ask E(X)", "3"),
        (f"{UNIT}; Z ~ density(if x < Y then 2x/Y else 2*(1 - x)/(1 - Y), x, 0, 1); ask E(Z)", "1/2"),
        ("N ~ Poisson(1); X ~ if N = 2 then density(N*x, x, 0, 1) else 0; ask E(X)", "exp(-1)/3"),
        ("X ~ density(k*(t^2 - x^2)^2, x, -t, t); ask E(X)", "0"),
        ("X ~ density(a + b*x + c*x^2, x, 0, 1); E(X) = 1/2; E(X^2) = 0.35; ask a", "3/2"),
    ],
)
def test_near_misses_are_answered(text, wanted):
    assert sympy.expand(value(text)) == sympy.expand(wanted)


def test_both_humps_of_a_mixture_count():
    curve = "(exp(-x^2/2) + exp(-(x - 1000)^2/2))/(2*sqrt(2*pi))"
    answer = last(f"X ~ density({curve}, x, -inf, inf); ask E(sqrt(1 + X^2))")
    assert answer.decimal == pytest.approx(500.6775, abs=1e-3)


def test_a_shared_coefficient_may_be_zero():
    formula = last("X ~ Normal(0, sd = 1); Y ~ Normal(0, sd = 1); ask P(a*X + a*Y >= 0)").value
    assert [formula.subs(sympy.Symbol("a"), a) for a in (-1, 0, 1)] == [sympy.S.Half, 1, sympy.S.Half]


@pytest.mark.parametrize("question", ["P(N + U < t)", "E(N | N > t)", "E(min(N, t))", "dist(N | N > t)"])
def test_an_unknown_that_is_read_as_whole_is_noted(question):
    answer = last(f"N ~ Geometric(1/2); U ~ Uniform(0, 1); t > 1; ask {question}")
    assert "where t is a whole number" in " ".join(str(answer).split())


def test_steps_say_nothing_false():
    assert "squared" not in str(last("X ~ Poisson(1); Y ~ Poisson(2); ask Cov(2X + Y, X - 3Y)"))
    assert "k | k" not in str(last("N ~ Poisson(3); ask median(N/2)"))


@pytest.mark.parametrize("sign", ["<", "<="])
@pytest.mark.parametrize("at", [0, 1])
def test_a_condition_at_a_jump_is_refused_however_it_is_spelt(sign, at):
    text = f"X ~ Uniform(0, 3); Y = if X {sign} 1 then X else X - 1; "
    assert "jumps at just that value" in last(f"{text} E(X | Y = {at})").message
    assert value(f"{text} P(Y = {at})") == 0
    assert value(f"{text} E(X | Y = 1/2)") == 1


@pytest.mark.parametrize(
    "model", ["X ~ Hypergeometric(8, 5, n)", "b ~ draw(n, {red: 5, blue: 3}); X = count(b is red)"]
)
def test_a_sample_too_small_for_the_count_is_a_solution(model):
    assert list(last(f"{model}; P(X = 3) = 0; ask n").values) == [0, 1, 2, 7, 8]


def test_a_definition_keeps_its_counts_whole():
    assert value("f = C(n, 2); f = 45; ask n") == 10
    assert "must be a whole number" in last("f = C(p, 2); g = f + 1; 2p = -2; ask g").message
    assert last("f = C(n, 2); ask f").status == "exact"


def test_a_formula_is_not_taken_for_a_function_of_its_letter():
    assert "Define `f(n) = …`" in last("f = n^2; ask sum(f for n in 1..3)").error.mend


def test_a_beta_area_with_whole_shapes_is_a_fraction():
    assert value("X ~ Beta(1, 2); Y ~ Binomial(2, X); P(X >= 1/2 | Y is even)") == sympy.Rational(7, 32)


def test_a_fact_on_one_case_fixes_its_unknown():
    text = (
        "P(A) = p; X ~ if A then Exponential(mean = 3) else Uniform(a, 3); E(X | not A) = 5/4; ask P(X < 3)"
    )
    assert value(text).subs("p", 1) == 1 - sympy.exp(-1)


def test_a_pole_at_an_end_has_an_infinite_mean():
    assert last("X ~ Normal(100, sd = 1); ask E(1/(X - 1) | X > 1)").value == sympy.oo
