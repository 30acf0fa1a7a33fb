"""Class sheets as sites and teachers save them: who is a student, and which column answers which question."""

import pytest

from probwork.base.errors import ProbworkError
from probwork.checking.class_sheet import read_class
from probwork.checking.columns import letters
from probwork.files.cells import split_cells
from tests.checking.marking import solved

TWO = "ask P(die > 4)\nask P(die < 4)"
PARTS = "problem 1\npart a\nask 1/3\npart b\nask 1/9\nproblem 2\nask 1/2"
FOUR = "problem 1\nask 1/2\nproblem 2\npart a\nask 1/3\npart b\nask 1/4\nproblem 10\nask 2"


def read(text, key=TWO, chosen=""):
    return read_class(split_cells(text, "`class.csv`"), solved(key), chosen)


def sheet(text, key=FOUR, chosen=""):
    found = read(text, key, chosen)
    rows = [
        (who.name, {id: " | ".join(each.text for each in given) for id, given in who.given.items()})
        for who in found.submissions
    ]
    return rows, " ".join(found.notes)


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
    assert sheet(text, TWO)[0] == [("Student One", {"1": "1/2", "2": "-"})]


def test_moodle_numbers_parts_in_turn():
    rows, notes = sheet("Name,Response 1,Response 2,Response 3\nStudent 1,a,b,c\n", PARTS)
    assert rows == [("Student 1", {"1a": "a", "1b": "b", "2": "c"})]
    assert "taken in order: 1a, 1b and 2." in notes


def test_titles_and_repeats():
    text = "Exercise 1\n\nName;1;1;1 working;2a\nStudent 1;;0,5;x;1\nName;1;1;1 working;2a\nstudent 1;1;2;y\n"
    rows, notes = sheet(text)
    assert rows == [("Student 1", {"1": " | 0,5", "2a": "1"}), ("student 1", {"1": "1 | 2", "2a": ""})]
    for said in (
        "not marked: 1.",
        "repeat the headings: 5.",
        "several columns: 1.",
        "`1 working`",
    ):
        assert said in notes


def test_a_column_with_no_heading_and_a_student_with_no_name():
    rows, notes = sheet("Name,Q1,,Q10\n,0.5,late,1\n,,total,\n")
    assert rows == [("Row 2", {"1": "0.5", "10": "1"})]
    assert "column C" in notes
    assert "no name and no answer: 3." in notes


def test_the_average_under_a_class_is_no_student():
    rows, notes = sheet(
        "Surname,First name,Email,Q1\nMean,Al,,1\nTotal,,t@example.org,2\nOverall average,,,1.5\n"
    )
    assert [name for name, _ in rows] == ["Al Mean", "Total"]
    assert "are no student: 4." in notes


