"""Text that is easily taken another way than it was meant gets the right answer, or a refusal."""

import pytest
from sympy import Rational, exp, symbols

from tests.helpers import last, value

p, q, x = symbols("p q x")
PRIZE = "prize = if coin = H then k else 0; "
EVENTS = "P(A) = 0.3; P(B) = 0.5; independent(A, B); "
NETWORK = "P(A) = 0.3; network(); "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("problem solved ~ chance(0.3); P(problem solved)", Rational(3, 10)),
        ("x ~ die\npart a: Given a high roll\nP(x = 6)", Rational(1, 6)),
        ("3 / 1 1/2 + (1 1/2)^2", Rational(17, 4)),
        ("3p^2q + e^(-2)x", 3 * p**2 * q + exp(-2) * x),
        ("x ~ die; y ~ die; E((x/y = 2))", Rational(1, 12)),
        ("x ~ die; m = E(x); ask 2m", 7),
        ("x ~ die; spread(X) = E(X^2) - E(X)^2; spread(x)", Rational(35, 12)),
        ("f(k) = P(die > k); sum(f(k) for k in 0..5)", Rational(7, 2)),
        ("r ~ dice(2); given any(r = 6); sum(k P(r[1] = k) for k in 1..6)", Rational(51, 11)),
        ("r ~ dice(2); P(r in [[1, 2], [2, 1]])", Rational(1, 18)),
        ("urn = [R, R, G]; len(urn - R)", 2),
        ("h ~ draw(3, 1..6); x ~ pick(h); P(x = pick({} + h - x))", 0),
        ("x ~ die; y = if x > 3 then true else 1; P(y = 1)", 1),
        ("x ~ die; ask if P(x = 7) > 0 then P(x = 1 | x = 7) else 2", 2),
        ("x ~ pick({a: 2, b: 1}); P(x = mode(x))", Rational(2, 3)),
        (PRIZE + "E(prize) = 3; P(prize > 0)", Rational(1, 2)),
        ("C(n, 2) = 10; ask n", 5),
        ("urn = {red: 1, blue: 2}; x ~ pick(urn); P(red in urn - x)", Rational(2, 3)),
        ("x ~ pick(deck); rest = deck - x; P(ace of hearts in rest)", Rational(51, 52)),
        ("p^3 / p = p; ask p", 1),
        ("x ~ coin(p); y ~ coin(p); P(x = H | y = H) = p^2; ask p", 1),
        ("P(A) = p; P(B | A) = p; P(B | not A) = 0.5; network(); P(B | A) = p^2; ask p", 1),
        ("X in 0..2; p(0) = 0.2; p(1) = 0.5; p(2)", Rational(3, 10)),
        ("x ~ die; y ~ die; P(-1 < x/y < 1)", Rational(5, 12)),
        ("Var(X) = 4; Var(a * X + b) / a^2", 4),
        (EVENTS + "P(A but not B or B but not A)", Rational(1, 2)),
        ("P(show) = 1; show implies seat; P(seat)", 1),
        ("x ~ die; P(x in [5, 6])", Rational(1, 3)),
        (NETWORK + "E(if A then die else 0)", Rational(21, 20)),
        (NETWORK + "hits = count(die > i and A for i in 1..2); P(hits = 1)", Rational(7, 60)),
        (PRIZE + "E(prize) = 3; Var(prize)", 9),
        ("P(A) = 1/2; z ~ die; P(A | z = 1) = 1; x ~ if A then z + die else 0; P(x = 2)", Rational(1, 36)),
        ("P(A) = 1/2; z ~ die; independent(A, z); x ~ if A then z + die else 0; P(x = 2)", Rational(1, 72)),
    ],
)
def test_the_value_that_was_meant(text, expected):
    assert (value(text) - expected).expand() == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x ~ die\npart a: given x > 3\nP(x = 6)", "would be ignored"),
        ("problem 1: x ~ die\nP(x = 6)", "would be ignored"),
        ("P(A) = 0.3\npart a: ask P(A)", "would be ignored"),
        ("2^3 1/2", "`(3 1/2)`"),
        ("1/3 1/2", "two ways"),
        ("3 1/2^2", "two ways"),
        ("1 000/2000", "`000`"),
        ("2e^-2x", "`2e^(-2x)` or `2e^-2 * x`"),
        ("√2π", "`√(2π)`"),
        ("x ~ die; y ~ die; E(x/y = 2)", "`x | y = 2`"),
        ("c ~ pick(deck); P(c is not king or queen)", "`neither c is king nor c is queen`"),
        ("x ~ die; f(k) = P(die > k); E(x * f(x))", "one value at a time"),
        ("f(k) = P(die > k); E(f(die))", "one value at a time"),
        ("x ~ die\nrepeat 2\nx = x + E(x)\nend\nE(x)", "below the block"),
        ("x ~ die; quantile(x, x/6)", "cannot be random"),
        ("mode({1, 2, 2})", "`pick({1, 2, 2})`"),
        ("P(pick({true: 1, 1: 3}) = 1)", "both numbers and true or false"),
        ("d = false\nrepeat 1\nd = if coin = H then 0 else 1\nend\nP(d = 0)", "both a number and true"),
        ("h ~ draw(3, 1..6); x ~ pick(h); P(x = pick(h - x))", "`{} + h - x`"),
        ("r ~ dice(2); P({1, 2} in r)", "one item"),
        ("ask 1 - e for e in [0.1]", "is a constant"),
        ("ask p for p in [1, 2] for p in [3]", "has a `for` already"),
        ("x ~ pick({W, 0}); E(x) = 3; P(x > 0)", "`unknown(W)`"),
        ("x ~ pick({a, b}); ask E(x) for a in [3]", "`unknown(a)`"),
        ("x ~ pick({2, 2k}); median(x)", "depends on"),
        ("X ~ Normal(0, sd = 1); P(X in [-1, 1])", "`-1 <= X <= 1` or `X in {-1, 1}`"),
        ("P(A) = p; p in [0, 1]; P(not A)", "`0 <= p <= 1`"),
        ("X in [0, 1]; E(X) = 0.5; Var(X)", "`X in {0, 1}`"),
        ("n! = m^m + exp(n); ask n", "cannot be solved exactly"),
        ("x ~ die; y ~ die; P(x > 4/x + y = 7)", "`x > 4 | x + y = 7` or `x > (4/x + y) = 7`"),
        ("x ~ die; y ~ die; P(2 < x < 5/y = 1)", "`2 < x < 5 | y = 1`"),
        ("x ~ die; y ~ die; E(x + y/y = 2)", "`x + y | y = 2`"),
        ("Var(X) = 4; Var(X + Y)", "`Y` is not defined"),
        ("x ~ die; Cov(x, k)", "Nothing in `k`"),
        ("P(pick({AaBb: 1, AABB: 3}) = AABB)", "case is ignored"),
        ("5C2 x 4C2", "`5C2 * 4C2`"),
        (
            EVENTS + "P(A or B but not (A and B))",
            "`(A or B) but not (A and B)` or `A or (B but not (A and B))`",
        ),
        ("Y ~ Uniform(0, 1); X ~ pmf({0: E(Y), 1: 1/4}); P(X = 1)", "add up to 3/4"),
        ("inf - inf", "has no value"),
        (NETWORK + "P(count(die > i and A for i in 1..2) = 1)", "Name the result first"),
        (NETWORK + "E(die(if A then 4 else 6))", "Name the result first"),
        ("highest([2k, 1], 1)", "depends on"),
    ],
)
def test_a_refusal_in_place_of_a_guess(text, said):
    assert said in str(last(text).error)


def test_a_floor_bounds_its_unknown():
    assert value("floor(p) = 2; ask p > 1") is True


def test_items_are_told_apart_only_once_they_have_values():
    assert list(last("ask distinct([2, 2k]) for k in [1, 2]").entries.values()) == [1, 2]


def test_a_trial_by_cases_does_not_make_an_earlier_result_independent():
    answer = last("P(A) = 1/2; z ~ die; x ~ if A then z + die else 0; P(x = 2)")
    assert (answer.status, answer.low, answer.high) == ("range", 0, Rational(1, 36))


def test_a_search_by_formula_keeps_to_the_facts():
    assert value("P(A) = (n - 20)^2 / 100 - (n - 20)^3 / 10^4; ask least n where 0.99^n < 0.5") == 119
