"""On random programs, the steps reach the engine's answer, and every line on the way is true."""

import random
import re

import pytest

import probwork
from probwork.answers import Equation, maths
from probwork.experiments import steps
from probwork.experiments.steps.working import are_equal
from probwork.render.notation import written
from tests.experiment_steps.programs import KINDS, program, symbols

# The names of operations that a user never types.
INTERNAL = re.compile(r"\b(index|list|joined|negative|number|take out|put in|even|odd)\(|, true\)")


@pytest.fixture(autouse=True)
def _no_second_chance(monkeypatch):
    """A disagreement is raised, where a user would be shown the tally."""
    monkeypatch.setenv("PROBWORK_DEBUG", "1")
    monkeypatch.setattr(steps, "explain", steps.textbook_steps)


def answers(kind, seeds):
    for seed in seeds:
        text = program(random.Random(seed), kind)
        yield text, probwork.solve(text)[-1]


def false_lines(text, answer):
    """Each quantity that the steps name is asked as a question of its own, if it can be typed as one."""
    experiment = text.rpartition("\nask ")[0]
    lines = (line for step in answer.steps for line in step.lines if isinstance(line, Equation))
    for line in lines:
        name = written(line.name)
        is_typable = isinstance(line.name, maths.Call) and line.name.name in ("P", "E", "Var", "Cov")
        if is_typable and not re.search(r"[(| ][A-GK][) ]|other|result|round \d| (if|unless) ", name):
            asked = probwork.solve(f"{experiment}\nask {name}")[-1]
            if asked.status == "exact" and not are_equal(asked.value, line.result):
                yield name


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_the_steps_agree_with_the_engine_line_by_line(kind):
    seeds = range(8 if kind is symbols else 40)
    worked = 0
    for text, answer in answers(kind, seeds):
        assert "fault of probwork's" not in str(answer), text
        assert not list(false_lines(text, answer)), text
        assert not INTERNAL.search(str(answer.steps)), text
        worked += bool(answer.steps)
    assert worked > len(seeds) // 3


@pytest.mark.parametrize("kind", KINDS[:-1], ids=lambda kind: kind.__name__)
def test_every_answer_has_a_tally_to_fall_back_on(kind, monkeypatch):
    monkeypatch.undo()
    monkeypatch.setenv("PROBWORK_DEBUG", "1")
    monkeypatch.setattr(steps, "textbook_steps", lambda *_: ())
    for text, answer in answers(kind, range(100, 125)):
        if answer.status in ("exact", "table", "several"):
            assert answer.steps[0].rule == "tally", text
        assert not list(false_lines(text, answer)), text
