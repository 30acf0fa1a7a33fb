"""What the steps say, word for word."""

from fractions import Fraction

import pytest

from probwork import solve
from probwork.answers import Entries
from tests.derivation.working import derived, gap, text
from tests.helpers import PROBLEMS, last


def said(problem):
    return text(last(problem).steps)


def test_the_six_exercises():
    answers = solve((PROBLEMS / "bayes_exercises.prob").read_text(encoding="utf-8"))
    assert [str(answer.value) for answer in answers] == ["7/10", "3/5", "72/167", "21/43", "11/50", "3/5"]
    assert text(answers[0].steps) == " ".join(
        """
        Exactly one of A, B, C happens, in the ratio 1 : 2 : 4
          P(A) = 1 / (1 + 2 + 4) = 1/7
          P(B) = 2 / (1 + 2 + 4) = 2/7
          P(C) = 4 / (1 + 2 + 4) = 4/7
        Complement
          P(no change | A) = 1 − P(change | A) = 1 − 0.8 = 0.2
          P(no change | B) = 1 − P(change | B) = 1 − 0.5 = 0.5
          P(no change | C) = 1 − P(change | C) = 1 − 0.3 = 0.7
        Total probability
          P(no change) = P(A) P(no change | A) + P(B) P(no change | B) + P(C) P(no change | C)
                       = 1/7 × 0.2 + 2/7 × 0.5 + 4/7 × 0.7
                       = 4/7
        Bayes' theorem
          P(C | no change) = P(C) P(no change | C) / P(no change)
                           = (4/7 × 0.7) / (4/7)
                           = 0.7
        """.split()  # noqa: SIM905
    )


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (
            "P(A) = 0.35; P(A ∩ B) = 25%; P(A ∪ B) = 0.6; ask P(B)",
            "P(A ∪ B) − P(A) + P(A ∩ B) = 0.6 − 0.35 + 25%",
        ),
        ("P(neither A nor B) = 0.1; P(A) = P(B) = 0.5; ask P(A, B)", "P(A or B) = 1 − P(neither A nor B)"),
        ("X in 1..3; P(X != 1) = 0.4; P(B | X = 1) = 0.5; ask P(B, X = 1)", "P(X = 1) = 1 − P(X != 1)"),
        ("P(not A') = 0.2; P(B | A) = 0.5; ask P(A' or B')", "P(A and B) ="),
        ('P("a {0}") = 0.2; P(B) = 0.5; "a {0}" implies B; ask P("a {0}" | B)', '("a {0}" implies B)'),
        ("exclusive(A, B); P(A) = P(B) = 0.2; ask P(B, A')", "(A and B exclude each other)"),
        ("exclusive(A, B); P(A) = P(B) = 0.2; ask P(A | neither A nor B)", "P(A | neither A nor B) = 0"),
        ("X in {1, 2}; P(X = 1) = 0.7; ask E(X | X > 1)", "2 · P(X > 1 | X > 1)"),
        ("n(A, B) = 5; n(B) = 20; ask P(A | B)", "= 5/20 = 1/4"),
        ("independent(A, B); P(A) = P(B) = p; P(A or B) = 1/2; ask p", "(ruled out: P(A) would be above 1)"),
        ("P(A) = p; p(1 - p) = 3/16; p < 1/2; ask p", "p = 3/4 (ruled out: the facts need p < 1/2)"),
        (
            "independent(A, B, C); P(A) = P(B) = P(C) = p; P(A or B or C) = 7/8; ask p",
            "(1 − p)³ = 1/8 p = 1/2",
        ),
        ("P(A) = x; P(B) = 2P(C); P(B) + P(C) = 0.6; ask P(C) + P(A)", "P(C) = y"),
    ],
)
def test_the_steps_say(problem, words):
    assert words in said(problem)


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ("P(D) = 1%; P(T | D) = 90%; P(T | not D) = 5%", "= 1% × 90% + 99% × 5% = 5.85%"),
        ("P(D) = 0.01; P(T | D) = 0.9; P(T | not D) = 0.05", "= (0.01 × 0.9) / 0.0585 = 2/13"),
        ("P(D) = 1%; P(T | D) = 0.9; P(T | not D) = 0.05", "= 1% × 0.9 + 99% × 0.05 = 0.0585"),
        ("P(D) = 1e-3; P(T | D) = 1; P(T | not D) = 0.5", "= 1 − 1e-3 = 0.999"),
        ("P(D) = 1/3; P(T | D) = 0.9; P(not T | not D) = 0.8", "= 1 − 0.8 = 0.2"),
        ("P(D) = P(not D); P(T | D) = 0.9; P(not T | not D) = 0.8", "= 1 − 0.8 = 0.2"),
        ("P(D and T) = 0.1; P(T) = 0.3", "= 0.1 / 0.3 = 1/3"),
    ],
)
def test_the_working_keeps_to_decimals_unless_the_facts_bring_fractions(facts, words):
    assert words in said(f"{facts}; ask P(D | T)")


