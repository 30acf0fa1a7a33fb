"""The Python classes inside scikit-learn's tools."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from probwork import KNN, KNNRegressor, NaiveBayes, ProbworkError

RANDOM = np.random.default_rng(1)
Y = RANDOM.random(60) < 0.5
X = RANDOM.normal(size=(60, 2)) + Y[:, None]
PAIRS = [(KNN(4), KNeighborsClassifier(4)), (NaiveBayes(variance="population"), GaussianNB(var_smoothing=0))]


@pytest.mark.parametrize(("ours", "peer"), PAIRS)
@pytest.mark.parametrize("names", [(True, False), ("a", "B"), ("9", "10"), (10, 9), ("yes", "no")])
def test_classes_are_in_its_order(ours, peer, names):
    y = [names[side] for side in Y.tolist()]
    ours, peer = ours.fit(X, y), peer.fit(X, y)
    assert ours.classes_.tolist() == peer.classes_.tolist()
    assert ours.predict_proba(X, exact=False) == pytest.approx(peer.predict_proba(X))
    assert ours.predict(X, break_ties=True).tolist() == peer.predict(X).tolist()


@pytest.mark.parametrize(("ours", "peer"), PAIRS)
@pytest.mark.parametrize("scoring", ["accuracy", "f1", "roc_auc", "neg_log_loss"])
def test_its_metrics_agree_through_a_pipeline(ours, peer, scoring):
    found, wanted = (
        cross_val_score(make_pipeline(StandardScaler(), model), X, Y, cv=3, scoring=scoring)
        for model in (ours, peer)
    )
    assert found == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("ours", "peer", "y"),
    [(KNN(), KNeighborsClassifier(), Y), (KNNRegressor(), KNeighborsRegressor(), X[:, 0] * X[:, 1])],
)
def test_a_grid_search_agrees(ours, peer, y):
    found = GridSearchCV(ours, {"k": np.arange(1, 8, 2)}, error_score="raise").fit(X, y)
    wanted = GridSearchCV(peer, {"n_neighbors": [1, 3, 5, 7]}).fit(X, y)
    assert found.cv_results_["mean_test_score"] == pytest.approx(wanted.cv_results_["mean_test_score"])
    assert cross_val_score(ours, X, y).std() == pytest.approx(cross_val_score(peer, X, y).std())
    assert pickle.loads(pickle.dumps(found)).score(X, y) == pytest.approx(wanted.score(X, y))


def test_a_clone_has_the_options_and_no_fit():
    model = NaiveBayes(smoothing=Fraction(1, 2), prior={True: 0.5, False: 0.5}).fit(X, Y)
    assert clone(model).get_params() == model.get_params()
    assert (is_classifier(model), is_regressor(KNNRegressor())) == (True, True)
    with pytest.raises(ProbworkError, match="not been fitted"):
        clone(model).predict(X)
    with pytest.raises(ProbworkError, match="Did you mean `smoothing`"):
        model.set_params(smothing=1)


def test_a_clone_warns_where_every_class_scores_0():
    model = clone(NaiveBayes()).fit([["a", "x"], ["b", "y"]], [0, 1])
    with pytest.warns(UserWarning, match="Every class scores 0 in 1 row"):
        assert model.predict([["a", "y"]]).tolist() == [0]
    assert model.predict([["a", "y"]], break_ties=False).tolist() == [None]
