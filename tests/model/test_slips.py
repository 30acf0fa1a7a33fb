"""A slip of the pen never gets a number. It is read as it was meant, or refused with a mend that works."""

from itertools import permutations

import pytest
from sympy import Rational, exp, oo, symbols

from tests.helpers import last, value

n = symbols("n")
BAG = "bag = {red: 2, blue: 3}; "
BALL = BAG + "x ~ pick(bag); "
TWO = "X1 ~ die; X2 ~ die; "
MIXTURE = "Y ~ chance(1/3); X ~ if Y then die else die(4); "
BIRTHDAYS = "a ~ die(365); b ~ die(365); c ~ die(365); "
EVENTS = "P(A) = 0.5; P(B) = 0.4; P(D) = 0.3; independent(A, B, D); "


@pytest.mark.parametrize("facts", ["", "x ~ die; ", "x ~ Poisson(2); ", "P(x < 3) = 0.2; "])
@pytest.mark.parametrize("event", ["{} < inf", "inf > {}", "{} > -inf", "-∞ < {} < Infinity", "{} != inf"])
def test_every_number_is_finite(facts, event):
    assert value(f"{facts}P({event.format('x' if facts else 'die')})") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(e < die)", Rational(2, 3)),
        ("target = 6; P(die = target)", Rational(1, 6)),
        ("P(pick({1, inf}) > 3)", Rational(1, 2)),
        ("y = if coin = H then inf else 0; P(y > 1)", Rational(1, 2)),
        ("f(t) = P(die < t); f(inf)", 1),
        ("state ~ pick({inf: 1, well: 3}); P(inf)", Rational(1, 4)),
        ("(1/2)^inf", 0),
        ("x ~ pick((1..4) - [a, a + 1]); a = 1; P(x = 1)", 0),
        ("x ~ pick((1..4) - a); a = 1; P(x = 1)", 0),
        ("x ~ pick({1, a}); a = 5; P(x > 2)", Rational(1, 2)),
        ("x ~ pick({r: r, b: 1}); r = 3; P(x is b)", Rational(1, 4)),
        ("T ~ Exp(rate = 0.75); P(T < 4)", 1 - exp(-3)),
        ("sum(k^2, k, 1, 10)", 385),
        ("product(k, k, 1, 5)", 120),
        ("k = 2; sum(k^2, k, 1, 10)", 17),
        ("x ~ die; sum(P(x = k), k, 1, 3)", Rational(1, 2)),
        ('vowels = {A, E, I, O, U}; P(pick(letters("BANANA")) in vowels)', Rational(1, 2)),
        (BALL + "y ~ pick({red, green}); P(x in {red, green})", Rational(2, 5)),
        ("P(pick({red: 2, blue: 3, green: 0}) in {red, green})", Rational(2, 5)),
        ("P(if chance(1/2) then chance(1/2) else false)", Rational(1, 4)),
        ("P(count(die = 6, die = 6) = 1)", Rational(5, 18)),
        ("E(max(dice(2)) - max(dice(2)))", 0),
        ("E(if coin = H then max(dice(2)) else min(dice(2)))", Rational(7, 2)),
        ("P(pick({win: 0.5, lose: 1.5}) is win)", Rational(1, 4)),
        ("x ~ die; E(x - c) = 0; ask c", Rational(7, 2)),
        ("d ~ die; E(k*d) = 7; ask k", 2),
        ("E(a*X) = 4; E(X) = 2; ask a", 2),
        ("E(X) = 1; Var(X) = 2; E((X - mu)^2) = 2; ask mu", 1),
        ("E(x + y) = 2; E(y) = 3; E(x)", -1),
        ("E(a) = 1; E(a + b) = 3; E(b)", 2),
        ("X >= 0; P(X > 3) = 0.2; P(0 <= X <= 3)", Rational(4, 5)),
        ("xs ~ coins(n); ask n(n - 1)/2", n * (n - 1) / 2),
        (MIXTURE + "E((X - E(X | Y))^2 | Y)", Rational(35, 12)),
        (BIRTHDAYS + "P(distinct([a, b, c]) = 3)", Rational(364 * 363, 365**2)),
        (BIRTHDAYS + "P(a != b and b != c and a != c)", Rational(364 * 363, 365**2)),
        (BIRTHDAYS + "P(a = b or b = c or a = c | a < 100)", 1 - Rational(364 * 363, 365**2)),
        (EVENTS + "T ~ if A or B or D then die(3) else die(2); P(T = 1)", Rational(221, 600)),
        (EVENTS + "T ~ die(1 + count(A, B, D)); P(T = 1)", Rational(13, 24)),
        ("ask p/p", 1),
        ("E(X) = 1; E(X*y) = 2; E(y) = 3; Cov(X, y)", -1),
        ("independent(X, Y); X >= 0; E(X) = 2; P(X < 0)", 0),
        ("0 < x < inf; x^2 = 4; ask x", 2),
        ("E(X) = 1; Var(X) < inf; E(2X)", 2),
        ("a ~ pick({red, black}); b ~ pick({red, blank}); P(a = b)", Rational(1, 4)),
        ("ask least n where (n - 1)/(n - 1) = 1", 2),
        ("p = m/n; X ~ Poisson(n*p); m = 2; E(X)", 2),
    ],
)
def test_the_value_that_was_meant(text, expected):
    assert (value(text) - expected).expand() == 0


