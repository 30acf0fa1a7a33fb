"""The bulk paths against their slow twins."""

import sys
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from probwork import KNN, KNNRegressor, NaiveBayes, ProbworkError
from probwork.solvers.learning.evaluation import Evaluation, Split
from probwork.solvers.learning.knn import search
from tests.learning import twins

DISTANCES = ["euclidean", "manhattan", "chebyshev", "hamming", "cosine", "minkowski(3)"]


def table(random, kind, size, width):
    return [[twins.CELLS[kind](random) for _ in range(width)] for _ in range(size)]


def left_out(model):
    verdicts = model._learner.classify()
    return list(map(set, verdicts.by_row(model.classes_.tolist())))


def knn_options(random, distance):
    return {
        "k": random.randint(1, 5),
        "distance": distance,
        "scale": "none" if distance == "hamming" else random.choice(["none", "none", "minmax", "zscore"]),
        "ties": random.choice(["share", "share", "first", "all"]),
    }


@pytest.mark.parametrize("kind", twins.CELLS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_knn_agrees_with_plain_arithmetic(kind, distance):
    random = Random(kind + distance)
    options = knn_options(random, distance)
    options["scale"] = "none" if distance == "cosine" and kind != "random" else options["scale"]
    options["weights"] = random.choice(["uniform", "balanced", *["distance"] * (distance != "minkowski(3)")])
    rows, queries = table(random, kind, 14, 2), table(random, kind, 5, 2)
    classes = [random.choice("abc") for _ in rows]
    model = KNN(**options).fit(rows, classes)
    expected = [twins.knn_winners(rows, classes, query, **options) for query in queries]
    assert list(map(twins.winners_of, model.predict(queries))) == expected
    assert left_out(model) == [twins.knn_winners(*case, **options) for case in twins.held_out(rows, classes)]


@pytest.mark.parametrize("kind", twins.CELLS)
def test_regression_agrees_with_plain_fractions(kind):
    random = Random(kind)
    options = knn_options(random, "euclidean")
    rows, targets = table(random, kind, 12, 2), [twins.CELLS[kind](random) for _ in range(12)]
    model = KNNRegressor(**options).fit(rows, targets)
    assert list(model.predict(rows)) == [twins.knn_mean(rows, targets, row, **options) for row in rows]

    def error(k):
        means = [twins.knn_mean(*case, **options | {"k": k}) for case in twins.held_out(rows, targets)]
        return sum((mean - twins.exactly(y)) ** 2 for mean, y in zip(means, targets, strict=True)) / 12

    errors, expected = Evaluation(model._learner, Split()).errors([1, 2, 3]), list(map(error, [1, 2, 3]))
    assert (min(errors), errors.index(min(errors))) == (min(expected), expected.index(min(expected)))


@pytest.mark.parametrize("kind", ["ties", "tenths", "offset", "long", "random", "wild"])
@pytest.mark.parametrize(
    ("distance", "width"), [*((name, 7) for name in DISTANCES), ("euclidean", 3), ("manhattan", 3)]
)
def test_every_search_finds_what_measuring_every_row_does(kind, distance, width, monkeypatch):
    random = Random(kind + distance)
    options = knn_options(random, distance)
    options["scale"] = "none" if kind != "random" else options["scale"]
    rows, classes = table(random, kind, 130, width), [random.randrange(3) for _ in range(130)]
    model, queries = KNN(**options).fit(rows, classes), table(random, kind, 12, width)
    found = []
    for threshold, has_scipy in ((10**12, True), (0, True), (0, False)):
        if not has_scipy:
            monkeypatch.setitem(sys.modules, "scipy", None)
        monkeypatch.setattr(search, "_SMALL_JOB", threshold)
        monkeypatch.setattr(search, "_SMALL_FOR_TREE", threshold)
        monkeypatch.setattr(search, "_TILE_ROWS", 50)
        found.append((model.predict_proba(queries).tolist(), left_out(model)))
    assert found[0] == found[1] == found[2]


def test_repeated_rows_are_searched_once_and_counted_each_time():
    random = np.random.default_rng(0)
    rows, classes = random.integers(3, size=(2_500, 2)), random.integers(2, size=2_500)
    expected = []
    for row, own in zip(rows, classes, strict=True):
        counts = np.bincount(classes[(rows == row).all(axis=1)]) - (np.arange(2) == own)
        expected.append(set(np.flatnonzero(counts == counts.max())))
    assert left_out(KNN().fit(rows, classes)) == expected


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("ignore:Left out")
def test_categories_and_words_agree_with_plain_fractions(seed):
    random = Random(seed)
    words, smoothing = random.choice(["counts", "presence"]), random.choice([0, 1, Fraction(1, 2)])

    def row():
        text = " ".join(
            random.choices(["ant", "bee", "cat", "dog", "elk"], [9, 9, 3, 1, 1], k=random.randint(1, 3))
        )
        return [random.choice("pppqqqr"), random.choice([*"xxxyyy", *[None] * bool(smoothing)]), text]

    rows, queries, classes = [row() for _ in range(9)], [row() for _ in range(6)], list("aaaabbbbc")
    model = NaiveBayes(smoothing=smoothing, text=2, words=words).fit(rows, classes)
    how = (["categorical", "categorical", words], smoothing)
    assert list(map(twins.winners_of, model.predict(queries))) == [
        twins.bayes_winners(rows, classes, q, *how) for q in queries
    ]
    assert left_out(model) == [twins.bayes_winners(*case, *how) for case in twins.held_out(rows, classes)]


@pytest.mark.parametrize("kind", twins.CELLS)
@pytest.mark.parametrize("seed", range(3))
def test_normal_curves_agree_with_long_decimals(kind, seed):
    random = Random(f"{kind}{seed}")
    floor = {"tiny": Fraction(1, 10**402), "vast": 10**798}.get(kind, Fraction(1, 1000))
    rows, queries, classes = (
        table(random, kind, 8, 1 + seed),
        table(random, kind, 5, 1 + seed),
        list("aaaabbbb"),
    )
    model = NaiveBayes(gaussian="all", variance_floor=floor).fit(rows, classes)
    how = (["gaussian"] * (1 + seed), 0, floor)
    assert list(map(twins.winners_of, model.predict(queries))) == [
        twins.bayes_winners(rows, classes, q, *how) for q in queries
    ]
    assert left_out(model) == [twins.bayes_winners(*case, *how) for case in twins.held_out(rows, classes)]


def test_holding_a_row_out_can_leave_no_variance():
    model = NaiveBayes().fit([[1], [1], [5], [7], [8], [9]], list("aaabbb"))
    with pytest.raises(ProbworkError, match=r"zero variance in class `a`.*row 2 held out"):
        left_out(model)


@pytest.mark.parametrize("model", [KNN(), NaiveBayes(), KNNRegressor()], ids=repr)
def test_shuffling_the_rows_changes_nothing(model):
    random = Random(1)
    rows, queries = table(random, "tenths", 40, 3), table(random, "tenths", 20, 2)
    predictions = []
    for _ in range(4):
        random.shuffle(rows)
        predictions.append(
            model.fit([row[:2] for row in rows], [int(row[2] > 0.3) for row in rows])
            .predict(queries)
            .tolist()
        )
    assert predictions == predictions[:1] * 4
