"""`probwork check` and `probwork grade`, from the files to the marks."""

import csv
import datetime
import json

import pytest
from xlsxwriter import Workbook

from probwork.base.errors import ProbworkError
from probwork.checking.marks import Response
from probwork.files.cells import DateCell, read_cells
from tests.checking.marking import solved
from tests.helpers import PROBLEMS, command

KEY = PROBLEMS / "bayes_key.prob"
ANSWERS = PROBLEMS / "bayes_answers.txt"


def verdicts(results):
    return [result["verdict"] for result in results]


def test_check_gives_a_result_for_each_question():
    done = command("check", KEY, ANSWERS, "--json")
    results = json.loads(done.stdout)["results"]
    assert done.returncode == 1
    assert verdicts(results) == ["correct", "correct", "rounded", "wrong", "wrong", "correct"]
    assert (results[3]["mistakes"], results[5]["typed"]) == (["missing_brackets"], "0,6")
    assert "11/50" not in done.stdout


def test_check_reveals_only_when_asked():
    said = " ".join(command("check", KEY, ANSWERS, "--reveal").stdout.split())
    assert "The answer is 11/50 = 0.22." in said
    assert "1: A mistake (swapped_conditional) also gives the right answer" in said


def test_check_succeeds_when_every_answer_is_accepted(tmp_path):
    (tmp_path / "key.prob").write_text("ask 2/3\nask 1/2")
    (tmp_path / "answers.txt").write_text("1: 0.66\n2: 0.7\x1b[2J\n2: ½", "utf-16")
    assert command("check", "key.prob", "answers.txt", cwd=tmp_path).returncode == 1
    (tmp_path / "answers.txt").write_text("1: 0.66\n2: ½", "utf-16")
    done = command("check", "key.prob", "answers.txt", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Score: 2 of 2")


def test_grade_gives_marks_and_a_summary(tmp_path):
    done = command("grade", KEY, PROBLEMS / "bayes_class.csv", "--json", "-o", tmp_path / "marks.csv")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert [student["score"] for student in report["students"]] == [6, 6, 0, 2, 4]
    assert verdicts(report["students"][3]["results"]) == [
        "correct",
        "review",
        "review",
        "close",
        "wrong",
        "blank",
    ]
    assert report["questions"][4]["mistakes"] == {"prior_only": 2, "with_replacement": 2}
    assert "swapped_conditional" in report["questions"][0]["warnings"][0]
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["Score"] for row in csv.DictReader(file)] == ["6", "6", "0", "2", "4"]


def test_nothing_in_a_marks_sheet_becomes_a_formula_or_a_date(tmp_path):
    typed = ["3/5", "=2+2", "5-Mar", "2026-03-05", "1 1/2", "3:2", "@SUM(A1)", "-1+2", "Nov-50"]
    (tmp_path / "key.prob").write_text("ask 3/5")
    (tmp_path / "class.csv").write_text("Name,Q1\n" + "".join(f"{text},{text}\n" for text in typed))
    for name in ("marks.csv", "marks.xlsx"):
        assert command("grade", "key.prob", "class.csv", "-o", name, cwd=tmp_path).returncode == 0
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [(row["Name"], row["Q1 typed"]) for row in csv.DictReader(file)] == [
            (f"'{t}",) * 2 for t in typed
        ]
    rows = read_cells(tmp_path / "marks.xlsx").rows[1:]
    assert [row.cells[0] for row in rows] == typed
    assert not any(isinstance(cell, DateCell) for row in rows for cell in row.cells)


def test_a_workbook_with_dates_and_floats(tmp_path):
    (tmp_path / "key.prob").write_text("ask 3/5\nask 2/3")
    with Workbook(tmp_path / "class.xlsx", {"default_date_format": "d-mmm"}) as book:
        page = book.add_worksheet()
        for down, row in enumerate([["Name", 1, 2], ["Student 1", datetime.date(2026, 3, 5), 2 / 3]]):
            page.write_row(down, 0, row)
    (student,) = json.loads(command("grade", "key.prob", "class.xlsx", "--json", cwd=tmp_path).stdout)[
        "students"
    ]
    assert [(r["verdict"], r["read"]) for r in student["results"]] == [
        ("review", "3/5 or 5/3"),
        ("rounded", "0.666666666666667"),
    ]


