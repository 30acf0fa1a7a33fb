"""Filling a column of a course site's gradebook."""

import codecs
import csv
import io
import random
from fractions import Fraction

import pytest

from probwork.base.errors import ProbworkError
from probwork.files.cells import saved_cells
from probwork.files.editing import with_column
from probwork.teaching.handing_back.filling import Choices, filled
from probwork.teaching.handing_back.roster import read_roster
from tests.checking.marking import book
from tests.helpers import command

KEY = "title: Homework 3\nask 1/3 [2 marks]\nask 3/5 [1.5 marks]\n"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 30 (70),Homework 3 (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,3.50,(read only)
"One, Student",101,007,student1@example.org,A,1,{},9
"Two, Student",102,101,login2,A,2,{},9
"Twin, Student",103,S3,student3@example.org,A,3,{},9
"Twin, Student",104,S4,student4@example.org,A,4,{},9
"""
MOODLE = """"First name",Surname,"ID number","Email address","Quiz: Homework 3 (Percentage)","Quiz: Homework 3 (Real)"
Étudiante,Première,,student1@example.org,-,{}
Student,Two,,student2@example.org,-,-
"""
FIRST = "Name,Email,Q1,Q2\nStudent One,student1@example.org,"


@pytest.fixture
def fill(tmp_path):
    def fill(answers, export=None, key=KEY, rule=None, **choices):
        export = export or CANVAS.format("", "", "", "")
        (path := tmp_path / "export.csv").write_bytes(export.encode() if isinstance(export, str) else export)
        return filled(book(key, answers, rule=rule), read_roster(path), Choices(**choices))

    return fill


def column(done):
    return [row[6] for row in csv.reader(io.StringIO(done.content.decode()))][3:]


def said(done):
    return "\n".join(done.notes)


@pytest.mark.parametrize(
    ("start", "codec"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "cp1252"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
@pytest.mark.parametrize(("separator", "mark"), [(",", "3.5"), (";", "3,5"), ("\t", "3.5")])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_no_other_byte_changes(fill, start, codec, separator, mark, end):
    def saved(cell):
        return start + MOODLE.replace(",", separator).replace("\n", end).format(cell).encode(codec)

    assert fill(f"{FIRST}1/3,3/5", saved("-")).content == saved(mark)


@pytest.mark.parametrize("seed", range(30))
def test_splicing_agrees_with_rewriting(seed):
    rng = random.Random(seed)
    cells = ["a", "", " b ", "x,y", 'say "x"', "two\nlines", "=1", "é"]
    rows = [["row", *rng.choices(cells, k=rng.choice([1, 3, 3, 3]))] for _ in range(8)]
    text = io.StringIO()
    csv.writer(text, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows(rows)
    sheet = saved_cells(saved := text.getvalue().encode(), "`export.csv`")
    place, changes = rng.randint(1, 3), {at: rng.choice(["1", "2,5"]) for at in rng.sample(range(8), 4)}
    for at, cell in changes.items():
        rows[at] += [""] * (place + 1 - len(rows[at]))
        rows[at][place] = cell
    changed = with_column(saved, sheet, place, {sheet.rows[at].number: cell for at, cell in changes.items()})
    assert list(csv.reader(io.StringIO(changed.decode(), newline=""))) == rows


@pytest.mark.parametrize(
    ("headings", "who", "place"),
    [
        ("name,id", "Nickname,104", 3),
        ("name,id", "Student One,101", 0),
        ("Name,Student number", "Nickname,101", 1),
        ("Name,Student number", "Nickname,7", 0),
        ("Name,Student number", "Nickname,101.0", 1),
        ("Name,ID", "Student Two,20260002", 1),
        ("Name,Email", "Student Twin,STUDENT3@example.org", 2),
        ("Name,Username", "Nickname,login2", 1),
        ("Name,Email", "student  one,private@example.com", 0),
        ("Name,Email", "Student One,not.a.login@example.org", 0),
        ("Surname,First name", "Two,Student", 1),
        ("Name,sis_id,Email", "Student One,S4,student4@example.org", 3),
    ],
)
def test_who_is_matched(fill, headings, who, place):
    done = fill(f"{headings},Q1,Q2\n{who},1/3,0\n")
    assert column(done) == ["2" if at == place else "" for at in range(4)]
    assert said(done).partition("no answers matched")[2].partition("Matched")[0].count("\n- ") == 3


@pytest.mark.parametrize(
    ("who", "doubt"),
    [
        ("Student Twin,,", "rows 6 and 7 fit equally"),
        ("Student On,,", "no row has this id, address or name"),
        ("One Student,,", "no row has this id, address or name"),
        ("Student One,S3,", "disagree, and point to rows 4 and 6"),
        ("Nickname,S4,student3@example.org", "disagree, and point to rows 6 and 7"),
        ("Student One,,student9@example.org", "row 4 fits in part, but is `student1@example.org`"),
        ("Student One,S9,", "row 4 fits in part"),
        ("Student Nine,S3,student9@example.org", "row 6 fits in part, but is `student3@example.org`"),
        ("Student One,,,0,0\nStudent One,,", "rows 3 and 4 of the answers fit the same row, 4"),
    ],
)
def test_who_is_listed_and_not_guessed(fill, who, doubt):
    done = fill(f"Name,sis_id,Email,Q1,Q2\nStudent Two,101,login2,1/3,0\n{who},1/3,3/5\n")
    assert column(done) == ["", "2", "", ""]
    assert doubt in said(done).partition("Not matched")[2]


def test_a_match_on_one_clue_is_listed_to_be_checked(fill):
    done = fill("Name,sis_id,Q1,Q2\nStudent Two,,1/3,0\nNickname,S3,1/3,0\nStudent One,007,1/3,0\n")
    assert said(done).partition("so check them:\n")[2].splitlines() == [
        "- Student Two (row 2) is Two, Student (102, row 5)",
        "- Nickname (S3, row 3) is Twin, Student (student3@example.org, row 6)",
    ]


def test_every_unmatched_student_is_listed(fill):
    done = fill(f"{FIRST}1/3,0\n" + "".join(f"Student {n},,0,0\n" for n in range(200)))
    assert said(done).count("no row has") == 200


def test_marks_that_are_there_stay_unless_asked(fill):
    answers = "name,id,Q1,Q2\nStudent One,101,1/3,0\nStudent Two,102,1/3,0\nStudent Twin,103,1/3,0\n"
    export = CANVAS.format("1.00", "EX", "2.00", "3")
    kept, replaced = fill(answers, export), fill(answers, export, overwrite=True)
    assert kept.content == export.encode()
    assert "replaces it):\n- Student One (101, row 2), with 2\n  the gradebook had `1.00`" in said(kept)
    assert column(replaced) == ["2", "EX", "2.00", "3"]
    assert "were replaced:\n- Student One" in said(replaced)
    assert "had `EX`" in said(replaced)


@pytest.mark.parametrize(
    ("attempts", "rule", "final", "provisional"),
    [
        (["1/3,5-Mar"], None, "", "2"),
        (["1/3,0", "no idea,3/5"], None, "", "2"),
        (["1/3,0", "0,no idea"], None, "2", "2"),
        (["1/3,0", "no idea,3/5"], "first", "2", "2"),
        (["-,-"], None, "", ""),
        (["0,0"], None, "0", "0"),
    ],
)
def test_a_score_that_may_change_is_held_back(fill, attempts, rule, final, provisional):
    answers = FIRST + "\nStudent One,student1@example.org,".join(attempts)
    held, forced = fill(answers, rule=rule), fill(answers, rule=rule, provisional=True)
    assert (column(held)[0], column(forced)[0]) == (final, provisional)
    assert ("Student One" in said(held)) == (not final)
    assert ("not final" in said(forced)) == (final != provisional)


def test_another_maximum_is_never_assumed(fill):
    answers = f"{FIRST}1/3,0"
    with pytest.raises(ProbworkError, match=r"out of 3\.5, but column F .* is out of 10"):
        fill(answers, column="Homework 30")
    german = CANVAS.replace("Points Possible", "Mögliche Punkte").replace("read only", "schreibgeschützt")
    with pytest.raises(ProbworkError, match="is out of 10"):
        fill(answers, german.format(*"----"), column="F")
    assert b",A,5.71,,9" in fill(answers, column="F", out_of=10, overwrite=True).content
    unscaled = fill(answers, column="Homework 30 (70)", out_of=Fraction(7, 2), overwrite=True)
    assert b",A,2,,9" in unscaled.content
    assert "The gradebook has it out of 10." in said(unscaled)
    assert "does not give that column's maximum" in said(fill(answers, MOODLE.format("-")))


@pytest.mark.parametrize(
    ("headings", "options", "message"),
    [
        (
            "Homework 3 (resit),Homework 31 (4)",
            {},
            "no columns of marks called `Homework 3`, the key's title",
        ),
        ("Homework 3 (4),Homework 3 (5)", {}, "2 columns of marks"),
        ("Homework 3 (Percentage),Homework 3 (Letter)", {}, "no columns"),
        ("Homework 3,Section", {"column": "Email"}, "no columns of marks called `Email`"),
        ("Homework 3,Section", {"key": "ask 1/3\nask 3/5"}, "no `title:` line"),
    ],
)
def test_a_column_is_never_guessed(fill, headings, options, message):
    with pytest.raises(ProbworkError, match=message):
        fill(f"{FIRST}1/3,0", f"Email,{headings}\nstudent1@example.org,,\n", **options)


@pytest.mark.parametrize(
    ("export", "message"),
    [
        (b"PK\x03\x04", "is a workbook"),
        ("a,b\n1,2\n", "is not a gradebook"),
        ("Student,Homework 3\nStudent Two,\nOne, Student,\n", "Row 3 of `export.csv` has more cells"),
        ("Email,Homework 3\nother@example.org,\n", "No student is matched"),
    ],
)
def test_exports_that_are_refused(fill, export, message):
    with pytest.raises(ProbworkError, match=message):
        fill(f"{FIRST}1/3,0", export)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gradebook export.csv", "Give `-o filled.csv`"),
        ("--gradebook export.csv -o marks.xlsx", "Give `-o filled.csv`"),
        ("--gradebook export.csv -o export.csv", "is one of the inputs"),
        ("--overwrite", "There is no gradebook for `--overwrite`"),
        ("--out-of 0", "not a number of points"),
    ],
)
def test_options_that_are_refused(tmp_path, options, message):
    for name, text in {
        "key.prob": KEY,
        "class.csv": f"{FIRST}1/3,0",
        "export.csv": MOODLE.format("-"),
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    done = command("grade", "key.prob", "class.csv", *options.split(), cwd=tmp_path)
    assert (done.returncode, message in " ".join(done.stderr.split())) == (2, True)
