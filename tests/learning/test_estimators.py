"""The Python classes, and their agreement with scikit-learn."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from sklearn import naive_bayes, neighbors
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import LeaveOneOut, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from probwork import KNN, KNNRegressor, NaiveBayes, ProbworkError
from probwork.base.progress import reporting
from probwork.exact import spell_for_sympy
from probwork.solvers.learning import Tie
from tests.helpers import PROBLEMS, value

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(2, size=400)
X = (RANDOM.normal(size=(400, 4)) + Y[:, None]) * [1, 2, 30, 4]
CODES = RANDOM.integers(3 + Y[:, None], size=(400, 3))
TEXTS = [" ".join(RANDOM.choice(["aa", "bb", "cc", "dd", "ee"][: 4 + y], 3)) for y in Y]


@pytest.mark.parametrize(
    ("ours", "peer", "rows"),
    [
        (KNN(), neighbors.KNeighborsClassifier(), X),
        (KNN(7, "minkowski(3)"), neighbors.KNeighborsClassifier(7, p=3), X),
        (
            KNN(3, "cosine", weights="distance"),
            neighbors.KNeighborsClassifier(3, metric="cosine", weights="distance"),
            X,
        ),
        (KNN(scale="zscore"), make_pipeline(StandardScaler(), neighbors.KNeighborsClassifier()), X),
        (
            KNN(5, "manhattan", "minmax"),
            make_pipeline(MinMaxScaler(), neighbors.KNeighborsClassifier(p=1)),
            X,
        ),
        (NaiveBayes(variance="population"), naive_bayes.GaussianNB(var_smoothing=0), X),
        (NaiveBayes(smoothing=1, categorical="all"), naive_bayes.CategoricalNB(), CODES),
        (
            NaiveBayes(smoothing=0.5, text=0),
            make_pipeline(CountVectorizer(), naive_bayes.MultinomialNB(alpha=0.5)),
            TEXTS,
        ),
        (
            NaiveBayes(smoothing=1, text=0, words="presence"),
            make_pipeline(CountVectorizer(), naive_bayes.BernoulliNB()),
            TEXTS,
        ),
    ],
)
def test_classifiers_agree_with_scikit_learn(ours, peer, rows):
    ours.fit(rows[:300], Y[:300])
    expected = peer.fit(rows[:300], Y[:300]).predict_proba(rows[300:])
    assert (ours.predict(rows[300:]) == peer.predict(rows[300:])).all()
    assert ours.predict_proba(rows[300:], exact=False) == pytest.approx(expected)
    assert ours.predict_proba(rows[300:303]).astype(float) == pytest.approx(expected[:3])
    assert float(ours.score(rows[300:], Y[300:])) == peer.score(rows[300:], Y[300:])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_regression_agrees_with_scikit_learn(weights):
    ours = KNNRegressor(3, weights=weights).fit(X[:300, 1:], X[:300, 0])
    expected = (
        neighbors.KNeighborsRegressor(3, weights=weights).fit(X[:300, 1:], X[:300, 0]).predict(X[295:305, 1:])
    )
    assert ours.predict(X[295:305, 1:]).astype(float) == pytest.approx(expected)
    assert ours.predict(X[295:305, 1:], exact=False) == pytest.approx(expected)


def test_splits_agree_with_scikit_learn(tmp_path):
    pd.DataFrame(X[:50], columns=list("abcd")).assign(kind=Y[:50]).to_csv(tmp_path / "t.csv", index=False)
    peer, text = (
        make_pipeline(StandardScaler(), neighbors.KNeighborsClassifier()),
        'data("t.csv"); knn(kind, scale = zscore)',
    )
    train, test, known, truth = train_test_split(X[:50], Y[:50], test_size=0.14, random_state=3)
    assert float(value(f"{text}; ask accuracy(test = 0.14, seed = 3)", tmp_path)) == peer.fit(
        train, known
    ).score(test, truth)
    assert (
        float(value(f"{text}; ask accuracy()", tmp_path))
        == cross_val_score(peer, X[:50], Y[:50], cv=LeaveOneOut()).mean()
    )


@pytest.mark.parametrize(
    "shape",
    [
        lambda f: f,
        lambda f: f.to_numpy(),
        lambda f: f.to_numpy().tolist(),
        lambda f: f.to_dict("records"),
        lambda f: pl.DataFrame(f.to_dict("list")),
    ],
)
def test_every_kind_of_table_gives_the_golf_answer(shape):
    golf = pd.read_csv(PROBLEMS / "data" / "golf.csv")
    model = NaiveBayes().fit(shape(golf.drop(columns="Play")), golf["Play"])
    row = ["sunny", "mild", "normal", False]
    assert (model.classes_.tolist(), model.predict([row]).tolist()) == (["no", "yes"], ["yes"])
    assert model.predict_proba([row]).tolist() == [[Fraction(243, 1243), Fraction(1000, 1243)]]
    assert "9/14 × 2/9 × 4/9 × 6/9 × 6/9" in str(model.explain(row))


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_float_means_its_shortest_spelling(kind):
    model, query = KNN(1).fit(np.array([[0.1], [0.3]], kind), ["a", "b"]), np.array([[0.2]], kind)
    assert model.predict(query)[0] == Tie(("a", "b"))
    assert model.predict(query, break_ties=True).tolist() == ["a"]
    assert model.explain([0.2]).values == ("a", "b")


def test_truth_values_are_numbers_to_a_distance():
    dummies = pd.get_dummies(pd.Series(["sun", "fog", "fog"]))
    assert KNN(1).fit(dummies, [1, 2, 2]).predict(dummies).tolist() == [1, 2, 2]


def test_many_long_decimals_are_explained_with_the_right_figures():
    rows = np.random.default_rng(1).normal(size=(400, 30))
    answer = NaiveBayes(variance="population").fit(rows, Y).explain(rows[0])
    shares = naive_bayes.GaussianNB(var_smoothing=0).fit(rows, Y).predict_proba(rows[:1])[0]
    assert (answer.value, f"≈ {shares.max():.4f}" in str(answer)) == (shares.argmax(), True)


def test_a_posterior_of_many_long_decimals_is_an_exact_expression(tmp_path):
    pl.DataFrame(X, schema=list("abcd")).with_columns(kind=Y).write_csv(tmp_path / "t.csv")
    text = 'data("t.csv"); naive_bayes(kind, variance = population); ask P(kind = 1 | a = 1, b = 1, c = 9, d = 2)'
    expected = naive_bayes.GaussianNB(var_smoothing=0).fit(X, Y).predict_proba([[1, 1, 9, 2]])[0, 1]
    found = value(text, tmp_path)
    assert [float(found), float(sympy.sympify(spell_for_sympy(found)))] == pytest.approx([expected] * 2)


def test_a_category_never_seen_is_left_out_with_a_warning():
    model = NaiveBayes().fit([["sun", "calm"], ["fog", "gale"]], [1, 0])
    with pytest.warns(UserWarning, match="no training row has: 1 cell"):
        assert model.predict([["hail", "gale"]]).tolist() == [0]


def test_a_frame_is_matched_by_name_and_an_undecided_row_is_none():
    model = NaiveBayes().fit(pd.DataFrame({"sky": ["sun", "fog"], "wind": ["calm", "gale"]}), [1, 0])
    assert model.predict(
        pd.DataFrame({"wind": ["gale", "gale", None], "sky": ["fog", "sun", "sun"]})
    ).tolist() == [0, None, 1]
    assert model.explain({"sky": "sun"}).value == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KNN().predict([[1]]), "not been fitted"),
        (lambda: KNN(0).fit([[1]], [1]), "k must be a whole number"),
        (lambda: KNN().fit([[1], [2]], [1]), "X has 2 rows, but y has 1"),
        (lambda: KNN().fit([[1, 2], [2]], [1, 2]), "Row 1 has 1 cell"),
        (lambda: KNN().fit(np.array([[np.inf]]), [1]), "infinite"),
        (lambda: KNN(1).fit([[1, 2]], [1]).predict([1, 2]), "has 2 features, but these rows have 1"),
        (lambda: KNN(1).fit([[1.5]], [1]).predict([[np.nan]]), "Row 0, column `x0` of X is empty"),
        (lambda: KNNRegressor().fit([[1]], ["a"]), "not a number"),
        (lambda: NaiveBayes().fit([[1], [2], [3], [4]], list("aabb")).predict([["two"]]), "not a number"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ProbworkError, match=message):
        call()


def test_a_long_job_reports_its_progress_to_the_end():
    reports = []
    with reporting(lambda *report: reports.append(report)):
        value('data("data/knn_clusters.csv"); knn(Class); ask accuracy(folds = 3)')
    assert reports == [("Testing folds", done, 3) for done in range(4)]