def test_answers_that_may_be_out_of_place_or_that_differ_are_left_for_review(tmp_path):
    (tmp_path / "key.prob").write_text("ask 0.45\nask 1/2")
    rows = [
        "Name,1,2,2",
        "Student 1,0,45,1/2,",
        "Student 2,0.45,1/2,1/3",
        "Student 3,0.45,,0.5",
        "Student 4,,,",
    ]
    (tmp_path / "class.csv").write_text("\n".join(rows))
    students = json.loads(command("grade", "key.prob", "class.csv", "--json", cwd=tmp_path).stdout)[
        "students"
    ]
    assert [verdicts(student["results"]) for student in students] == [
        ["review", "review"],
        ["correct", "review"],
        ["correct", "correct"],
        ["blank", "blank"],
    ]


def test_every_report_tells_the_columns_and_lists_what_was_not_read(tmp_path):
    (tmp_path / "key.prob").write_text("ask 1/3\nask 1/2")
    rows = "".join(f"Student {number},a half,1/3\n" for number in range(1, 31))
    (tmp_path / "class.csv").write_text(f"Name,Later,Sooner\n{rows}")
    words = ("grade", "key.prob", "class.csv", "--answers", "C,B")
    said = command(*words, cwd=tmp_path).stdout
    assert "Read from column C (`Sooner`), as `--answers` says." in said
    assert said.count("`a half`") == 30
    report = json.loads(command(*words, "--json", "-o", "marks.csv", cwd=tmp_path).stdout)
    assert report["questions"][1]["columns"] == [
        {"column": "B", "heading": "Later", "part": None, "by": "option"}
    ]
    assert [(each["row"], each["id"]) for each in report["review"]] == [(row, "2") for row in range(2, 32)]
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["To review"], first["Q1 read from"]) == ("1", "column C (`Sooner`), as `--answers` says")


def test_the_marks_never_overwrite_the_class(tmp_path):
    (sheet := tmp_path / "class.csv").write_text(saved := "Name,Q1\nStudent 1,0.7\n")
    done = command("grade", KEY, sheet, "-o", sheet)
    assert (done.returncode, sheet.read_text()) == (2, saved)


def marking(key, *stalls):
    return solved(key, stalls=stalls)


def test_a_hang_costs_only_its_own_cell():
    key = marking("problem 1\nask 1/2\nproblem 2\nP(A) = 0.3; ask P(A)", "0.123")
    (marks,) = key.marks({key.question("2", 1): map(Response, ["0.3", "0.123", "0.7"])}).values()
    assert [(mark.verdict, mark.mistakes) for mark in marks.values()] == [
        ("correct", ()),
        ("review", ()),
        ("wrong", ("complement",)),
    ]


def test_a_slow_mistake_is_left_out_and_named():
    key = marking("P(A) = 0.2; ask P(A)", "complement")
    (question,) = key.questions()
    assert key.warnings([question])[question] == ["Too slow to work, and so never named: complement."]
    assert [
        mark.mistakes for mark in key.marks({question: map(Response, ["0.8", "1/4"])})[question].values()
    ] == [
        (),
        ("odds_for_probability",),
    ]


@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("P(A) = 0.3; ask P(B | A)", "`B` is not defined"),
        ("check 1/2 = 0.5", "Write `ask`"),
        ("P(A) = (0.3\nask P(A)", "never closed"),
        ("P(A) = 0.3", "has no questions"),
        ("P(A) = 1/4; P(B) = 3/4; P(X | A) = 1/2; P(X | B) = 1/6; ask P(A | X)", "status is `assumed`"),
    ],
)
def test_a_key_that_cannot_be_marked_against(key, said):
    with pytest.raises(ProbworkError, match=said):
        marking(key).questions()


def test_a_slow_problem_is_named():
    with pytest.raises(ProbworkError, match=r"line 2 of `key\.prob`, in variant 3: This took too long"):
        marking("\nproblem 1\nvary n in 1..5\nask n", "questions").questions(3)
