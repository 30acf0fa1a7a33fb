"""A `for` over a classifier's option, and KNN's weight formulas."""

import math
import random
from fractions import Fraction

import pytest

import probwork

TABLE = "table\nx, y, C\n1, 1, a\n2, 1, a\n4, 4, b\n5, 4, b\n6, 6, b\n3, 3, a\nend\n"


def answer(text, table=TABLE):
    return probwork.solve(table + text)[-1]


@pytest.mark.parametrize(("model", "name"), [("knn(C)", "k"), ("knn(C, k = k)", "k"), ("knn(C, k = j)", "j")])
@pytest.mark.parametrize("question", ["accuracy()", "vote(a | x = 3, y = 5)"])
def test_each_row_is_the_model_with_that_option(model, name, question):
    rows = answer(f"{model}; ask {question} for {name} in [1, 3, 5]").entries
    assert rows == {k: answer(f"knn(C, k = {k}); ask {question}").value for k in (1, 3, 5)}


def test_smoothing_is_varied():
    question = "ask P(a | x = 1, y = 4)"
    rows = answer(f"naive_bayes(C, categorical = all); {question} for smoothing in [1, 2]").entries
    assert rows == {
        s: answer(f"naive_bayes(C, categorical = all, smoothing = {s}); {question}").value for s in (1, 2)
    }


def test_a_tie_is_a_row():
    assert answer("knn(C); ask predict(x = 3.4, y = 3.4) for k in 1..2").entries == {1: "a", 2: "a or b"}


def test_a_formula_from_python():
    model = probwork.KNN(k=3, weights="1/d^2").fit([[0], [1], [3], [4]], list("aabb"))
    assert model.predict_proba([[2.5]]).tolist() == [[Fraction(1, 11), Fraction(10, 11)]]
    with pytest.raises(probwork.ProbworkError, match="a formula in the distance"):
        probwork.KNN(k=1, weights="1/x").fit([[0]], ["a"])


def test_inverse_squares():
    found = answer("knn(C, k = 3, weights = 1/d^2); ask vote(a | x = 3, y = 4)")
    assert found.value == 1 / (1 + 1 + Fraction(1, 4))
    assert "Each row counts 1/d^2." in str(found)


@pytest.mark.parametrize(
    ("formula", "weight"),
    [("1/d^2", lambda d: d**-2), ("1/sqrt(d)", lambda d: d**-0.5), ("exp(-d)", lambda d: math.exp(-d))],
)
def test_accuracy_against_plain_voting(formula, weight):
    rng = random.Random(1)
    rows = [(x, rng.choice("ab")) for x in rng.sample(range(1000), 30)]
    right = 0
    for x, actual in rows:
        nearest = sorted(
            (abs(x - other) / 10, at, kind) for at, (other, kind) in enumerate(rows) if other != x
        )
        right += sum(weight(d) * (1 if kind == actual else -1) for d, _, kind in nearest[:5]) > 0
    table = "table\nx, C\n" + "".join(f"{x / 10}, {kind}\n" for x, kind in rows) + "end\n"
    assert answer(f"knn(C, weights = {formula}, ties = first); ask accuracy()", table).value == Fraction(
        right, 30
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("knn(C, k = j); ask accuracy()", "for j in [1, 3, 5]"),
        ("knn(C); ask accuracy() for k in [0]", "k must be"),
        ("knn(C, weights = 1/z)", "a formula in the distance"),
        ("knn(C, k = 3, weights = 1 - d); ask vote(a | x = 3, y = 3)", "is not above 0"),
    ],
)
def test_errors(text, message):
    assert message in " ".join(str(answer(text)).split())
