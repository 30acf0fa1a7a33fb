"""Written mathematics means what its tree does, and looks as a book prints it."""

import random
from fractions import Fraction

import pytest
import sympy
from sympy import Rational, erf, erfc, erfinv, exp, log, pi, sqrt

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Num, Text, chance_of, known, minus, over, plus, power, times
from probwork.base.errors import ProbworkError
from probwork.render.ascii import to_ascii
from probwork.render.notation import written
from probwork.render.typeset.latex import Latex
from tests.helpers import value

p, q, k = sympy.symbols("p q k")
LEAVES = [
    *map(Num, (0, 1, 2, 3, 12, -2, Fraction(1, 2), Fraction(-3, 4), sqrt(2), 1 + sqrt(3), 2 * sqrt(5) / 3)),
    *(Num(exact.read_number(text), text) for text in ("0.80", "90%", "3/9", "-0.5", "1e-3", "1 1/2", "⅓")),
    *(known(Text(text), n) for text, n in (("1 + 2", 3), ("5-3", 2), ("6/2", 3), ("2^2", 4), ("2*3", 6))),
]


def random_tree(rng, depth):
    def some(count):
        return [random_tree(rng, depth - 1) for _ in range(count)]

    def whole():
        return rng.choice([Num(3), plus(1, 3), times(2, 2), power(2, 2), maths.Factorial(Num(2)), over(6, 2)])

    forms = [
        lambda: plus(*some(rng.randint(2, 3))),
        lambda: minus(*some(rng.randint(2, 3))),
        lambda: times(*some(rng.randint(2, 3))),
        lambda: over(*some(2)),
        lambda: maths.Minus(*some(1)),
        lambda: maths.Root(*some(1)),
        lambda: power(*some(1), rng.choice([whole(), Num(2), Num(-2), maths.Minus(whole()), over(1, 2)])),
        lambda: maths.Factorial(whole()),
        lambda: maths.choose(plus(whole(), 2), whole()),
    ]
    return rng.choice(forms)() if depth and rng.random() < 0.85 else rng.choice(LEAVES)


def random_formula(rng, depth):
    if not depth:
        return sympy.S(rng.choice([p, q, k, 2, 3, -1, Rational(2, 3), sqrt(2), pi, exp(-2), exp(1), log(2)]))
    left, right = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    raised = left ** rng.choice([2, 3, 4, -1, -2])
    return rng.choice(
        [left + right, left - right, left * right, left * right, left / right, raised, 2**k * left]
    )


def is_near(first, second):
    at = {p: Rational(3, 7), q: Rational(5, 11), k: Rational(13, 3)}
    return abs(sympy.N(exact.to_sympy(first - second).subs(at), 30, chop=True)) < 1e-15


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_reads_back_with_its_value(seed):
    rng, tried = random.Random(seed), 0
    while tried < 100:
        tree = random_tree(rng, 3)
        try:
            wanted = exact.to_sympy(tree.value)
        except ProbworkError:
            continue
        tried += 1
        if "…" not in (text := written(tree)):
            assert is_near(value(f"ask {text}"), wanted), text


