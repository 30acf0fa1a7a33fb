"""Naive Bayes and KNN against scikit-learn, on tables that are generated afresh."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

import probwork
from benchmarks.harness import PROBWORK, Row, process, timed

GOLF = Path(__file__).parents[1] / "problems" / "data" / "golf.csv"
WORDS = np.array(["amber", "blue", "coral", "dun", "ecru", "fawn"])
FITTING = """
import sys
import pandas as pd
from sklearn.naive_bayes import CategoricalNB
table = pd.read_csv(sys.argv[1], dtype="category")
codes = table.apply(lambda column: column.cat.codes).to_numpy()
X, y = codes[:, :-1], codes[:, -1]
"""
ACCURACY = f"""{FITTING}
from sklearn.model_selection import train_test_split
X, tests, y, truth = train_test_split(X, y, test_size=0.3, random_state=10)
print(CategoricalNB().fit(X, y).score(tests, truth))
"""
ONE_ROW = f"{FITTING}\nprint(CategoricalNB(alpha=1e-10).fit(X, y).predict_proba([[2, 2, 1, 0]]))"


def clusters(random, size, features):
    """Three overlapping classes of two-place decimals."""
    classes = random.integers(3, size=size)
    centres = random.normal(size=(3, features))
    return (centres[classes] + random.normal(size=(size, features))).round(2), classes


def neighbours(random, features, distance, goal):
    X, y = clusters(random, 55_000, features)
    rows, X, y = X[50_000:], X[:50_000], y[:50_000]
    ours = timed(lambda: probwork.KNN(k=5, distance=distance).fit(X, y).predict(rows), runs=5)
    peer = timed(lambda: KNeighborsClassifier(5, metric=distance).fit(X, y).predict(rows), runs=5)
    job = f"KNN, 50,000 × {features}, 5,000 queries, {distance}"
    return Row(job, "Python", ours, "scikit-learn", peer, speedup=goal)


def choosing_k(random, folder):
    X, y = clusters(random, 5_000, 8)
    pl.DataFrame(X).with_columns(kind=y).write_csv(folder / "points.csv")
    text = 'data("points.csv"); knn(kind); ask best_k(1..50, folds = 5)'
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 51)}, cv=5)
    ours, peer = timed(lambda: answered(text, folder)), timed(lambda: search.fit(X, y), runs=1)
    return Row("best_k(1..50, folds = 5), 5,000 × 8", "Python", ours, "GridSearchCV", peer, speedup=20)


def answered(text, folder):
    (answer,) = probwork.solve(text, folder)
    assert answer.status == "exact", answer


def million_rows(random, folder):
    classes = random.integers(2, size=1_000_000)
    features = {f"f{place}": WORDS[random.integers(5 + classes)] for place in range(10)}
    pl.DataFrame({**features, "kind": WORDS[classes]}).write_csv(path := folder / "million.csv")
    peer = process(sys.executable, "-c", ACCURACY, path)
    for split in ("test = 0.3, seed = 10", ""):
        text = f'data("{path}"); naive_bayes(kind, smoothing = 1); ask accuracy({split})'
        job = f"naive Bayes accuracy({split}), 1,000,000 × 11 CSV"
        yield Row(
            job, "command", process(PROBWORK, "solve", "-e", text), "pandas and scikit-learn", peer, speedup=2
        )


def golf():
    text = f'data("{GOLF}"); naive_bayes(Play); ask P(yes | sunny, mild, normal, false)'
    ours, peer = process(PROBWORK, "solve", "-e", text), process(sys.executable, "-c", ONE_ROW, GOLF)
    return Row("the golf question, from CSV", "command", ours, "pandas and scikit-learn", peer, speedup=2)


def measure():
    random = np.random.default_rng()
    yield neighbours(random, 16, "euclidean", 2)
    yield neighbours(random, 3, "euclidean", 1)
    yield neighbours(random, 16, "manhattan", 1)
    with tempfile.TemporaryDirectory() as folder:
        yield choosing_k(random, Path(folder))
        yield from million_rows(random, Path(folder))
    yield golf()
