"""Conditions of probability 0: spellings of one variable agree, and a choice of density is named or refused."""

from fractions import Fraction

import pytest

from tests.helpers import last, value

UNIT = "X ~ Uniform(0, 1); Y ~ Uniform(0, 1)"


@pytest.mark.parametrize("at", ["0", "1/3", "1"])
@pytest.mark.parametrize(
    ("law", "spelling"),
    [
        ("Uniform(-1, 1)", "abs(X)"),
        ("Uniform(-1, 0)", "abs(X)"),
        ("Uniform(-1, 1)", "max(X, -X)"),
        ("Uniform(-1, 1)", "1 - abs(X)"),
        ("Uniform(-1, 1)", "(if X > 0 then X else -X)"),
        ("Uniform(-2, 1)", "(if X < 0 then -X/2 else X)"),
        ("Uniform(0, 1)", "2*min(X, 1 - X)"),
        ("Uniform(0, 1)", "(if X < 1/3 then X else X + 0)"),
    ],
)
def test_each_spelling_of_a_uniform_has_its_density(law, spelling, at):
    text = f"c ~ coin; X ~ {law}; Y = if c = H then {spelling} else Uniform(0, 1); ask P(c = H | Y = {at})"
    assert value(text) == Fraction(1, 2)


@pytest.mark.parametrize("spelling", ["abs(X - Y)", "max(X, Y) - min(X, Y)"])
def test_a_kink_between_two_results(spelling):
    mixture = f"Z = if c = H then {spelling} else density(2 - 2x, x, 0, 1)"
    assert value(f"{UNIT}; c ~ coin; {mixture}; ask P(c = H | Z = 0)") == Fraction(1, 2)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("P(X = 0.2 | X = 0.2 or X = 1/2)", "1/2"),
        ("P(X = 1/2 | X = 1/2 or Y = 1/2)", "1/2"),
        ("P(2X = 1 | X = 1/2)", "1"),
        ("P(X = 1/2 | X + Y = 1 and X = Y)", "1"),
        ("P(X = 1/2 | abs(2X - 1) = 0)", "1"),
        ("P(X < 1/2 | abs(2X - 1) = 0)", "0"),
        ("P(abs(2X - 1) = 0 | X = 1/2)", "1"),
        ("E(X | (2X) mod 1 = 0)", "1/4"),
        ("P(Y < 1/2 | (if Y < 1/2 then sqrt(X) else X) = 0)", "0"),
    ],
)
def test_values(question, wanted):
    assert value(f"{UNIT}; ask {question}") == Fraction(wanted)


@pytest.mark.parametrize(
    ("condition", "name", "wanted"),
    [
        ("X = Y", "X - Y", "1/2"),
        ("X - Y = 0", "X - Y", "1/2"),
        ("X/Y = 1", "X/Y", "2/3"),
        ("R = 1", "R", "2/3"),
    ],
)
def test_the_density_is_named(condition, name, wanted):
    answer = last(f"{UNIT}; R = X/Y; ask E(X | {condition})")
    assert answer.value == Fraction(wanted)
    assert f"uses the density of `{name}`" in answer.notes[0]


@pytest.mark.parametrize("condition", ["X = 1/2", "2X = 1", "X = 1/2 and Y = 1/3", "X in {0.2, 0.5}"])
def test_a_plain_value_needs_no_note(condition):
    assert not last(f"{UNIT}; ask E(X | {condition})").notes


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("X = 0.2 or 2X = 1", "a value of `X` with one of `2X`"),
        ("X = 0.2 or 2Y = 1", "different scales"),
        ("X = 0.2 or X = Y", "different scales"),
        ("X*Y = 0", "density is infinite"),
        ("X^2 = 0", "density is infinite"),
        ("Beta(1/2, 1) = 0", "density is infinite"),
        ("2X != 1 and X = 1/2", "nothing can be conditioned"),
    ],
)
def test_refusals(condition, words):
    assert words in last(f"{UNIT}; ask P(X < 0.3 | {condition})").message


def test_an_endless_integral_is_no_infinite_density():
    assert last("m ~ Normal(0, sd = 1); Y ~ Normal(m^2, sd = 1); ask E(m^2 | Y = 1)").status == "exact"


@pytest.mark.parametrize(("parity", "chance"), [("even", Fraction(1, 2)), ("odd", 0)])
def test_a_sure_parity_is_no_equation_at_a_tie(parity, chance):
    event = f"(X >= 1/2 and X <= 1/2 or X < 1/2) and 2*N is {parity}"
    assert value(f"X ~ Uniform(0, 1); N ~ Poisson(2); ask P({event})") == chance
