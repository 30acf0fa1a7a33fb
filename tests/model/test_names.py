"""What names mean, seen through the answers."""

from itertools import permutations

import pytest
from sympy import Rational, sqrt, symbols

from tests.helpers import last, value

a, k, n, p = symbols("a k n p")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1 + 1 1/2", 2),
        ("2/3 sqrt(8)", 4 * sqrt(2) / 3),
        ("p(1 - p)^2", p * (1 - p) ** 2),
        ("3k(1 - k)", 3 * k * (1 - k)),
        ("n = 4; n(n - 1)!", 24),
        ("unknown(rate); 2 rate", 2 * symbols("rate")),
        ("P(A) = 0.3; P(A^c)", Rational(7, 10)),
        ("c = 2; 3^c", 9),
        ("10! / (3!7!)", 120),
        ("P[A] = 0.2; P(Ā)", Rational(4, 5)),
        ("sum = 3; P(sum(dice(2)) = sum)", Rational(1, 18)),
        ("hand ~ draw(2, deck); P(an ace not in hand)", Rational(188, 221)),
        ("P(Rain) = 0.2; P(no RAIN)", Rational(4, 5)),
        ("P(does rain) = 0.2; P(does not rain)", Rational(4, 5)),
        ("P(ball is red) = 0.3; P(ball is not red)", Rational(7, 10)),
        ("P(die) = 0.1; P(not die)", Rational(9, 10)),
        ("P(coin = fair) = 0.9; P(coin != fair)", Rational(1, 10)),
        ("P(D = true) = 0.1; P(D = no)", Rational(9, 10)),
        ("Play in {yes, no}; P(no) = 0.4; P(Play)", Rational(3, 5)),
        (
            "School in {no diploma, diploma, degree}; P(no diploma) = 0.1; P(diploma) = 0.5; P(degree)",
            Rational(2, 5),
        ),
        ("P(A) = p; Type in {p, e}; P(Type = p) = 0.2; P(e)", Rational(4, 5)),
        ("X in 1..3; P(1) = P(2) = 0.4; P(3)", Rational(1, 5)),
        ("P(A) = 0.3; P(B) = 0.4; exclusive(A, B); either = A or B; P(either)", Rational(7, 10)),
        ("p = P(A) = 0.3; ask p", Rational(3, 10)),
        ("gain ~ if chance(1/2) then a else -1; E(gain)", (a - 1) / 2),
        ("P(2 < die < 5)", Rational(1, 3)),
        ("rolls ~ dice(2); P(all(2 <= rolls <= 5))", Rational(4, 9)),
        ("card ~ pick(deck); P(card = queen of spades or card is hearts)", Rational(14, 52)),
        ("card ~ pick(deck); P(king | red)", Rational(1, 13)),
        ("x ~ die; sum(i P(x = i) for i in 1..6)", Rational(7, 2)),
        ("P(rain) = 0.3; x ~ if rain then die(4) else die; P(rain | x = 1)", Rational(9, 23)),
    ],
)
def test_meaning(text, expected):
    assert (value(text) - expected).expand() == 0


@pytest.mark.parametrize(
    "facts",
    [
        ["Sky in {sunny, rainy}", "P(sunny) = 0.6", "P(wet | Sky = rainy) = 1", "P(wet | Sky is sunny) = 0"],
        ["independent(X, Y)", "E(X) = 2/5", "E(Y) = 1", "P(wet) = E(X * Y)"],
    ],
)
def test_facts_come_in_any_order(facts):
    for order in permutations(facts):
        assert value("; ".join([*order, "ask P(wet)"])) == Rational(2, 5), order


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ask f(2)", "no function `f`"),
        ("P(A) = 0.1; A and B are independent", "\n  independent(A, B)"),
        ("P(T+ | D) = 0.9", '"T+"'),
        ("x, y ~ die", "one name at a time"),
        ("hand ~ draw(2, deck); P(hand = {ace, ace})", "`count(hand is ace) = 2`"),
        ("ask np", "`n*p`"),
        ("total = 3; ask totl", "Did you mean `total`?"),
        ("ask sqr(4)", "Did you mean `sqrt`?"),
        ("Sky in {sunny, rainy}; P(Sky = suny)", "Did you mean `sunny`?"),
        ("A in {high, low}; B in {high, calm}; P(high)", "Say which: `A = high`"),
        ("Sky in {sunny, rainy}; P(Sky)", "as in `Sky = rainy`"),
        ("P(ball = red or blue)", "two ways"),
        ("P(A) = 0.2; A = 0.3; P(A)", "write `P(A)`"),
        ("P(A + B)", "`A or B`"),
        ("P(A) = 1/0; P(A)", "divides by zero"),
        ("x ~ die; x ~ coin; P(x = 1)", "already in use"),
        ("x ~ die; ask x", "`dist(x)`"),
        ("x ~ die; ask E(y)", "is a random variable"),
        ("b ~ pick({red, blue}); red = 3; P(b = blue)", "both as a label and as a variable"),
        (
            "red = 3; blue = 3; b ~ pick({red: red, blue: blue}); P(b = red)",
            "both as a label and as a variable",
        ),
        ("b ~ pick({3 red, 2 blue}); P(b = red)", "`red: 3`"),
        ("b ~ draw(2, {red: 3, blue: 2}); P(b is red)", "`any(b is red)`"),
        ("flips ~ coins(2); E(sum(flips))", "not a number"),
        ("f(x) = 2; f(1)", "never used"),
        ("f(x) = f(x - 1); f(1)", "calls itself"),
        ("P(X = 1) = 0.5; P(X + 1 > 2)", "`X in 1..6`"),
    ],
)
def test_a_slip_is_named_with_its_mend(text, said):
    answer = last(text)
    assert answer.status == "error"
    assert said in answer.message


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("c ~ coin; g ~ pick({heads, tails}); P(c = g)", "1/2"),
        ("c ~ coin; g ~ pick({heads, tails}); P(g = c)", "1/2"),
        ("c ~ coins(2); g = [heads, tails]; P(c = g)", "1/4"),
        ("c ~ coins(2); g = heads; P(position(c, g) = 1)", "1/2"),
        ("c ~ pick(deck); w = {hearts, spades}; P(suit(c) in w)", "1/2"),
        ("c ~ pick(deck); w = {ace, king}; P(rank(c) in w)", "2/13"),
        ("c ~ pick(deck); has(s) = (suit(c) = s); P(has(spades))", "1/4"),
        ("c ~ pick(deck); P(any(suit(c) = s for s in [spades, hearts]))", "1/2"),
        ("c ~ pick(deck); s ~ pick({spades, hearts}); P(c = s)", "1/4"),
        ("urn = {red: 2, blue: 3}; b ~ pick(urn); E(count(urn - b is red))", "8/5"),
        ("x ~ die; P(x < inf)", "1"),
    ],
)
def test_a_word_matches_however_it_came_to_the_comparison(text, chance):
    assert str(value(text)) == chance


def test_a_list_against_letters_has_two_readings():
    assert "`w = [C, A, T]`" in str(last('w ~ shuffle(letters("CAT")); P(w = letters("CAT"))'))


@pytest.mark.parametrize("question", ["P(rounds > 1)", "E(rounds)", "E(x)"])
def test_a_name_of_one_branch_ends_with_it(question):
    block = "c ~ coin\nif c = H\n repeat\n  x ~ die\n until x = 6\nend"
    assert "one branch only" in last(f"{block}\nask {question}").message
