"""`probwork predict`"""

import pytest

from probwork.files.cells import NumberCell, read_cells
from probwork.frontends.cli import main

TRAINING = "x,size,price\n1,small,10\n2,small,11\n4,big,20\n5,big,30\n"


@pytest.fixture
def predict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def predict(model, rows, *options):
        (tmp_path / "train.csv").write_text(TRAINING)
        (tmp_path / "model.prob").write_text(f'data("train.csv")\n{model}\nask n(all)\n')
        (tmp_path / "rows.csv").write_text(rows)
        return main(["predict", "model.prob", "rows.csv", *options]), *capsys.readouterr()

    return predict


def test_the_last_model_adds_a_column_and_keeps_the_others_as_typed(predict):
    model = "naive_bayes(size)\nknn(size, k = 2, features = [x])"
    status, out, notes = predict(model, "name,x\n007,1.50\n=A1,3\n")
    assert (status, out) == (0, "name,x,prediction\n007,1.50,small\n'=A1,3,big or small\n")
    assert "Tied" in notes


def test_means_are_decimals_in_the_style_of_the_input(predict):
    model = "knn_regression(price, k = 3, features = [x])"
    assert predict(model, "x;n\n1,5;a\n9;b\n")[1] == "x;n;prediction\n1,5;a;13,66666667\n9;b;20,33333333\n"


def test_a_workbook_keeps_numbers_and_text_apart(predict, tmp_path):
    assert (
        predict("naive_bayes(size, features = [x])", "007,4.5\n", "--columns", "code,x", "-o", "out.xlsx")[0]
        == 0
    )
    cells = read_cells(tmp_path / "out.xlsx").rows[1].cells
    assert (cells, [isinstance(cell, NumberCell) for cell in cells]) == (
        ["007", "4.5", "big"],
        [False, True, False],
    )


@pytest.mark.parametrize(
    ("model", "rows", "output", "message"),
    [
        ("knn(size, k = 1, features = [x])", "x\n1\n", "rows.csv", "one of the inputs"),
        ("knn(size, k = 1, features = [x])", "x\n1\n", "train.csv", "one of the inputs"),
        ("knn(size, k = 1, features = [x])", "x\n1\nten\n", "out.csv", "Row 3, column `x`"),
        ("knn(size, k = 1)", "x,prise\n1,2\n", "out.csv", "Did you mean `prise`"),
        ("", "x\n1\n", "out.csv", "fits no model"),
    ],
)
def test_a_fault_writes_nothing(predict, tmp_path, model, rows, output, message):
    status, _, errors = predict(model, rows, "-o", output)
    assert (status, message in " ".join(errors.split())) == (2, True), errors
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.prob", "rows.csv", "train.csv"]
    assert ((tmp_path / "rows.csv").read_text(), (tmp_path / "train.csv").read_text()) == (rows, TRAINING)