@pytest.mark.parametrize(
    ("text", "slip", "mend", "expected"),
    [
        ("X ~ Exp(0.75); P(X < 4)", "Exp(0.75)", "Exponential(rate = 0.75)", 1 - exp(-3)),
        ("X ~ exp(0.5); E(X)", "exp(0.5)", "Exponential(mean = 0.5)", Rational(1, 2)),
        ("X ~ C(5, 2); ask 2X", "X ~ C(5, 2)", "X = C(5, 2)", 20),
        ("X ~ d6; P(X = 4)", "d6", "die(6)", Rational(1, 6)),
        ("X ~ die; F^-1(0.5)", "F^-1(0.5)", "quantile(X, 0.5)", 3),
        ("sum(k^2, 1, 10)", "sum(k^2, 1, 10)", "sum(k^2 for k in 1..10)", 385),
        ("sum(k^2, k = 1..10)", "sum(k^2, k = 1..10)", "sum(k^2 for k in 1..10)", 385),
        ("sum(2, n, 1, 10)", "sum(2, n, 1, 10)", "sum([2, n, 1, 10])", n + 13),
        (BALL + "P(x in {red, bleu})", "bleu", "blue", 1),
        (BALL + "good = [red, bleu]; P(x not in good)", "bleu", "blue", 0),
        (BALL + "sum(P(x = c) for c in [red, bleu])", "bleu", "blue", 1),
        (BALL + "y = if coin = H then rde else blue; P(x = y)", "rde", "red", Rational(1, 2)),
        (BAG + "P(draw(2, bag) = {red, bleu})", "bleu", "blue", Rational(3, 5)),
        (BAG + "P(draw(2, bag) in [[red, bleu], [red, red]])", "bleu", "blue", Rational(2, 5)),
        (BAG + "P(pick(bag - rde) is red)", "rde", "red", Rational(1, 4)),
        (BAG + "P(pick(bag - {red: 1, bleu: 2}) is red)", "bleu", "blue", Rational(1, 2)),
        (BAG + "P(pick(bag + rde) is red)", "rde", "red", Rational(1, 2)),
        (BAG + "P(pick(bag + rde) is red)", "rde", '"rde"', Rational(1, 3)),
        ("W in {sunny, rainy}; P(W in {sunny, riany})", "riany", "rainy", 1),
        ("first ~ die; y = if first > 3 then frist else 0; E(y)", "frist", "first", Rational(5, 2)),
        ("one ~ die; other ~ die; P(distinct(one, ohter) = 2)", "ohter", "other", Rational(5, 6)),
        (MIXTURE + "Var(E(X | Y))", "E(X | Y)", "E(X | Y = true)", 0),
        (
            MIXTURE + "Var(E(X | Y))",
            "E(X | Y)",
            "(if Y then E(X | Y = true) else E(X | Y = false))",
            Rational(2, 9),
        ),
    ],
)
def test_the_mend_works(text, slip, mend, expected):
    assert mend in last(text).error.mend
    assert (value(text.replace(slip, mend)) - expected).expand() == 0


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((f"{TWO}{measure}(X1 + X2 + X3)", "X3") for measure in ("E", "Var", "SD", "dist", "median")),
        (TWO + "S = X1 + X2 + X3; Var(S)", "X3"),
        (TWO + "Cov(X1, X1 + Y)", "Y"),
        (TWO + "E(distinct([X1, X2, X3]))", "X3"),
        ("x1 ~ die; Var(x1 + x2)", "x2"),
        ("x ~ die; SD(x + y)", "y"),
        ("Var(X1) = 1; Var(X1 + X2)", "X2"),
    ],
)
def test_a_forgotten_variable_is_no_constant(text, name):
    assert last(text).error.message == f"`{name}` is not defined."
    assert "is not defined" not in str(last(f"unknown({name}); {text}").error)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("E(if die > 3 then die else 0)", "new trial"),
        ("E(if coin = H then 1 else if coin = T then 2 else 0)", "new trial"),
        ("if die > 3\ny = 2 * die\nelse\ny = 0\nend\nE(y)", "new trial"),
        ("t = 0\nwhile die < 6\nt = min(t + die, 9)\nend\nE(t)", "new trial"),
        ("Cov(die, die)", "new trial"),
        ("Corr(die, die + die)", "new trial"),
        ("ask independent(die > 3, die is even)", "new trial"),
        ("ask exclusive(die > 3, die < 2)", "new trial"),
        ("P(any(die = 1, die = 2))", "new trial"),
        ("E(max(dice(2)) - min(dice(2)))", "new trial"),
        ("P(dice(2)[1] = dice(2)[2])", "new trial"),
        ("E(pick({1: 50%, 2: 30%}))", "add up to 80%, not 100%"),
        ("E(pick({1: 50%, 2: 50}))", "not 100%"),
        ("odds = {1: 0.5, 2: 0.3}; E(pick(odds))", "whole numbers: 5 and 3"),
        ("x ~ coins(3); P(count(x = 1) = 2)", "Its values are H and T"),
        ("x ~ coins(3); P(x = [1, 0, 1])", "Its values are H and T"),
        (BALL + "P(x = die)", "never be a number"),
        (BAG + "P(pick(bag - 1) is red)", "never hold 1"),
        ("P(pick(deck) in {king, quen})", "never be quen"),
        ("P(coin in {H, t})", "never be t"),
        ("bag1 = {red, blue}; b ~ pick({bag1, bag2}); P(b = bag1)", "`bag2` is not defined"),
        ("x ~ die; E(x - fee) = 0; ask fee", "`unknown(fee)`"),
        ("P(die in {1, tow})", "never be tow"),
        ("phi(0.5)", "no function"),
        ("χ²(3)", "no function"),
        ("sum([inf, -inf])", "has no value"),
    ],
)
def test_a_refusal(text, said):
    assert said in str(last(text).error)


