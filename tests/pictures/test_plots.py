"""Distributions, curves, and the pictures of a classifier."""

import math
import random
from fractions import Fraction
from itertools import pairwise

import pytest
from rich.cells import cell_len

from probwork.base.errors import ProbworkError
from probwork.render.ascii import to_ascii
from probwork.render.axes import Axis
from tests.helpers import value
from tests.pictures.drawing import FRUIT, figure, results

KNN = FRUIT + "knn(fruit, k = 3)\n"


def drawing(text):
    return figure(text).parts[0]


def test_a_finite_distribution_is_bars():
    text = "x ~ coins(2); plot dist(count(x = H))"
    assert drawing(text).bars == ((0, Fraction(1, 4)), (1, Fraction(1, 2)), (2, Fraction(1, 4)))
    assert [row.count("█") for row in str(figure(text)).split("\n")[2:]] == [20, 40, 20]


def test_a_long_distribution_drops_its_tails_and_says_so():
    found = figure("plot dist(30d6)")
    assert max(found.parts[0].points, key=lambda point: point[1])[0] == 105
    assert 0.999 < sum(y for _, y in found.parts[0].points) < 1
    assert "tails" in found.notes[0]


def test_the_rounds_of_an_endless_loop_lose_their_last_row_of_words():
    loop = "repeat; d = die({}); until d = 1; plot dist(rounds)"
    assert [outcome for outcome, _ in drawing(loop.format(6)).bars] == list(range(1, 43))
    slow = figure(loop.format(100))
    assert len(slow.parts[0].points) == 256
    assert slow.notes == ("The chance of 257 or more, about 0.07631, is not drawn.",)


def test_an_unknown_that_the_facts_fix_is_named_as_the_reason():
    assert "fix p at 1/100" in results("P(D) = 1%; P(D) = p; plot P(not D) for p in 0.5..1")[-1].message


@pytest.mark.parametrize("scale", [1, 2, Fraction(1, 2)])
def test_an_endless_count_is_bars_at_its_own_values(scale):
    bars = drawing(f"N ~ Geometric(1/2); plot dist({scale} * N)").bars
    assert bars[:3] == tuple((n * scale, Fraction(1, 2**n)) for n in (1, 2, 3))


@pytest.mark.parametrize(
    ("text", "density"),
    [
        ("X ~ Normal(1, sd = 2); plot X", lambda x: math.exp(-((x - 1) ** 2) / 8) / math.sqrt(8 * math.pi)),
        ("X ~ Exponential(rate = 2); plot dist(X | X > 1)", lambda x: 2 * math.exp(2 - 2 * x)),
        ("X ~ Uniform(0, 1); Y ~ Uniform(0, 1); plot X + Y", lambda x: 1 - abs(x - 1)),
    ],
)
def test_a_density_is_a_curve(text, density):
    points = drawing(text).points
    assert [y for _, y in points] == pytest.approx([density(x) for x, _ in points])
    assert sum((b - a) * (y + z) / 2 for (a, y), (b, z) in pairwise(points)) == pytest.approx(1, abs=0.01)


def test_an_answer_against_an_unknown_has_a_gap_where_it_has_no_value():
    found = figure("P(D) = p; P(pos | D) = 0.9; P(pos | not D) = 0.05; plot P(D | pos) for p in 0..1")
    first, *inner, _ = found.parts[0].points
    assert [y for _, y in inner] == pytest.approx([18 * p / (17 * p + 1) for p, _ in inner])
    assert first == (0, None)
    assert "p = 0" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "xs"),
    [
        ("x ~ die; plot P(x = k) for k in 1..6", [1, 2, 3, 4, 5, 6]),
        ("x ~ die; plot P(x <= k) for k in 1..4", [1, 2, 3, 4]),
        ("c ~ coins(n); plot P(any(c = H)) for n in 1..4", [1, 2, 3, 4]),
        ("plot p^2 for p in [0.5, 0.25]", [0.25, 0.5]),
    ],
)
def test_a_count_is_plotted_at_whole_numbers(text, xs):
    curve = drawing(text)
    assert curve.is_discrete
    assert [x for x, _ in curve.points] == xs


