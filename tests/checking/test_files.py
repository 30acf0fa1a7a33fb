"""Answer files and class sheets, as people really save them."""

import pytest

from probwork.checking.answer_file import read_answers
from probwork.checking.class_sheet import read_class
from probwork.checking.ids import Ids
from probwork.errors import ProbworkError
from probwork.files.cells import split_cells

IDS = ["1", "2a", "2b", "10"]


def answers(tmp_path, text):
    (path := tmp_path / "answers.txt").write_text(text, "utf-8")
    found = read_answers(path, IDS)
    return {id: [each.text for each in given] for id, given in found.given.items()}, found.notes


def sheet(text, ids=IDS):
    found = read_class(split_cells(text, "`class.csv`"), ids)
    rows = [
        (who.name, {id: " | ".join(each.text for each in given) for id, given in who.given.items()})
        for who in found.students
    ]
    return rows, " ".join(found.notes)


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


def test_google_forms():
    rows, notes = sheet(
        "Timestamp,Email Address,Total score,Your name,1. What is P(A)?,1. What is P(A)? [Score],Q2(a),Q10\n"
        '2026/01/05,s1@example.org,0 / 4,Student 1,"0,5",-- / 1,1/3,2\n'
    )
    assert rows == [("Student 1", {"1": "0,5", "2a": "1/3", "10": "2"})]
    assert "match no question: `Timestamp`, `Total score` and `1. What is P(A)? [Score]`." in notes
    assert "no column, left blank: 2b." in notes


def test_moodle():
    text = (
        "Surname,First name,Email address,Grade/2.00,Question 1,Response 1,Right answer 1,Q. 2 /1.00,Response 2\n"
        "One,Student,s1@example.org,1.00,What is P(A)?,1/2,0.5,0.00,-\n"
    )
    assert sheet(text, ["1", "2"])[0] == [("Student One", {"1": "1/2", "2": "-"})]


def test_moodle_numbers_parts_in_turn():
    rows, notes = sheet("Name,Response 1,Response 2,Response 3\nStudent 1,a,b,c\n", ["1a", "1b", "2"])
    assert rows == [("Student 1", {"1a": "a", "1b": "b", "2": "c"})]
    assert "taken as: 1a, 1b and 2." in notes


def test_titles_and_repeats():
    text = "Exercise 1\n\nName;1;1;1 working;2a\nStudent 1;;0,5;x;1\nName;1;1;1 working;2a\nstudent 1;1;2;y\n"
    rows, notes = sheet(text)
    assert rows == [("Student 1", {"1": " | 0,5", "2a": "1"}), ("student 1", {"1": "1 | 2", "2a": ""})]
    for said in (
        "not marked: 1.",
        "repeat the headings: 5.",
        "(rows 4 and 6)",
        "several columns: 1.",
        "`1 working`",
    ):
        assert said in notes


def test_a_column_with_no_heading_and_a_student_with_no_name():
    rows, notes = sheet("Name,Q1,,Q10\n,0.5,0.6,1\n,,total,\n")
    assert rows == [("Row 2", {"1": "0.5", "10": "1"})]
    assert "column 3" in notes
    assert "no name and no answer: 3." in notes


def test_the_average_under_a_class_is_no_student():
    rows, notes = sheet(
        "Surname,First name,Email,Q1\nMean,Al,,1\nTotal,,t@example.org,2\nOverall average,,,1.5\n"
    )
    assert [name for name, _ in rows] == ["Al Mean", "Total"]
    assert "are no student: 4." in notes


def test_an_empty_answer_file_is_pointed_out(tmp_path):
    assert answers(tmp_path, "\n") == ({}, ("`answers.txt` holds no answers.",))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Student,Al,Bo\nQ1,9/58,0.9\nQ10,5/14,1\nQ2a,1,10\n", "Give each student a row"),
        ("Name,Question,Answer\nAl,1,9/58\nAl,10,5/14\n", "Give each student a row"),
        ("Name,A,B\nStudent 1,x,y\n", "No column of `class.csv`"),
        ("Name,Q1\n", "no student follows"),
        ("", "No column"),
    ],
)
def test_a_sheet_with_nothing_to_mark(text, said):
    with pytest.raises(ProbworkError, match=said):
        sheet(text)
