"""Follow-through. Each later answer here was worked from the earlier one by the textbook's formula."""

import json
import random
from fractions import Fraction

import pytest

from probwork.checking.class_sheet import Submission
from probwork.checking.grading import marked
from probwork.checking.marks import Response
from tests.checking.marking import book, solved
from tests.helpers import command

TEST = "P(ill) = 0.01; P(pos | ill) = 0.9; P(pos | not ill) = 0.1\n"
BAYES = f"{TEST}ask P(pos); ask P(ill | pos)"
DICE = "x ~ die; y ~ die\n"
SPINNER = "X ~ pick({1: 0.2, 2: 0.5, 4: 0.3})\n"
BINOMIAL = "X ~ Binomial(10, 0.3)\n"
DENSITY = "X ~ density(k*x^2, x, 0, 3); ask k\n"
STEPS = "X in 1..4; P(X = x) = k*x for x in 1..4; ask k\n"
NORMAL = "X ~ Normal(mean = m, sd = s); P(X > 12) = 0.1; P(X < 5) = 0.2; ask m; ask s"


def last(key, typed, earns_marks=True):
    held = solved(key)
    given = {
        each.id: (Response(text),) for each, text in zip(held.questions(), typed.split(" & "), strict=True)
    }
    (attempt,) = marked(held, [Submission(given)], 1, earns_marks)
    return attempt.results[-1]


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        (BAYES, "0.109 & 9/109"),
        (BAYES, "12% & 0.009 / 0.12 = 0.075"),
        (BAYES, "0.11 & 0.0818"),
        (BAYES, "0.117 & 0.0772"),
        (f"{TEST}ask P(ill and pos); ask P(ill | pos)", "0.02 & 0.02/0.119"),
        (f"{TEST}ask P(pos and ill); ask P(pos)", "0.09 & 0.189"),
        (f"{TEST}ask P(ill and pos); ask P(pos); ask P(ill | pos)", "0.09 & 0.189 & 0.476"),
        (f"{TEST}ask P(ill and pos); ask P(pos); ask P(ill | pos)", "0.09 & 0.108 & 5/6"),
        (f"{TEST}ask P(ill and pos); ask P(pos); ask P(ill | pos)", "0.09 & - & 0.476"),
        (f"{TEST}ask P(pos); ask P(not pos)", "0.2 & 0.8"),
        (f"{TEST}ask P(pos); ask 1000 * P(pos)", "0.2 & 200"),
        ("P(A) = 0.4; P(B) = 0.5; P(A or B) = 0.7; ask P(A and B); ask P(A | B)", "0.1 & 0.2"),
        ("P(A) = 0.4; P(B) = 0.5; P(A | B) = 0.6; ask P(A and B); ask P(A or B)", "0.2 & 0.7"),
        (f"{DICE}ask P(x + y >= 10); ask P(x = 6 | x + y >= 10)", "1/9 & 3/4"),
        (f"{DICE}ask P(x = 6 and x + y > 9); ask P(x = 6 | x + y >= 10)", "1/18 & 1/3"),
        (f"{DICE}ask P(x + y = 7); ask P(x + y = 11); ask P(x + y in [7, 11])", "1/12 & 1/18 & 5/36"),
        (f"{DICE}ask P(x = y); ask P(x < y); ask P(x > y)", "1/6 & 1/3 & 1/2"),
        (f"{DICE}ask n(x + y = 7); ask P(x + y = 7)", "3 & 1/12"),
        (f"{DICE}ask Cov(x, x + y); ask Corr(x, x + y)", "2 & 0.485"),
        (
            "m ~ draw(2, {red: 3, green: 2}); ask P(m[2] is red); ask P(m[1] is red | m[2] is red)",
            "0.4 & 0.75",
        ),
        ("X ~ Binomial(3, 1/2); ask P(X = 0); ask P(X >= 1)", "1/6 & 5/6"),
        (f"{BINOMIAL}ask P(X = 0); ask P(X = 1); ask P(X >= 2)", "0.03 & 0.2 & 0.77"),
        (f"{BINOMIAL}ask P(X > 0); ask P(X = 2 | X >= 1)", "0.9 & 0.2594"),
        (f"{BINOMIAL}ask Var(X); ask SD(X)", "3 & 1.73"),
        (f"{BINOMIAL}ask SD(X); ask Var(3X + 1)", "2 & 36"),
        (f"{SPINNER}ask E(X); ask Var(X)", "2.5 & 0.75"),
        (f"{SPINNER}ask E(X); ask SD(X)", "2.5 & 0.866"),
        (f"{SPINNER}ask E(X); ask E(2X + 3)", "7/3 & 23/3"),
        (f"{SPINNER}ask [E(X), E(X^2)]; ask Var(X)", "2, 6.5 & 2.5"),
        (
            "X ~ Normal(mean = 10, sd = 2); p = P(X > 12); Y ~ Binomial(5, p); ask p; ask P(Y = 2)",
            "0.2 & 0.2048",
        ),
        ("X ~ Normal(mean = 10, sd = 2); ask P(X > 12); ask P(X > 14 | X > 12)", "0.2 & 0.114"),
        ("ask P(sum(dice(2)) = 7); ask ans^2", "1/11 & 1/121"),
        ("ask C(10, 3); ask 4 / ans", "720 & 1/180"),
        ("n = C(10, 3); ask n; ask 4 / n", "720 & 1/180"),
        ("ask C(10, 3); ask C(4, 3) / C(10, 3)", "720 & 1/180"),
        ("m ~ draw(3, {red: 4, green: 6}); ask C(10, 3); ask P(count(m is red) = 2)", "240 & 0.15"),
        (f"{DENSITY}ask E(X)", "1/8 & 81/32"),
        (f"{DENSITY}ask P(X > 2)", "1/8 & 19/24"),
        (f"{DENSITY}ask P(X > 2)", "1/8 & 2/3"),
        (f"{DENSITY}ask E(X); ask Var(X)", "1/10 & 2.025 & 0.759"),
        (f"{STEPS}ask E(X)", "1/12 & 2.5"),
        (f"{STEPS}ask P(X > 2)", "1/12 & 7/12"),
        ("T ~ Exponential(rate = r); P(T > 2) = 0.3; ask r; ask P(T > 5)", "0.5 & 0.0821"),
        ("X ~ Poisson(l); P(X = 0) = 0.2; ask l; ask P(X = 2)", "2 & 0.271"),
        ("X ~ Binomial(n, p); E(X) = 6; Var(X) = 2.4; ask p; ask n", "0.4 & 15"),
        (NORMAL, "8 & 3.12"),
        (f"{NORMAL}; ask P(X > 10)", "8 & 2 & 0.1587"),
    ],
)
def test_it_follows(key, typed):
    result = last(key, typed)
    assert (result.mark.verdict, result.mark.mistakes[-1:], result.marks) == ("wrong", ("follow_through",), 1)


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        (BAYES, "0.12 & 0.07"),
        (BAYES, "0.108 & 0.075"),
        (BAYES, "- & 0.075"),
        (BAYES, "3 & 0.003"),
        (BAYES, "-0.1 & -0.09"),
        (BAYES, "1 & 0.009"),
        (BAYES, "0.005 & 1.8"),
        (BAYES, "0.009 & 1"),
        (f"{TEST}ask P(pos); ask P(not pos)", "0 & 1"),
        (f"{TEST}ask P(pos); ask P(not pos)", "0.5 & 0.5"),
        (f"{TEST}ask P(pos); ask P(ill and pos)", "0.216 & 0.018"),
        (f"{BINOMIAL}ask Var(X); ask Var(2X)", "-1 & -4"),
        (f"{BINOMIAL}ask Var(X); ask SD(X)", "1 & 1"),
        (f"{SPINNER}ask E(X); ask E(2X + 3)", "7 & 17"),
        (f"{SPINNER}ask E(X); ask E(2X + 3)", "0 & 3"),
        (f"{SPINNER}ask E(X); ask Var(X)", "3 & -2"),
        (f"{STEPS}ask P(X < 2)", "1/2 & 1/2"),
        (f"{STEPS}ask E(X)", "1 & 30"),
        (f"{DENSITY}ask P(X > 2)", "-1/8 & 4/3"),
        (f"{DICE}ask P(x = 6); ask P(y = 6)", "1/3 & 1/3"),
        (f"{DICE}ask P(x = 6); ask P(y != 6)", "1/3 & 2/3"),
        (f"{DICE}ask P(x = 6); ask P(x is even)", "1/3 & 2/3"),
        ("problem 1\nask P(die = 6)\nproblem 2\nask 1 - P(die = 6)", "1/3 & 2/3"),
        ("part a\nP(A) = 0.3; ask P(A)\npart b\nP(A) = 0.4; ask P(not A)", "0.2 & 0.8"),
        (f"{TEST}ask P(pos); ask P(pos) > 0.5", "0.6 & yes"),
    ],
)
def test_it_earns_nothing(key, typed):
    result = last(key, typed)
    assert (result.mark.verdict, "follow_through" in result.mark.mistakes, result.marks) == (
        "wrong",
        False,
        0,
    )


