"""The `bulk` extra only saves time: every answer is the same without it."""

import subprocess
import sys

import numpy as np
import polars
import pytest

from probwork.files import columns

SOLVING = """
import sys
program, *missing = sys.argv[1:]
sys.modules.update(dict.fromkeys(missing))
import probwork
from probwork.files import columns
from probwork.solvers.learning.knn import search
columns.BULK_SIZE = search._SMALL_FOR_TREE = 0
for answer in probwork.solve(program):
    assert not answer.error, answer
    print(answer)
print(*(name for name in ("polars", "scipy") if sys.modules.get(name)))
"""
PROGRAM = """
problem 1
data("points.csv"); naive_bayes(kind, smoothing = 1)
ask accuracy(test = 0.3, seed = 1)
problem 2
data("points.csv"); knn(kind, k = 3, ignore = [shade])
ask accuracy(folds = 4)
problem 3
X ~ Exponential(rate = 2)
ask simulate(P(X > 1), runs = 500, seed = 1)
ask simulate(E(X), runs = 500, seed = 1)
"""


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    kinds = random.integers(2, size=3_000)
    x, y = random.normal(kinds).round(2), random.normal(kinds)
    shades = np.array(["dun", "fawn", "ecru"])[random.integers(2 + kinds)]
    frame = polars.DataFrame({"x": x, "y": y, "shade": shades, "kind": np.array(["b", "a"])[kinds]})
    frame.write_csv(path := tmp_path / "points.csv")
    return path


def test_answers_and_steps_are_the_same_without_polars_and_scipy(table):
    def printed(*missing):
        command = [sys.executable, "-c", SOLVING, PROGRAM, *missing]
        done = subprocess.run(command, capture_output=True, text=True, cwd=table.parent, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    (*with_extra, used), (*without, none) = printed(), printed("polars", "scipy")
    assert (used, none) == ("polars scipy", "")
    assert with_extra == without


def test_an_old_polars_is_left_alone(table, monkeypatch):
    monkeypatch.setattr(columns, "BULK_SIZE", 0)
    monkeypatch.setattr(polars, "__version__", "1.9.0")
    monkeypatch.delattr(polars, "Categories")
    assert len(columns.read_table(table).row_numbers) == 3_000