WHEN = "3 May 2027  9:15 AM"
# In each, Al answers 1/3 and 0.5. With each is why its columns are taken.
LAYOUTS = [
    (
        "name,id,section_id,811: Over four?,2,812: Under four?,1,n correct,score\nAl,7,3,1/3,2,0.5,1,2,3",
        "order",
    ),
    ("name,id,811: Over four?,0.5,812: Under four?,1.5\nAl,7,1/3,0.5,0.5,1.5", "order"),
    ("name,section_id,2: Over four?,1,1: Under four?,2\nAl,3,1/3,1,0.5,2", "order"),
    ("name,id,812: 2. Under four?,1,811: 1. Over four?,2\nAl,7,0.5,1,1/3,2", "id"),
    (
        "Name,ItemID,ItemType,Over?,EarnedPoints,ItemID,ItemType,Under?,EarnedPoints\nAl,5,n,1/3,1,6,n,0.5,1",
        "order",
    ),
    ("Name,Over,Over [Score],Over [Feedback],Under,Under [Score]\nAl,1/3,1 / 1,,0.5,1 / 1", "order"),
    (
        "ID,Email,Name,Your name?,Over,Points - Over,Under,Points - Under\n1,anonymous,,Al,1/3,1,0.5,1",
        "order",
    ),
    ("Name,2 faces win. Chance?,1 die is rolled. Under four?\nAl,1/3,0.5", "order"),
    ("Name,2-to-1 against. Chance?,1:1 odds. Chance?\nAl,1/3,0.5", "order"),
    ("1. Your name,2. Over four?,3. Under four?\nAl,1/3,0.5", "order"),
    ("Name,Tutor,Over four?,Under four?,Any comments?\nAl,Ms Tutor,1/3,0.5,took 2 hours", "order"),
    ("Zeitstempel,Wer?,Über vier?,Unter vier?\n03.05.2027 09:15:00,Al,1/3,0.5", "order"),
    ("Name,Name the chance of over four,Chance that it is a spam email?\nAl,1/3,0.5", "order"),
    ("Name,Find P(die<4).,What is P(die > 4)?\nAl,0.5,1/3", "text"),
    ("Name,Q1 score,Q1,Points for Q2,Q2 (2 marks)\nAl,1,1/3,2,0.5", "id"),
    ("Homework 1,Week 2\nPass mark,50%\nName,Class,1,2\nAl,B,1/3,0.5", "id"),
    ("Name,Q1,Q2\nMax points,1,2\nAl,1/3,0.5", "id"),
    (",1,2\nAl,1/3,0.5", "id"),
    (
        "Nom,Durée,Note/2.00,Question 1,Réponse 1,Question 2,Réponse 2\nAl,1 min 2 s,2,Plus?,1/3,Moins?,0.5",
        "id",
    ),
    (f"Nazwisko,Start,Czas,Ocena/2.00,Odpowiedź 1,Odpowiedź 2\nAl,{WHEN},1 min,2,1/3,0.5", "order"),
    (
        "Nimi,Arvosana/2.00,Kysymys 1,Vastaus 1,Oikea 1,Kysymys 2,Vastaus 2,Oikea 2\nAl,2,?,1/3,0.33,?,0.5,1/2",
        "order",
    ),
    ("Name,Response 2,Response 1\nAl,0.5,1/3", "id"),
    ("Name,2. Bank notes,1. Spam email\nAl,0.5,1/3", "id"),
    ("Name,Q1: A name is drawn,Q2: Positive feedback,Q2 feedback\nAl,1/3,0.5,good", "id"),
    ("name,attempt,Over,2,Under,1,n correct\nAl,1,1/3,2,0.5,1,2", "order"),
    ("Timestamp,Name,Q1,Q2\n,Al,1/3,0.5\nTotal,,0.3,0.5", "id"),
    ("Name,Response 1\nAl,part 1: 1/3; part 2: 0.5", "order"),
    ("Name,Response 1\nAl,Seed: 4; ans1: 1/3 [score]; ans2: 0.5 [score]; prt1: # = 1 | prt1-1-T", "order"),
    ("Name,Response 1,Response 2\nAl,Seed: 4; ans1: 1/3 [score]; prt1: # = 1,Teil 1: 0.5", "id"),
]


@pytest.mark.parametrize(("text", "basis"), LAYOUTS)
def test_layouts(text, basis):
    assert sheet(text, TWO)[0] == [("Al", {"1": "1/3", "2": "0.5"})]
    assert {column.basis for (column,) in read(text).columns.values()} == {basis}


def test_a_gap_that_is_left_empty_keeps_its_place():
    text = "Name,Response 1,Response 2\nAl,part 1: ; part 2: 1/9,1/2\nBo,-,-\nCy,part 1: 1/3; part 2:,1"
    assert [list(given.values()) for _, given in sheet(text, PARTS)[0]] == [
        ["", "1/9", "1/2"],
        ["-", "-", "-"],
        ["1/3", "", "1"],
    ]


def test_moodle_counts_from_one_whatever_the_key_does():
    key = "problem 2\nask 1/3\nproblem 3\nask 1/2"
    assert sheet("Name,Response 1,Response 2\nAl,1/3,0.5", key)[0] == [("Al", {"2": "1/3", "3": "0.5"})]


