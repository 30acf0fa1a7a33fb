"""The browser's runtime gives the same JSON as native Python, steps and all."""

import random

import pytest

from probwork.files.saving import write_cells
from tests.expected import FILES, program_in
from tests.helpers import PROBLEMS
from tests.web.parity import comparing

# A browser's sizes, ranges and default integers have 32 bits.
BEYOND_32_BITS = [
    "ask least n where (1 - 1/10^10)^n < 1/2",
    "X ~ Poisson(10^10); ask E(X^2)",
    "X ~ Binomial(10^10, 1/2); ask E(X), Var(X)",
    "ask C(10^10, 3)",
    "hand ~ draw(3, {red: 10^10, blue: 10^11}); ask P(count(hand = red) = 1)",
    "x ~ pick({10^10: 1, 10^11: 1}); ask simulate(E(x), runs = 500)",
    "X ~ Binomial(10^10, 1/2); ask simulate(E(X), runs = 500)",
]


@pytest.fixture(scope="module")
def agreed(site, browser):
    """The answers to a program, once both sides are seen to give them."""

    def answers(text, folder=PROBLEMS):
        native, found = both(text, folder)
        assert found == native
        return native

    with comparing(site, browser) as both:
        yield answers


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_expected_output(agreed, path):
    agreed(program_in(path))


@pytest.mark.parametrize("path", sorted(PROBLEMS.rglob("*.prob")), ids=lambda path: path.stem)
def test_a_shipped_file(agreed, path):
    agreed(path.read_text("utf-8"), path.parent)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Enough rows for several batches of neighbours, and enough columns for more than 2³¹ kinds of row."""
    folder, chance = tmp_path_factory.mktemp("tables"), random.Random(1)
    header = [*(f"f{place}" for place in range(24)), "Count", "Class"]
    rows = [
        [*chance.choices(range(40), k=24), chance.randint(1, 3), chance.choice("xy")] for _ in range(1200)
    ]
    write_cells(folder / "wide.csv", [header, *rows])
    write_cells(folder / "wide.xlsx", [header, *rows[:50]])
    (folder / "cut.xlsx").write_bytes((folder / "wide.xlsx").read_bytes()[:3000])
    (folder / "old.csv").write_bytes("Café;Größe\nthé;1,5\ncafé;2,25\n".encode("cp1252"))
    return folder


@pytest.mark.parametrize(
    "text",
    [
        'data("wide.csv"); knn(Class, k = 3, ignore = [Count]); ask accuracy(), best_k(1..4, folds = 3)',
        'data("wide.csv"); knn_regression(f0, distance = manhattan, features = [f1, f2]); ask mse(test = 0.3)',
        'data("wide.csv", weight = Count); naive_bayes(Class, categorical = all, smoothing = 1); ask accuracy()',
        'data("wide.csv", weight = Count); naive_bayes(Class); ask accuracy(folds = 3), Var(f1 | x)',
        f'data("wide.csv"); ask E({" + ".join(f"f{place}" for place in range(24))})',
        'data("wide.xlsx"); ask E(f1 | x)',
        'data("old.csv"); ask E(Größe)',
    ],
)
def test_a_table(agreed, tables, text):
    assert {answer["status"] for answer in agreed(text, tables)} == {"exact"}


def test_a_damaged_workbook(agreed, tables):
    assert "cannot be read as a workbook" in agreed('data("cut.xlsx"); ask E(f1)', tables)[-1]["message"]


@pytest.mark.parametrize("text", BEYOND_32_BITS)
def test_numbers_beyond_32_bits(agreed, text):
    assert all(answer["status"] != "error" for answer in agreed(text))
