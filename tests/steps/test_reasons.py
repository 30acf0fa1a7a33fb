"""Every count in the working has its reason, by the method that a book would use."""

import pytest

from tests.helpers import last

SERIES = """a = 0; b = 0
repeat
  if chance(0.7)
    a = a + 1
  else
    b = b + 1
  end
until a = 3 or b = 3
"""
REGIONS = (
    "P(A, B, C) = 0.05; P(A, B, not C) = 0.1; P(A, not B, C) = 0.15; P(not A, B, C) = 0.2\n"
    "P(A, not B, not C) = 0.25; P(not A, B, not C) = 0.03; P(not A, not B, C) = 0.07\n"
)
CHAIN = (
    "P(A) = 0.3; P(B | A) = 0.8; P(B | not A) = 0.1; P(C | B) = 0.6; P(C | not B) = 0.2\n"
    "P(D | C) = 0.5; P(D | not C) = 0.4; P(F) = 0.9; network()\n"
)
DIGITS = "for a in 1..9 for b in 0..9 for c in 0..9"


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        ("a ~ die(4); b ~ die(3); ask dist(a * b)", "4 4 8 12", "Favourable"),
        (
            "x ~ dice(3, 3); ask dist(if x[1] = 3 then 9 else x[2] + x[3])",
            "(3, any, any), which is 1 × 3 × 3",
            "…",
        ),
        ("x ~ draw(3, {red: 4, blue: 5}); ask dist(count(x is red))", "Choose 3 of 9 items", "Favourable"),
        (
            "x ~ draw(6, {red: 4, blue: 5, tan: 3}); ask dist(count(x is red) | count(x is tan) = 2)",
            "(C(4, 1) × C(5, 3)) / C(9, 4)",
            "C(12, 6)",
        ),
        (
            "x ~ shuffle({win: 2, dud: 5}); ask P(x[1] = win | x[1] = win or x[2] != x[3])",
            "Favourable paths: 1, 2 and 3",
            "Take it as known",
        ),
        ("k ~ pick(1..200); ask P(k mod 7 = 0)", "196/7 = 28", "Of these"),
        ("k ~ pick(1..200); ask P(k mod 3 = 0 and k mod 4 != 0)", "192/12 = 16", "Of these"),
        ("ask count(k mod 7 != 0 for k in 100..999)", "(994 − 105) / 7 + 1", "more"),
        (f"ask count(a != b and b != c and a != c {DIGITS})", "9 × 9 × 8", "P("),
        (f"ask count(a != b and b != c and a != c and c is odd {DIGITS})", "5 × 8 × 8", "P("),
        (f"ask count(a + b + c = 7 {DIGITS})", "C(8, 2)", "P("),
        ("ask count(a < 5 and b < 7 and a + b > 0 for a in 0..9 for b in 0..9)", "35 − 1", "P("),
        ("h ~ draw(4, deck); n(all) = C(52, 4); ask n(all(h is red))", "C(26, 4) = 14950", "P("),
        (SERIES + "ask P(a = 3)", "2 A, 2 B C(4, 2) 0.7³ × 0.3²", "Sequences"),
        (SERIES + "ask P(rounds = 4)", "2 A, 1 B C(3, 2) 0.7³ × 0.3", "No textbook"),
        (SERIES + "ask E(rounds)", "3 × 0.343", "First-step"),
        ("ask count(k mod 2 != 0 and k mod 3 != 0 for k in 1..100)", "ways(k mod 2 = 0) = 100/2", "P("),
        ("ask count(a + b <= 10 for a in 1..9 for b in 1..9)", "a = 2: b is 1 to 8", "P("),
        ("a ~ die; b ~ die; ask E(a | a + b > 9)", "The condition leaves 6", "Bayes"),
        ("f ~ coins(3); ask dist(count(f = H), f[1])", "HHT 2 H", "other values"),
        ("x ~ dice(4); ask dist(max(x))", "P(max(x) <= 4) − P(max(x) < 4)", "Favourable"),
        ("X ~ pmf({1: 0.35, 2: p, 3: 0.2}); ask E(X)", "p + 0.55", "11/20"),
        ("x ~ dice(2); ask median(sum(x))", "36 equally likely outcomes", "Favourable"),
        ("repeat; x ~ dice(2); until sum(x) in {5, 7}; ask P(sum(x) = 5)", "(1, 4), (2, 3), (3, 2) and", "…"),
        ("repeat; x ~ dice(2); until sum(x) = 11; ask E(rounds)", "(5, 6) and (6, 5)", "First-step"),
        (REGIONS + "ask P(A or B)", "0.05 + 0.1 + 0.15 + 0.25 + 0.2 + 0.03", "Complement"),
        (CHAIN + "ask independent(A, C | B)", "Given its parent B", "×"),
        (CHAIN + "ask independent(A, D | B)", "Every path between them is blocked", "×"),
        (CHAIN + "ask independent(D, F)", "no ancestor in common", "×"),
        (CHAIN + "ask independent(A, C | D)", "These differ", "arrows"),
        (CHAIN + "ask P(D | B)", "P(C, D | B) = P(C | B) P(D | C)", "Bayes"),
        (CHAIN + "ask P(B | D)", "Bayes", "picks rows"),
        ("x ~ trials(8, chance(0.35)); ask P(count(x) = 2)", "with probability 0.35", "7/20"),
    ],
)
def test_the_reason_is_given(text, said, unsaid):
    working = " ".join(" ".join(map(str, last(text).steps)).split())
    assert said in working
    assert unsaid not in working
