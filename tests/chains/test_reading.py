"""The ways to write a chain, the faults in them, and its diagram."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

from probwork.render.drawing import scene_of
from probwork.render.drawing.shapes import Label
from probwork.render.drawing.svg import svg
from probwork.render.drawing.tikz import tikz
from probwork.session import Session
from probwork.syntax.script import read_script
from tests.helpers import last, value

ROWS = "[[1/2, 1/2], [1/4, 3/4]]"
CHAIN = f"X ~ markov({ROWS}, start = 1); "


@pytest.mark.parametrize(
    "text",
    [
        f"X ~ markov({ROWS}, start = 1)",
        f"M = matrix({ROWS}); X ~ markov(M, start = [1, 0])",
        "top = [0.5, 0.5]; bottom = [25%, 75%]; X ~ markov([top, bottom], start = {1: 5})",
        "rule = {2: {1: 1/4, 2: 3/4}, 1: {1: 1/2, 2: 1/2}}; X ~ markov(rule, start = pick({1}))",
        "X ~ markov({1: [1/2, 1/2], 2: [1/4, 3/4]}); given X[0] = 1",
        "move(i) = if chance(1/(2i)) then 1 else 2; X ~ markov(move, start = 1)",
        "X ~ markov([[1/2, k], [1/4, 3/4]], start = 1)",
    ],
)
def test_each_way_to_write_a_chain(text):
    assert value(f"{text}; ask P(X[2] = 1)") == Fraction(3, 8)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"X ~ markov({ROWS}); ask P(X[5] = 1 | X[3] = 2, X[1] = 1)", "5/16"),
        (f"X ~ markov({ROWS}); Y ~ markov({ROWS}, start = stationary(X)); ask P(Y[9] = 1)", "1/3"),
        (f"shares = stationary({ROWS}); ask shares[2]", "2/3"),
        ("up(i) = min(i + 1, 9); X ~ markov(up, start = 0); ask quantile(hitting(X, 9), 1)", "9"),
        (
            "up(i) = if i < 0 then i else min(i + 1, 9); X ~ markov(up, start = {-1, 0}); ask median(hitting(X, 9))",
            "9",
        ),
        (CHAIN + "ask if quantile(hitting(X, 2), 1) = inf then 1 else 0", "1"),
        (CHAIN + "N ~ pick({1, 2}); ask P(X[N] = 1)", "7/16"),
        (CHAIN + "Y ~ Poisson(X[1]); ask E(Y)", "3/2"),
        (CHAIN + "Y ~ Uniform(0, X[1]); ask median(Y)", "2/3"),
        (CHAIN + f"Y ~ markov({ROWS}, start = 1); ask P(hitting(X, 2) = hitting(Y, 2))", "1/3"),
        ("X ~ markov([[1 - a, a], [1/2, 1/2]]); stationary(X, 1) = 0.8; ask a", "1/8"),
    ],
)
def test_a_chain_with_the_rest_of_the_language(text, expected):
    assert value(text) == Fraction(expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("X ~ markov([[0.5, 0.4], [0, 1]])", "The row of state 1 adds up to 0.9, not 1."),
        ("X ~ markov([[0.9, 0.5], [0.1, 0.5]])", "The columns do"),
        ("X ~ markov([[2, -1], [0, 1]])", "from 1 to 2 is -1"),
        ("X ~ markov([[1, 0, 0], [0, 1, 0]])", "must be square"),
        ("X ~ markov({on: {off: 1}})", "add `off: {off: 1}`"),
        ("X ~ markov({on: {on: 1}, on: {on: 1}})", "two rows"),
        (f"X ~ markov({ROWS}, states = [a, b, c])", "2 rows and 3 states"),
        (f"X ~ markov({ROWS}, start = 0)", "Its states are 1 and 2."),
        (f"X ~ markov({ROWS}, start = [1/2, 1/4])", "add up to 1"),
        ("X ~ markov(3)", "is not the rows of a chain"),
        ("move(i) = i + die; X ~ markov(move)", "needs a start"),
        ("move(i) = i + 1; X ~ markov(move, states = [0, 1])", "leads to 2"),
        ("p ~ pick({0, 1}); X ~ markov([[p, 1 - p], [0, 1]])", "cannot depend on a result"),
        (f"X ~ markov({ROWS}); ask P(X[1] = 1)", "no start is stated"),
        (f"X ~ markov({ROWS}); ask Var(X[0])", "no start is stated"),
        (f"X ~ markov({ROWS}); ask simulate(P(X[1] = 1))", "no start to run from"),
        (CHAIN + "ask P(X = 1)", "Name a time"),
        (CHAIN + "ask P(any(X[1..inf] = 2))", "hitting(X, s) < inf"),
        (CHAIN + "ask P(X[-1] = 1)", "0 or more"),
        (CHAIN + "ask E(hitting(X, 3))", "3 is not a state"),
        (CHAIN + "ask E(1/returning(X, 1))", "simulate"),
        (CHAIN + "ask E(if hitting(X, 1)^2 > 0 then 1 else 0)", "endlessly many values"),
        (CHAIN + "ask P(X[10^9] = 1)", "the limit"),
        (CHAIN + "ask P(hitting(X, 2) < 10^9)", "the limit"),
        ("x ~ die; ask E(visits(x, 1))", "is not a Markov chain"),
        (f"ask P(markov({ROWS}, start = 1) = 1)", "a line of its own"),
    ],
)
def test_a_fault_is_named(text, words):
    answer = last(text)
    assert answer.status == "error"
    assert words in answer.message


def drawn(text):
    session = Session()
    return [session.execute(entry) for entry in read_script(text)][-1]


@pytest.mark.parametrize(
    "rows", ["[[0.5, 0.5, 0], [0, 0, 1], [0, 1, 0]]", "[[0.5, 0, 0.5], [0, 0, 1], [0, 1, 0]]"]
)
def test_the_diagram_has_each_state_move_and_class(rows):
    figure = drawn(f"X ~ markov({rows}, states = [a, b, c]); show chain")
    assert figure.parts[1].rows == (("{a}", "transient", "1"), ("{b, c}", "closed, so recurrent", "2"))
    assert "→ c" in str(figure)
    scene = scene_of(figure.parts[0], 4)
    labels = [shape for shape in scene.shapes if isinstance(shape, Label)]
    assert sorted(label.text for label in labels) == ["0.5", "0.5", "1", "1", "a", "b", "c"]
    assert all(0 < label.place[0] < scene.width and 0 < label.place[1] < scene.height for label in labels)
    assert (
        len(ElementTree.fromstring(svg(scene, "")).findall("{*}polygon")) == tikz(scene).count("cycle") == 4
    )


def test_the_diagram_needs_one_chain():
    assert "There is no chain" in str(drawn("x ~ die; show chain"))
    assert "`show chain(X)` or `show chain(Y)`" in str(drawn(f"{CHAIN}Y ~ markov({ROWS}); show chain"))