@pytest.mark.parametrize("first", ["Student,1,2", "Al,1,2", "Al,1 min,2 min", "Max,1. 0.5,2"])
def test_no_student_passes_for_the_headings(first):
    rows, _ = sheet(f"Name,Over,Under\n{first}\nBo,1/3,0.5", TWO)
    assert [name for name, _ in rows] == [first.partition(",")[0], "Bo"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "Surname,Time taken,Grade/2,Q. 1 /1,Q. 2 /1\nAl,1 min 2 secs,2,1,1",
            "only points.*Responses report",
        ),
        ('Nachname,Dauer,"Bewertung/2,00","F 1 /1,00","F 2 /1,00"\nAl,1 Minute,2,1,1', "only points"),
        ("Student,ID,Section,Q1 (501),Q2 (502)\nPoints Possible,,,1,2\nAl,7,A,0.5,1", "Student Analysis"),
        ("First name,Quiz: 1 (Real),Quiz: 2 (Real),Course total (Real)\nAl,0.5,0.5,1", "only points"),
        (
            "Name,Grade/2.00,Question 1,Right answer 1,Question 2,Right answer 2\nAl,2,?,1/3,?,1/2",
            "only points",
        ),
        ("Name,Q1,Q2\nAl,1,2\nBo,0,1.5\nCy,2,2", 'small round numbers.*--answers "B,C"'),
        ("Name,Q1,Q2,Total\nAl,12,0.5,12.5\nBo,0.25,,0.25", "add up to each student's total"),
        ("Name,Under four?,Over four?\nAl,0.5,1/3\nBo,1/2,0.3", "column B .* fit question 2 better than 1"),
        ("Name,Response 1,Response 2,Response 3\nAl,yes,1/3,1/2", "fit question 1 better than 2"),
        ("Name,Over four?,Age\nAl,1/3,19\nBo,0.3,20", "Nothing in column C"),
        ("Name,Test A,Test B\nAl,7.25,18", "no right answer"),
        ("Name,Over?,Under?,Equal?\nAl,1/3,1/2,1/6", "may be in column B .*--answers"),
        ("Name,Q1,Q3\nAl,1/3,1/2", "No heading names 2, which may be in column C"),
        ("Name,Q2,Q3\nAl,1/3,1/2", "No heading names 1"),
        ("Name,2 What is it?,1 What is it?\nAl,1/3,1/2", "No column"),
        ("Student,Al,Bo\nQ1,1/3,1/3\nQ2,1/2,1/2", "Give each student a row"),
        ("Name,Question,Answer\nAl,1,1/3\nAl,2,1/2", "Give each student a row"),
        ("Al,1,2\nBo,1/3,1/2", "surely its headings"),
        ("Al,1/3,1/2\nBo,1,2", "surely its headings"),
        ("Name,Q1\n", "no student follows"),
        ("", "surely its headings"),
    ],
)
def test_an_unsure_sheet_is_refused(text, said):
    with pytest.raises(ProbworkError, match=said):
        read(text)


UNSURE = 'Name,Under?,"Over, say?",Equal?,Equal?,Score\nAl,0.5,1/3,1/6,1/6,2'


@pytest.mark.parametrize("chosen", ["C,B", " c , b", '"Over, say?", under?', "C,Under?"])
def test_the_teacher_may_name_the_columns(chosen):
    assert sheet(UNSURE, TWO, chosen)[0] == [("Al", {"1": "1/3", "2": "0.5"})]


def test_naming_the_columns_mends_each_doubt():
    assert sheet("Name,Q1,Q3\nAl,1/3,1/2", TWO, "B,-")[0] == [("Al", {"1": "1/3"})]
    assert len(sheet("Name,Q1,Q2\nAl,1,2\nBo,0,1.5\nCy,2,2", TWO, "B,C")[0]) == 3
    assert sheet("Name,A,B\nAl,1/3,1/2", TWO, "A,B")[0] == [("Al", {"1": "1/3", "2": "1/2"})]
    assert sheet("Kto,X,Y\nAl,1/3,1/2", TWO, "B,C")[0] == [("Al", {"1": "1/3", "2": "1/2"})]
    assert sheet("Name,X,Y\nAl,part 1: 1; part 2: 2,3", PARTS, "B,C")[0][0][1] == {
        "1a": "1",
        "1b": "2",
        "2": "3",
    }


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        ("B", "one column for each of 1 and 2, and gives 1"),
        ("B,Z", "no column `Z`.*from A to F"),
        ("C,Undre?", "Did you mean `Under"),
        ("B,B", "twice"),
        ("B,Equal?", "Give its letter: D or E"),
        ("B,F", "holds points"),
    ],
)
def test_columns_that_cannot_be_marked(chosen, said):
    with pytest.raises(ProbworkError, match=said):
        read(UNSURE, TWO, chosen)


def test_letters_are_a_spreadsheets():
    assert [letters(place) for place in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