@pytest.mark.parametrize("seed", range(3))
def test_a_formula_reads_back_with_its_value(seed):
    rng = random.Random(seed)
    for formula in (random_formula(rng, 3) for _ in range(60)):
        if not formula.has(sympy.zoo, sympy.nan):
            text = number_text(formula)
            assert is_near(value(f"ask {text}"), formula), text
            assert is_near(value(f"ask {to_ascii(text)}"), formula), to_ascii(text)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (sqrt(8), "2√2"),
        (1 / sqrt(2), "√2/2"),
        (exp(-2), "e^−2"),
        (4 * exp(-2) / 3, "4e^−2 / 3"),
        (1 - 3 * exp(-2), "1 − 3e^−2"),
        (-p * (p - 1), "p(1 − p)"),
        (3 * p * (p - 1) ** 2, "3p(1 − p)²"),
        ((p - 1) * (q - 1), "(1 − p)(1 − q)"),
        (k * (k - 1) ** 2, "k(k − 1)²"),
        (2 * p**2 - 1, "2p² − 1"),
        (2 - sympy.Symbol("U+V"), "2 − (U+V)"),
        (sympy.Piecewise((k, k <= 1), (2 - k, True)), "if k ≤ 1 then k else 2 − k"),
        (2 * p - 1, "2p − 1"),
        (p / (2 * q), "p/(2q)"),
        (2 * sqrt(2) * pi, "2√2·π"),
        ((1 + erf(3 * sqrt(2) / 4)) / 2, "Φ(3/2)"),
        (erfc(sqrt(2)) / 2, "1 − Φ(2)"),
        (erf(1 / sqrt(2)), "2Φ(1) − 1"),
        (100 + 15 * sqrt(2) * erfinv(Rational(9, 10)), "15Φ⁻¹(19/20) + 100"),
        (sympy.Sum(1 / k**k, (k, 1, sympy.oo)), "Σ from k = 1 to ∞ of k^−k"),
        (-sympy.oo, "−∞"),
        (10**50, "10000000…0000 (51 digits)"),
    ],
)
def test_numbers_look_as_in_a_book(number, text):
    assert number_text(number) == text


def test_a_very_long_formula_shows_its_ends():
    assert number_text(sum(p**n for n in range(100))) == "p^99 + p^98 + p^97 + … (96 more terms) + 1"


def test_a_deeply_nested_formula_is_written_once():
    formula = p
    for n in range(1, 40):
        formula = p * (formula + n)
    assert number_text(formula).count("p") == Latex().write(Num(formula)).count("p") == 40


A, B = chance_of("A"), chance_of("B", "A")
HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("tree", "text", "latex"),
    [
        (over(3, 9), "3/9", r"\frac{3}{9}"),
        (over(times(HALF, 3), HALF), "(1/2 × 3) / (1/2)", r"\frac{\frac{1}{2} \times 3}{\frac{1}{2}}"),
        (times(A, B), "P(A) P(B | A)", r"\text{P}(\text{A})\,\text{P}(\text{B} \mid \text{A})"),
        (over(times(2, A), 3), "2 · P(A) / 3", r"\frac{2 \cdot \text{P}(\text{A})}{3}"),
        (minus(1, minus(2, 3)), "1 − (2 − 3)", "1 - (2 - 3)"),
        (power(HALF, minus(k, 1)), "(1/2)^(k − 1)", r"\left(\frac{1}{2}\right)^{k - 1}"),
        (power(Text("2X"), 2), "(2X)²", r"(\text{2X})^{2}"),
        (power(maths.Approximate(Fraction(1, 10**9)), 2), "(1e-9)²", r"(1 \times 10^{-9})^{2}"),
        (maths.choose(5, 2), "C(5, 2)", r"\binom{5}{2}"),
    ],
)
def test_working(tree, text, latex):
    assert (written(tree), Latex().write(tree)) == (text, latex)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("2√2 ≈ 2.828", "2*sqrt(2) ~ 2.828"),
        ("√(1 − p²) × Φ⁻¹(π)", "sqrt(1 - p^2) * Phi^-1(pi)"),
        ("├─ café ≤ ⅓", "+- cafe <= (1/3)"),
        ("雨", r"\u96e8"),
    ],
)
def test_ascii(text, plain):
    assert to_ascii(text) == plain


def number_text(number):
    return written(Num(number))


def test_a_normal_area_is_written_with_its_standard_score():
    assert number_text(1 + erf(sqrt(2) * (k - p) / (2 * q))) == "2Φ((k − p)/q)"


def test_the_roots_of_two_that_inverses_bring_cancel():
    first, second = sympy.erfinv(sympy.Rational(1, 2)), sympy.erfinv(sympy.Rational(4, 5))
    assert number_text(first / (first + second)) == "Φ⁻¹(3/4)/(Φ⁻¹(3/4) + Φ⁻¹(9/10))"
    mean = (64 * first + 45 * second) / (first + second)
    assert number_text(mean) == "(64Φ⁻¹(3/4) + 45Φ⁻¹(9/10))/(Φ⁻¹(3/4) + Φ⁻¹(9/10))"
