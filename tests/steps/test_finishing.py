"""The last pass: one spelling, enough figures, and nothing said twice."""

import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest

import probwork
from probwork.answers import Chain, maths
from probwork.render.export import export
from probwork.render.json import answer_json
from probwork.steps import rules
from probwork.steps.rounding import with_enough_figures
from probwork.steps.shorten import abridged


def printed(text):
    return [" ".join(str(answer).split()) for answer in probwork.solve(text)]


@pytest.mark.parametrize(
    "problem",
    [
        "P(D) = 0.01; P(T | D) = 0.9; P(T | not D) = 0.05; ask P(D | T)",
        "D ~ chance(0.01); T ~ if D then chance(0.9) else chance(0.05); ask P(D | T)",
        "p = 0.01; D ~ chance(p); X ~ if D then Binomial(1, 0.9) else Binomial(1, 0.05); ask P(D | X = 1)",
    ],
)
def test_a_problem_told_in_decimals_is_worked_in_decimals_by_every_solver(problem):
    (text,) = printed(problem)
    assert "0.0585" in text
    assert "/2000" not in text


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("X ~ Normal(3, sd = 1.5); ask P(X > 10)", "Φ(−4.66667) ≈ 0.000001531"),
        ("D ~ chance(1%); T ~ if D then chance(90%) else chance(5%); ask P(T)", "= 5.85%"),
        ("X ~ Binomial(3, 1/5); ask P(X = 1)", "= 48/125"),
        ("X ~ Beta(5/2, 5); ask 2 * median(X)", "≈ 2 × 0.31786 ≈ 0.6357"),
        ("X ~ Binomial(12, 0.37); ask P(X = 3)", "P(X = 3) ≈ 0.1742 Exactly: "),
        ("X ~ Binomial(5, 0.3); ask P(X = 1)", "P(X = 1) = 0.36015"),
        ("b ~ dice(23, 365); ask P(distinct(b) < 23)", "P(distinct(b) < 23) ≈ 0.5073"),
    ],
)
def test_how_a_number_is_spelt(problem, words):
    assert words in printed(problem)[0]


def test_json_and_python_stay_exact():
    (answer,) = probwork.solve("X ~ Binomial(5, 0.3); ask P(X = 1)")
    assert answer_json(answer)["value"] == str(answer.value) == "7203/20000"


def test_a_side_that_no_figures_make_true_is_left_out():
    assert "1.000" not in printed("X ~ Normal(0, sd = 1); ask P(X > 20)")[0]


@pytest.mark.parametrize("seed", range(40))
def test_the_rounded_operands_give_the_rounded_result(seed):
    chance = random.Random(seed)
    small = Fraction(chance.randrange(1, 10**9), 10**12 + 1)
    gap = small / chance.choice([3, 70, 9001])
    formula = maths.minus(maths.Approximate(small + gap), maths.Approximate(small))
    (step,) = with_enough_figures(
        [rules.DIFFERENCE.step(Chain((maths.Text("x"), formula, maths.Approximate(gap))))]
    )
    first, second, result = map(Decimal, re.findall(r"[\d.]+(?:e-\d+)?", str(step)))
    assert abs(first - second - result) <= Decimal(5).scaleb(result.adjusted() - 4)


def test_a_comparison_shows_where_its_sides_differ():
    sides = (maths.Approximate(Fraction(1, 2) + Fraction(1, 3 * 10**6)), maths.Num(Fraction(1, 2)))
    (step,) = with_enough_figures([rules.COMPARISON.step(Chain(sides, ">"))])
    assert "0.5000003 > 1/2" in str(step)


@pytest.mark.parametrize("join", [maths.plus, maths.minus, maths.times])
def test_a_shortened_formula_keeps_its_value(join):
    formula = join(*range(1, 30))
    assert len(abridged(formula).parts) == 5
    assert abridged(formula).value == formula.value


TEST = "P(D) = 0.01; P(T | D) = 0.9; P(T | not D) = 0.05\n"


@pytest.mark.parametrize(
    ("rest", "place"),
    [
        ("ask P(T); ask P(D | T)", "1"),
        ("ask P(T); P(C) = 0.5; ask P(D | T)", "1"),
        ("part a\nask P(T)\npart b\nask P(D | T)", "a"),
    ],
)
def test_a_later_question_uses_what_an_earlier_one_found(rest, place):
    later = printed(TEST + rest)[1]
    assert f"Found earlier P(T) = 0.0585 (question {place})" in later
    assert "Total probability" not in later


@pytest.mark.parametrize(
    "text",
    [
        f"problem 1\n{TEST}ask P(T)\nproblem 2\n{TEST}ask P(D | T)",
        f"{TEST}part a\nP(C) = 0.5\nask P(T)\npart b\nask P(D | T)",
        f"{TEST}check P(T) = 0.3\nask P(D | T)",
        f"{TEST}ask P(T)\ncheck P(D | T) = 0.3",
    ],
)
def test_nothing_is_recalled_from_a_model_that_no_longer_holds_or_by_a_check(text):
    assert "Found earlier" not in printed(text)[-1]


def test_each_text_of_a_session_stands_alone():
    session = probwork.Session()
    session.run(TEST + "ask P(T)")
    assert "Total probability" in str(session.run("ask P(D | T)")[0])


def test_a_family_is_introduced_once():
    first, second = printed("X ~ Normal(3, sd = 2); ask P(X > 4); ask P(X < 0)")
    assert "bell curve" in first
    assert second.startswith("X ~ Normal(3, sd = 2) Standardise")


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_an_export_typesets_the_question(suffix):
    document = export(probwork.solve("x ~ die; ask P(x >= 2 and x != 4)"), suffix)
    assert "P(x ≥ 2 and x ≠ 4)" in document
    assert "gt;=" not in document
    assert "!=" not in document


def test_an_exported_table_has_headings():
    document = export(probwork.solve("x ~ die; ask P(x > k) for k in 1..2"), ".md")
    assert "| k | P(x &gt; k) |" in document