@pytest.mark.parametrize("question", ["odds(A)", "P(A) / P(B)"])
def test_only_a_chance_is_given_as_a_percentage(question):
    assert said(f"P(A) = 20%; P(B) = 80%; ask {question}").endswith("= 0.25")


def test_a_long_decimal_is_rounded_and_not_turned_into_a_fraction():
    facts = "independent(A, B, C); P(A) = P(B) = P(C) = 0.1875"
    assert said(f"{facts}; ask P(A, B, C)").endswith("0.1875 × 0.1875 × 0.1875 ≈ 0.006592")


def test_the_sides_of_a_comparison_are_not_rounded():
    assert "≈ 0.006591797 P(A)³ < 0.0065918" in said("P(A) = 0.1875; ask P(A)^3 < 0.0065918")


def test_two_roots_are_each_put_in():
    words = said("independent(A, B); P(A) = P(B) = p; P(count(A, B) = 1) = 3/8; ask P(A and B)")
    assert "Its roots are: p = 1/4 p = 3/4" in words
    assert words.endswith("P(A and B) = p² = 1/16 (if p = 1/4) P(A and B) = p² = 9/16 (if p = 3/4)")


def test_a_distribution_is_derived_value_by_value():
    rows = Entries(((0, Fraction(1, 4)), (1, Fraction(3, 4))))
    assert "P(X = 1) = 1 − P(X = 0)" in text(derived("X in 0..1; P(X = 0) = 1/4", "dist(X)", rows))


def test_what_only_an_inequality_settles_has_no_derivation():
    assert derived("P(A) >= 0.6; P(B) >= 0.4; exclusive(A, B)", "P(A)", Fraction(3, 5)) is None


def test_the_first_thing_a_new_user_types():
    found = gap("P(A) = 1/7; P(no change | C) = 0.7", "P(C | no change)")
    assert found.needs == ("P(C)", "P(no change)")
    assert text(found.steps).endswith("= P(C) P(no change | C) / P(no change) = 7/10 · P(C) / P(no change)")


@pytest.mark.parametrize(
    ("facts", "question", "needs"),
    [
        ("P(D) = 1%; P(pos | D) = 0.9", "P(D | pos)", "P(pos | not D)"),
        ("P(pos | not D) = 1%; P(pos | D) = 0.9", "P(D | pos)", "P(D)"),
        ("P(A) = 0.3; P(B) = 0.5", "P(A or B)", "P(A and B)"),
        ("P(A) = 0.3; P(B) = 0.5", "P(A and B)", "P(B | A)"),
        ("P(B) = 0.5", "P(A and B)", "P(A | B)"),
        ("P(A) = 0.3; independent(A, B)", "P(A and B)", "P(B)"),
        (
            "P(A) = P(B) = P(C) = 0.3",
            "P(A or B or C)",
            "P(A and B); P(A and C); P(B and C); P(A and B and C)",
        ),
        ("P(A) = 0.3", "P(A) + P(B)", "P(B)"),
        ("P(A) = 0.3", "P(not B)", "P(B)"),
        ("n(A) = 30; n(B) = 20", "P(A)", "n(all)"),
        ("SD(X) = 2; SD(Y) = 1", "SD(X - Y)", "Cov(X, Y)"),
        ("P(A) = 0.3", "P(B)", ""),
    ],
)
def test_what_an_open_question_needs(facts, question, needs):
    assert "; ".join(gap(facts, question).needs) == needs


def each(pattern, count, between=", "):
    return between.join(pattern.format(i=i) for i in range(1, count + 1))


@pytest.mark.parametrize(
    ("problem", "rules"),
    [
        (
            f"partition({each('C{i}', 200)}); {each('P(C{i})', 200, ' : ')} = {each('{i}', 200, ' : ')}\n"
            f"{each('P(E | C{i}) = 1/{i}', 200, '; ')}; ask P(C7 | E)",
            "ratio total_probability bayes",
        ),
        (
            f"independent({each('A{i}', 60)}); {each('P(A{i}) = 0.0{i}', 60, '; ')}\n"
            f"ask P(any({each('A{i}', 60)}))",
            "complement independence de_morgan",
        ),
        (
            f"P(D) = 1%; independent({each('T{i}', 30)} | D)\n"
            f"{each('P(T{i} | D) = 0.9; P(T{i} | not D) = 0.{i}', 30, '; ')}; ask P(D | {each('T{i}', 30)})",
            "complement conditional_independence total_probability bayes",
        ),
    ],
    ids=["200 causes", "60 events", "30 tests"],
)
def test_a_large_problem_fits_on_a_page(problem, rules):
    steps = last(problem).steps
    assert [step.rule for step in steps] == rules.split()
    assert "…" in text(steps)
    assert len(str(steps).splitlines()) < 32
