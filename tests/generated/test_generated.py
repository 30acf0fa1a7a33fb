"""The first seeds, and proof that the judge notices the faults that it is there for."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from probwork import session
from probwork.answers import Answer, Status
from tests.generated.generators import written
from tests.generated.judging import judged
from tests.helpers import ROOT


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the runner needs fork")
def test_the_first_seeds_give_no_wrong_answer_and_no_crash():
    words = [sys.executable, "-m", "tests.generated", "--seeds", "0", "99"]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"^all +(\d+)", done.stdout, re.M)[1]) > 70, done.stdout


def _a_tenth_more(answer):
    return replace(answer, value=answer.value * 11 / 10) if answer.value.is_number else answer


def _formula_off(answer):
    return answer if answer.value.is_number else replace(answer, value=answer.value + 1)


def _with_false_root(answer):
    is_unknown = len(answer.question) == 1
    return Answer(Status.SEVERAL, values=(answer.value, answer.value + 1)) if is_unknown else answer


def _crash(answer):
    raise KeyError(answer.question)


@pytest.mark.parametrize(
    ("fault", "word"),
    [(_a_tenth_more, "wrong"), (_formula_off, "wrong"), (_with_false_root, "wrong"), (_crash, "crashed")],
)
def test_a_planted_fault_is_found(fault, word, monkeypatch):
    def faulty(model, question, honest=session.answer_question):
        answer = honest(model, question)
        return fault(answer) if answer.status == "exact" and not isinstance(answer.value, bool) else answer

    monkeypatch.setattr(session, "answer_question", faulty)
    networks = (judged(written("networks", seed)) for seed in range(40))
    assert any(found.word == word for found in networks)