@pytest.mark.parametrize(
    ("formula", "bad"),
    [
        *((formula, 0) for formula in ("p/p", "0*(1/p)", "(1/p)^0", "1/(1/p)", "p^2/p", "sum([1/p, -1/p])")),
        ("sum(i/p - i/p for i in 1..2)", 0),
        ("p mod p", 0),
        ("log(p, p)", 1),
        *((formula, -1) for formula in ("sqrt(p)^2", "exp(log(p))", "p!/p!", "C(p, 2)", "(p + 1)/(p + 1)")),
    ],
)
def test_what_is_cancelled_still_fails_where_it_has_no_value(formula, bad):
    wanted = last(f"p = {bad}; ask {formula}").error.message
    assert last(f"ask {formula} for p in [{bad}]").error.message == wanted
    assert last(f"2p = {2 * bad}; ask {formula}").status in ("error", "undefined")
    assert last(f"ask {formula} for p in [4]").entries[4] == value(f"p = 4; ask {formula}")


def test_a_variable_that_is_only_said_to_be_independent_is_no_event():
    answer = last("E(X) = 2; independent(X, Y); E(X*Y)")
    assert (answer.status, answer.low, answer.high) == ("range", -oo, oo)


@pytest.mark.parametrize("test", ["= 1", "> 1", "= red", "in {1, 2}"])
def test_facts_come_in_any_order(test):
    for facts in permutations(["independent(X, Y)", f"P(X {test}) = 0.5", f"P(Y {test}) = 0.5"]):
        assert value(f"{'; '.join(facts)}; P(X {test} and Y {test})") == Rational(1, 4)


@pytest.mark.parametrize(
    "event", ["distinct(a, b, c) = 2", "a = b or c = b or a = c", "sort([a, b, c])[2] = a"]
)
def test_gathered_results_agree_with_listed_ones(event, monkeypatch):
    text = f"a ~ die(4); b ~ die(4); c ~ die(4); s ~ die(a); P({event} | s + b > 3)"
    listed = value(text)
    monkeypatch.setattr("probwork.solvers.experiments.plans.gathering._MOST_LISTED", 0)
    assert value(text) == listed
