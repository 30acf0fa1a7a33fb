"""`%%prob` cells, in a notebook that a real kernel runs."""

import pytest

pytest.importorskip("ipykernel", reason="running a notebook needs ipykernel")
nbclient = pytest.importorskip("nbclient", reason="running a notebook needs nbclient")
nbformat = pytest.importorskip("nbformat", reason="running a notebook needs nbformat")

TEST = "%%prob\nP(D) = {}; P(pos | D) = 0.9; P(pos | not D) = 0.05"
CELLS = {
    "load": "%load_ext probwork",
    "facts": TEST.format("1%"),
    "question": "%%prob\nask P(D | pos)",
    "again": TEST.format("1%"),
    "changed": TEST.format("2%"),
    "brief": "%%prob --brief\nask P(D | pos)",
    "clash": "%%prob\nP(D and pos) = 0.5",
    "undo": "%prob :undo",
    "picture": "%%prob\nshow tree",
    "markup": '%%prob\nP("a_b & <c>") = 0.5; ask P(not "a_b & <c>")',
    "library": "import probwork\nprobwork.solve('x ~ die; ask P(x > 4)')[0]",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    folder = tmp_path_factory.mktemp("notebook")
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def test_cells_share_a_model_and_answers_are_typeset(outputs):
    (shown,) = outputs["question"]
    assert shown.data["text/plain"].endswith("2/13 ≈ 0.1538")
    assert "<mfrac>" in shown.data["text/html"]
    assert "<mfrac>" in outputs["library"][0].data["text/html"]


def test_a_cell_can_be_run_again_and_changed(outputs):
    assert outputs["facts"] == outputs["again"] == []
    assert "replaces P(D) = 1%" in outputs["changed"][0].text
    assert outputs["brief"][0].data["text/plain"] == "P(D | pos) = 18/67 ≈ 0.2687"


def test_a_clash_is_refused_and_a_change_undone(outputs):
    assert (outputs["clash"][0].name, outputs["clash"][0].text[:8]) == ("stderr", "refused:")
    assert "[1] P(D) = 1%" in outputs["undo"][0].text


def test_pictures_are_drawn_and_names_stay_text(outputs):
    assert "<svg" in outputs["picture"][0].data["text/html"]
    assert "&lt;c&gt;" in outputs["markup"][0].data["text/html"]