def test_the_feedback_says_what_was_used():
    assert last(BAYES, "0.12 & 0.075").mark.feedback == (
        "It follows from the answer `0.12` for 1. So it earns its marks.",
    )
    assert "`3` for 1, which no right method could give" in last(BAYES, "3 & 0.003").mark.feedback[0]
    assert last(BAYES, "0.12 & 1/12").mark.mistakes == ()


def test_bayes_from_any_evidence():
    dice = random.Random(1)
    for _ in range(20):
        prior, hit, miss, evidence = (Fraction(dice.randint(1, 99), 100) for _ in range(4))
        key = f"P(A) = {prior}; P(B | A) = {hit}; P(B | not A) = {miss}; ask P(B); ask P(A | B)"
        own = prior * hit / evidence
        assert last(key, f"{evidence} & {own}").marks == (own < 1)
        assert last(key, f"{evidence} & {own * Fraction(99, 101)}").marks == 0


def test_each_student_is_followed_in_their_own_variant():
    key = "vary p in [1%, 2%]\nP(ill) = p; P(pos | ill) = 0.9; P(pos | not ill) = 0.1\n"
    key += "ask P(pos); ask P(ill | pos); ask p * ans"
    rows = "Name,Variant,1,2,3\nAl,1,0.2,0.045,0.00045\nBo,2,0.2,0.045,0.0009\nCy,2,0.2,0.09,0.0009"
    assert [student.score for student in book(key, rows, follow_through=True).students] == [2, 1, 1]


def test_only_the_option_gives_the_marks(tmp_path):
    (tmp_path / "key.prob").write_text(f"{BAYES} [3 marks]")
    (tmp_path / "class.csv").write_text("Name,1,2\nAl,0.12,0.075")
    (tmp_path / "one.txt").write_text("1: 0.12\n2: 0.075")
    for option, marks in (([], 0), (["--follow-through"], 3)):
        (one,) = json.loads(
            command("grade", "key.prob", "class.csv", "--json", *option, cwd=tmp_path).stdout
        )["students"]
        assert (one["score"], one["results"][1]["mistakes"]) == (marks, ["follow_through"])
    said = command("check", "key.prob", "one.txt", "--follow-through", cwd=tmp_path).stdout
    assert "2: wrong, 3 of 3" in said
