"""The pages of `grade --feedback`, and their folder."""

import html
import re

import pytest

from probwork.base.errors import ProbworkError
from probwork.teaching.handing_back.folder import Folder, file_names
from tests.checking.marking import book, solved
from tests.helpers import command

KEY = r"""title: Homework 3
> Show your working.
problem 1: Screening
vary p in [1%, 2%]
> A disease affects {p} of people.
P(ill) = p; P(positive | ill) = 0.9; P(positive | not ill) = 0.1
part a
> Find the chance of a positive test.
ask P(positive) [2 marks]
part b
> Hence find $P(I \mid T)$.
ask P(ill | positive) [3 marks]
problem 2
ask 137/251
"""
HEADINGS = "Name,Email,Variant,Q1a,Q1b,Q2\n"


def pages(rows, reveal=False, **options):
    return solved(KEY).feedback(book(KEY, HEADINGS + rows, **options), reveal)


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<body>")[2])).split())


def test_a_page_has_its_own_variant_answers_marks_and_mistakes():
    first, second = pages(
        "Student 1,student1@example.org,1,0.108,0.9,\nStudent 2,student2@example.org,2,0.777,,\n"
    )
    for said in ("You have 2 of 6 marks.", "Show your working.", "Your answer: 0.108 Correct: 2 of 2 marks."):
        assert said in words(first)
    assert "Not right: 0 of 3 marks. This matches P(positive | ill)" in words(first)
    assert (words(first).count("affects 1%"), words(second).count("affects 2%")) == (1, 1)
    assert "<math>" in first
    assert [each for each in ("Student 2", "student2", "0.777", "affects 2%") if each in first] == []


def test_answers_and_working_are_shown_only_if_revealed():
    (hidden,), (shown,) = (pages("Student 1,,1,0.5,0.3,0.7\n", reveal) for reveal in (False, True))
    for secret in ("0.108", "0.0833", "137", "Solution"):
        assert secret not in hidden
        assert secret in shown
    assert "Question 2" in words(hidden)


def test_a_part_that_asks_nothing_is_still_read():
    key = "problem 1\npart a\n> Toss two coins.\npart b\n> Find the chance of two heads.\nask 1/4"
    (page,) = solved(key).feedback(book(key, "Name,Q1b\nStudent 1,1/3\n"), False)
    assert "(a) Toss two coins. (b) Find the chance of two heads." in words(page)


def test_follow_through_is_told():
    (page,) = pages("Student 1,,1,0.1,0.09,\n", follow_through=True)
    assert "Followed through: 3 of 3 marks." in words(page)


def test_an_unknown_variant_shows_no_other_variants_text_and_no_final_score():
    _, page = pages("Student 1,,1,,,\nStudent 2,,B,0.108,,137/251\n", reveal=True)
    assert "You have 1 of 6 marks so far. This is not final" in words(page)
    assert "Question 1a Your answer: 0.108 Not marked yet" in words(page)
    assert "affects" not in page


def test_the_attempt_that_counts_is_the_one_shown():
    (page,) = pages("Student 1,s1@example.org,1,0.108,,\nStudent 1,s1@example.org,2,0.777,,\n")
    assert "attempt 1 of your 2" in words(page)
    assert "0.777" not in page


def test_text_stays_text():
    (page,) = pages("</title><script>,<b>@example.org,1,<img src=x>,`<i>`,\n")
    assert [tag for tag in ("<script", "<b>", "<img", "<i>") if tag in page] == []
    assert "Your answer: <img src=x>" in words(page)


def names_for(*rows):
    return file_names(book("ask 1/2", "Name,Email,Q1\n" + "".join(f"{row},1/2\n" for row in rows)).students)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("../../up", "up"),
        (r"C:\top\x", "C-top-x"),
        ("..", "student"),
        ("-rf *", "rf"),
        ("NUL", "NUL_row_2"),
        ("Étudiante 学生 छात्र", "Étudiante-学生-छात्र"),
        ("é" * 500, "é" * 40),
    ],
)
def test_a_name_cannot_steer_a_path(name, file):
    assert names_for(f"{name},") == [f"{file}.html"]


def test_namesakes_get_a_file_each():
    assert names_for("Student 1,a@example.org", "STUDENT/1,b@example.org", "S 2,", "S 2,", "S 2 row 4,") == [
        "Student-1_a-example-org.html",
        "STUDENT-1_b-example-org.html",
        "S-2_row_4.html",
        "S-2_row_5.html",
        "S-2-row-4.html",
    ]


def held(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


def test_an_earlier_runs_pages_go_and_the_teachers_files_stay(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    Folder(tmp_path, "Homework 3").fill(["a.html", "b.html"], ["old", "old"])
    assert Folder(tmp_path, "Homework 3").fill(["a.html"], ["new"]) == ["b.html"]
    assert {name: content[:3] for name, content in held(tmp_path).items()} == {
        "a.html": b"new",
        "notes.txt": b"min",
    }


@pytest.mark.parametrize(
    "change",
    [
        lambda page: page.write_bytes(b"Well done! " + page.read_bytes()),
        lambda page: page.write_bytes(page.read_bytes() + b"Well done!"),
        lambda page: page.rename(page.with_name("kept.html")),
        lambda page: page.with_name("index.HTML").write_text("mine"),
        lambda page: page.unlink() or Folder(page.parent, "Homework 2").fill(["a.html"], ["other"]),
    ],
)
def test_a_page_that_may_be_the_teachers_is_never_lost(tmp_path, change):
    Folder(tmp_path, "Homework 3").fill(["a.html"], ["old"])
    change(tmp_path / "a.html")
    with pytest.raises(ProbworkError, match="edited, renamed, or not written as feedback on this key"):
        Folder(tmp_path, "Homework 3")


def test_the_command_changes_nothing_if_any_output_is_refused(tmp_path):
    (tmp_path / "key.prob").write_text("ask 1/2")
    (tmp_path / "class.csv").write_text("Name,Q1\nStudent 1,1/2\n")
    grade = ("grade", "key.prob", "class.csv", "--feedback")
    assert "Wrote 1 page in out." in command(*grade, "out", cwd=tmp_path).stderr
    before = held(tmp_path / "out")
    (tmp_path / "class.csv").write_text("Name,Q1\nStudent 2,1/2\n")
    assert "one of the inputs" in command(*grade, "out", "-o", "class.csv", cwd=tmp_path).stderr
    assert "cannot hold the feedback" in command(*grade, "key.prob", "-o", "marks.csv", cwd=tmp_path).stderr
    assert held(tmp_path / "out") == before
    assert not (tmp_path / "marks.csv").exists()
