"""An estimate in each format. None may pass it off as exact."""

import json

import pytest

from probwork.answers import Answer, Status
from probwork.render.text import headline
from tests.helpers import command, last

TEXT = "x ~ die; ask simulate(P(x = 6 | x > 3), runs = 500)"


def test_python_has_floats_and_no_value():
    answer = last(TEXT)
    assert (answer.status, answer.value) == ("estimate", None)
    assert 0.2 < answer.low < answer.decimal < answer.high < 0.5
    assert "an estimate" in answer._repr_html_()


def test_the_step_says_what_was_run():
    (step,) = last(TEXT).steps
    assert step.rule == "simulation"
    assert "500 times, from seed 0" in str(step)
    assert "The condition `x > 3` held in" in str(step)


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        ((0.5, 0.49019, 0.50981), "0.5000, an estimate (95% interval 0.4901 to 0.5099)"),
        ((0.0, 0.0, 0.000368), "0, an estimate (95% interval 0 to 0.00037)"),
        ((-1234.5, -1500.2, -1000.1), "−1230, an estimate (95% interval −1510 to −1000)"),
    ],
)
def test_only_supported_figures_are_shown(numbers, shown):
    estimate, low, high = numbers
    assert (
        headline(Answer(Status.ESTIMATE, question="q", estimate=estimate, low=low, high=high))
        == f"q ≈ {shown}"
    )


def test_json():
    done, answer = command("solve", "--json", "-e", TEXT), last(TEXT)
    (found,) = json.loads(done.stdout)["answers"]
    assert (done.returncode, found["status"], "value" in found) == (0, "estimate", False)
    assert [found[key] for key in ("decimal", "low", "high")] == [answer.decimal, answer.low, answer.high]


@pytest.mark.parametrize("suffix", ["md", "tex", "html"])
def test_exports(suffix, tmp_path):
    command("solve", "-e", TEXT, "-o", path := tmp_path / f"out.{suffix}")
    assert "an estimate" in path.read_text("utf-8")


def test_it_is_no_answer_in_a_key(tmp_path):
    (tmp_path / "key.prob").write_text(TEXT)
    (tmp_path / "class.csv").write_text("name,1\nA,1/3\n")
    done = command("grade", "key.prob", "class.csv", cwd=tmp_path)
    assert done.returncode == 2
    assert "without `simulate`" in " ".join(done.stderr.split())