def test_a_smooth_answer_is_plotted_between_whole_numbers():
    assert len(drawing("plot exp(-t) for t in 0..3").points) > 20


def test_the_scatter_marks_the_neighbours():
    text = KNN + "plot neighbours(size = 3, sweetness = 2)"
    near = {(point.x, point.y, point.group) for point in drawing(text).points if point.is_neighbour}
    assert near == {(2, 1, "lemon"), (2, 3, "lemon"), (3, 3, "melon")}
    plot = str(figure(text)).partition("└")[0]
    assert [plot.count(mark) for mark in "○●△▲★"] == [1, 2, 2, 1, 1]


def test_the_confusion_matrix_agrees_with_accuracy():
    (lemons, melons) = drawing(KNN + "show confusion()").counts
    assert (sum(lemons), sum(melons)) == (3, 3)
    assert Fraction(lemons[0] + melons[1], 6) == value(KNN + "ask accuracy()")


def test_error_against_k_marks_the_best():
    curve = drawing(KNN + "plot error(1..5)")
    assert [k for k, _ in curve.points] == [1, 2, 3, 4, 5]
    assert curve.mark == (value(KNN + "ask best_k(1..5)"), min(error for _, error in curve.points))


def test_tables_of_a_fitted_model():
    assert "melon" in str(figure(KNN + "show neighbours(size = 3, sweetness = 2)"))
    assert "sweetness" in str(figure(FRUIT + "naive_bayes(fruit); show likelihoods"))


@pytest.mark.parametrize(
    "text",
    [
        "plot 10^30 x for x in -1..1",
        "plot min(7, 8 + x) for x in 0..1",
        "plot 1/x for x in -1..1",
        "plot dist(10d6 / 10^9)",
        KNN + "plot neighbours(size = 3)",
    ],
)
def test_every_plot_fits_and_has_an_ascii_form(text):
    drawn = str(figure(text))
    assert max(map(cell_len, drawn.split("\n"))) <= 78
    assert "\\u" not in to_ascii(drawn)


def test_an_axis_holds_its_values_between_round_numbers():
    rng = random.Random(0)
    for _ in range(500):
        values = [rng.uniform(-1, 1) * 10 ** rng.randint(-9, 9) for _ in range(rng.randint(1, 3))]
        axis = Axis.over(values, is_rounded_out=rng.random() < 0.5)
        slack = (axis.high - axis.low) * 1e-6
        assert axis.low - slack <= min(values) <= max(values) <= axis.high + slack
        assert 2 <= len(axis.ticks) <= 8
        assert all(float(label.replace("−", "-")) == tick for tick, label in axis.ticks)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("plot p^2", "for p in 0..1"),
        ("plot p * q for p in 0..1", "depends on q"),
        ("P(A) = 0.3; plot P(A) for p in 0..1", "Nothing depends on p"),
        ("plot p for p in 1..0", "empty"),
        ("plot p for p in 0..q", "not a fixed number"),
        ("plot p > 0 for p in 0..1", "not a number"),
        ("plot n! for n in 1..200", "too large"),
        ("plot p * q for p in 0..1 for q in 0..1", "one unknown"),
        ("P(A) = p; plot P(A and B) for p in [0.2, 0.5]", "no one value"),
        ("c ~ coin(p); plot dist(c)", "depends on p"),
        ("X ~ Uniform(0, b); plot dist(X)", "depends on b"),
        ("x ~ die; plot dist(x | x > 6)", "probability 0"),
        ("show confusion()", "knn"),
        ("show likelihoods", "naive_bayes"),
    ],
)
def test_a_plot_that_makes_no_sense_says_why(text, words):
    error = results(text)[-1]
    assert isinstance(error, ProbworkError)
    assert words in str(error)
