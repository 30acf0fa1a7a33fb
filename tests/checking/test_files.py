"""Answer files, as people really save them."""

import pytest

from probwork.base.errors import ProbworkError
from probwork.checking.answer_file import read_answers
from probwork.checking.ids import Ids

IDS = ["1", "2a", "2b", "10"]


def answers(tmp_path, text):
    (path := tmp_path / "answers.txt").write_text(text, "utf-8")
    found = read_answers(path, IDS)
    return {id: [each.text for each in given] for id, given in found.given.items()}, found.notes


@pytest.mark.parametrize(
    "text",
    [
        "1: 7/10\n2a: 0.5\n",
        "1) 7/10\r\n2(a) 0.5",
        "\ufeff1. 7/10\n\n2 a. 0.5   # a guess\n",
        "Q1 = 7/10\nQuestion 2A: 0.5",
        "1 7/10\n2a 0.5",
        "1,7/10\n2a,0.5",
        "  (1)\t7/10\n  2a：0.5",
        "1:\n7/10\nProblem 2 part a:\n  0.5",
    ],
)
def test_ways_to_number_answers(tmp_path, text):
    assert answers(tmp_path, text) == ({"1": ["7/10"], "2a": ["0.5"]}, ())


def test_working_goes_on_over_lines(tmp_path):
    given, notes = answers(tmp_path, "1: P(B) = 4/7\nP(C | B) = 0.4 / (4/7)\n= 0.7\n10: 7 // 2")
    assert (given, notes) == ({"1": ["P(B) = 4/7\nP(C | B) = 0.4 / (4/7)\n= 0.7"], "10": ["7 // 2"]}, ())


def test_no_line_is_dropped_silently(tmp_path):
    given, notes = answers(tmp_path, "Student 1\n1: 0.5\n1.5\n7: 0.2\n1: 0.6")
    assert given == {"1": ["0.5", "0.6"]}
    assert [note.split()[1] for note in notes] == ["1", "3", "4"]


def test_a_file_with_no_ids_says_how_to_write_them(tmp_path):
    with pytest.raises(ProbworkError, match="as in `1: 7/10`"):
        answers(tmp_path, "7/10\n0.5")


def test_ids_that_read_alike_are_refused():
    with pytest.raises(ProbworkError, match="`4a` and `4A` cannot be told apart"):
        Ids(["4a", "4A"])


def test_an_empty_answer_file_is_pointed_out(tmp_path):
    assert answers(tmp_path, "\n") == ({}, ("`answers.txt` holds no answers.",))
