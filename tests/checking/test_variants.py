"""Marks, margins, each student's variant and several attempts."""

import csv
import io
import json
from fractions import Fraction

import pytest

from probwork.base.errors import ProbworkError
from tests.checking.marking import book, mark, warnings
from tests.helpers import command

# Variant n has 10n, and so the answers n/10 and n²/100.
KEY = """title: Rain
problem 1
vary p in [10%, 20%, 30%, 40%]
> It rains on {p} of days, each day by itself.
P(A) = p; P(B) = p; independent(A, B)
part a
> Find the chance of rain today.
ask P(A) [2 marks]
part b
> Find $P(A \\cap B)$, the chance of rain on two days.
ask P(A and B) [1.5 marks]
problem 2
> A coin is tossed. What is the chance of heads?
ask P(coin = heads)
"""
TODAY, TWO_DAYS = "Find the chance of rain today.", r"Find \(P(A \cap B)\), the chance of rain on two days."
COIN = "A coin is tossed. What is the chance of heads?"


def rain(percent):
    return f"It rains on {percent}% of days, each day by itself."


def text(*rows):
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def scores(found):
    return [(student.name, student.variant, student.score) for student in found.students]


def verdicts(student):
    return [result.mark.verdict for result in student.counted.results]


@pytest.mark.parametrize("heading", ["Variant", "VERSION", "Variant no.", "Which version do you have?"])
def test_a_column_gives_each_variant(heading):
    found = book(KEY, f"Name,{heading},1a,1b,2\nAl,2,0.2,0.04,0.5\nBo,v3,0.2,0.09,\nCy,6.0,0.2,0.5,1/2")
    assert scores(found) == [("Al", 2, Fraction(9, 2)), ("Bo", 3, Fraction(3, 2)), ("Cy", 6, 3)]
    assert (found.title, found.students[0].out_of) == ("Rain", Fraction(9, 2))
    assert found.notes == [
        "Rows whose variant is past the key's 4 different ones, so that it repeats one: 4."
    ]


@pytest.mark.parametrize("cell", ["", "B", "0", "-1", "2.5", "1 or 2"])
def test_an_odd_variant_is_never_guessed(cell):
    found = book(KEY, f"Name,Variant,1a,1b,2\nAl,1,0.1,0.01,0.5\nBo,{cell},0.1,,0.5")
    assert scores(found)[1] == ("Bo", None, 1)
    assert verdicts(found.students[1]) == ["review", "blank", "correct"]
    assert "not final: `Bo` (row 3)." in found.notes[-1]


def test_a_key_that_varies_needs_a_column_or_the_option():
    sheet = "Name,1a,1b,2\nAl,0.3,0.09,0.5"
    with pytest.raises(ProbworkError, match=r"who had which.*`--variant N`"):
        book(KEY, sheet)
    assert scores(book(KEY, sheet, variant=3)) == [("Al", 3, Fraction(9, 2))]
    found = book(KEY, "Name,Variant,1a,1b,2\nAl,2,0.2,,\nBo,,0.3,,", variant=3)
    assert scores(found) == [("Al", 2, 2), ("Bo", 3, 2)]
    assert "because `--variant` says so: 3." in found.notes[0]


def test_the_order_of_columns_is_tested_in_each_students_variant():
    rows = "\nAl,2,0.2,0.04,0.5\nBo,3,0.3,0.09,0.5"
    assert [student.score for student in book(KEY, f"Name,Variant,Wet?,Twice?,Coin?{rows}").students] == [
        4.5,
        4.5,
    ]
    with pytest.raises(ProbworkError, match="fit question 1b better than 1a"):
        book(KEY, "Name,Variant,Twice?,Wet?,Coin?\nAl,2,0.04,0.2,0.5\nBo,3,0.09,0.3,0.5")


def test_headings_match_the_keys_text_in_any_order():
    found = book(KEY, text(["Name", COIN, f"{rain(20)} {TODAY}", TWO_DAYS], ["Al", "0.5", "0.2", "0.04"]))
    assert scores(found) == [("Al", 2, Fraction(9, 2))]
    assert [found.source(id)[:8] for id in ("1a", "1b", "2")] == ["column C", "column D", "column B"]
    assert found.source("2").endswith("by its text")


def test_a_text_that_belies_the_stated_variant():
    found = book(
        KEY, text(["Name", f"{rain(20)} {TODAY}", TWO_DAYS, COIN], ["Al", "0.3", "0.09", ""]), variant=3
    )
    assert "question 1a has the text of variant 2" in found.students[0].counted.fault


MOODLE = {
    "English": ["Surname", "First name", "Email", "Grade/4.50", "Question #", "Response #", "Right answer #", "part"],
    "Greek": ["Επώνυμο", "Όνομα", "Διεύθυνση", "Βαθμός/4,50", "Ερώτηση #", "Απόκριση #", "Σωστή απάντηση #", "μέρος"],
    "Hungarian": ["Vezetéknév", "Utónév", "Cím", "Pont/4,50", "#. kérdés", "#. válasz", "#. helyes válasz", "rész"],
    "Japanese": ["姓", "名", "メールアドレス", "評点/4.50", "問題 #", "解答 #", "正解 #", "パート"],
}  # fmt: skip


@pytest.mark.parametrize("kept", [(0, 1, 2), (0, 1), (1, 2)])
@pytest.mark.parametrize("language", MOODLE)
def test_moodle_drew_the_variants(language, kept):
    *start, question, response, right, part = MOODLE[language]

    def row(name, percent, a, b):
        gaps = f"{part} 1: {{}}; {part} 2: {{}}".format
        first = (f"{rain(percent)}\n(a) {TODAY} _____\n(b) {TWO_DAYS} _____", gaps(a, b))
        cells = ((*first, gaps(percent / 100, percent**2 / 10_000)), (COIN, "0.5", "0.5"))
        return ["Lee", name, f"{name}@example.org", "1", *(each[at] for each in cells for at in kept)]

    headings = [(question, response, right)[at].replace("#", n) for n in "12" for at in kept]
    rows = (row("Al", 40, 0.4, 0.16), row("Bo", 10, 0.4, 0.01), row("Cy", 70, 0.7, 0.49))
    found = book(KEY, text([*start, *headings], *rows))
    assert scores(found) == [
        ("Al Lee", 4, Fraction(9, 2)),
        ("Bo Lee", 1, Fraction(5, 2)),
        ("Cy Lee", None, 1),
    ]
    assert found.students[0].identity == ("Al@example.org",)


def test_a_long_export_whose_cells_hold_line_breaks_and_semicolons():
    row = ["Al", f"{rain(20)}\n{TODAY}\n{TWO_DAYS}", "part 1: 0.2; part 2: 0.04", COIN, "0.5"]
    found = book(KEY, text(["Name", "Question 1", "Response 1", "Question 2", "Response 2"], *[row] * 150))
    assert {student.score for student in found.students} == {4.5}


def test_moodle_in_another_order_than_the_key():
    headings = ["Name", "Question 1", "Response 1", "Question 2", "Response 2"]
    al = ["Al", COIN, "0.5", f"{rain(20)} {TODAY} {TWO_DAYS}", "part 1: 0.2; part 2: 0.04"]
    found = book(KEY, text(headings, al))
    assert scores(found) == [("Al", 2, 4.5)]
    assert found.source("1b") == "part 2 of column E (`Response 2`), by its text"
    assert scores(book(KEY, text(headings[::-1], al[::-1], ["```"]))) == [("Al", 2, 4.5)]
    with pytest.raises(ProbworkError, match="different questions in different rows"):
        book(KEY, text(headings, al, ["Bo", *al[3:], *al[1:3]]))


def test_canvas_has_a_column_for_each_variant_of_each_part():
    asked = [f"{rain(percent)}{part}" for part in (TODAY, TWO_DAYS) for percent in (10, 30)]
    headings = [cell for n, each in enumerate([*asked, COIN]) for cell in (f"700{n}: {each}", "1.0")]
    rows = [
        [name, number, *(cell for each in answers for cell in (each, "1.0" if each else "")), 3]
        for name, number, *answers in (
            ("Al", 7, "", "0.3", "0.01", "", "0.5"),
            ("Bo", 8, "0.3", "", "", "", ""),
        )
    ]
    found = book(KEY, text(["name", "id", *headings, "n correct"], *rows))
    assert scores(found) == [("Al", None, Fraction(9, 2)), ("Bo", 1, 0)]
    assert [result.question.variant for result in found.students[0].counted.results] == [3, 1, 1]
    assert verdicts(found.students[1]) == ["wrong", "blank", "blank"]


def test_a_right_answer_that_two_variants_round_to_settles_nothing():
    key = "vary p in [0.331, 0.332, 0.5]\nask p"
    found = book(key, "Name,Response 1,Right answer 1\nAl,0.331,0.33\nBo,1/2,0.5")
    assert scores(found) == [("Al", None, 0), ("Bo", 3, 1)]
    found = book("vary p in [0.33, 1/3]\nask p", "Name,Response 1,Right answer 1\nAl,0,0.33\nBo,0,0.3333333")
    assert scores(found) == [("Al", 1, 0), ("Bo", 2, 0)]


ATTEMPTS = "Name,Email,Attempt,1,2\nAl,a@example.org,3,1/3,\nBo,b@example.org,1,,\n"
ATTEMPTS += "AL,a@example.org,1,,\nAl,a@example.org,2,1/3,1/2"


@pytest.mark.parametrize(("rule", "row"), [(None, 5), ("best", 5), ("last", 2), ("first", 4)])
def test_one_attempt_counts(rule, row):
    found = book("ask 1/3\nask 1/2", ATTEMPTS, rule=rule)
    al, _ = found.students
    assert ([attempt.row for attempt in al.attempts], al.counted.row) == ([4, 5, 2], row)
    assert f"the {rule or 'best'} counts" in found.notes[-1]
    assert found.tallies()[0].verdicts.total() == 2


def test_namesakes_are_not_taken_for_one_student():
    assert len(book("ask 1/3", "Name,ID,1\nAl,7,1/3\nAl,8,1/4").students) == 2
    found = book("ask 1/3", sheet := "Name,1\nAl,1/3\nAl,1/4")
    assert (len(found.students), "`--attempt best`" in found.notes[0]) == (2, True)
    assert scores(book("ask 1/3", sheet, rule="last")) == [("Al", 1, 0)]


def test_microsoft_forms_numbers_responses_and_not_students():
    rows = "".join(f"\n{n},9/14/26 10:0{n}:00,a@example.org,Al,1/{n}" for n in (3, 4))
    assert scores(book("ask 1/3", f"ID,Start time,Email,Name,1{rows}")) == [("Al", 1, 1)]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("0.25", "correct"),
        ("0.3", "close"),
        ("20%", "close"),
        ("x = 0.27", "close"),
        ("0.3001", "wrong"),
        ("2/7", "wrong"),
    ],
)
def test_within(typed, verdict):
    assert mark("ask 1/4 [within 0.05]", typed).verdict == verdict


def test_within_gives_way_to_exact_and_warns_of_what_it_lets_through():
    key = "P(A) = 0.49; ask P(A) [within 0.02]"
    assert mark(key, "0.51").feedback == ("It is within 0.02 of the answer.",)
    assert mark(key, "0.51", exact=True).verdict == "wrong"
    assert "(complement)" in warnings(key)[0]


def test_check_takes_the_variant_from_the_option_or_the_file(tmp_path):
    (tmp_path / "key.prob").write_text(KEY)
    (tmp_path / "one.txt").write_text("1a: 0.3\n1b: 0.5")
    report = json.loads(
        command("check", "key.prob", "one.txt", "--variant", "3", "--json", cwd=tmp_path).stdout
    )
    assert [(each["marks"], each["out_of"]) for each in report["results"]] == [(2, 2), (0, 1.5), (0, 1)]
    assert (report["variant"], report["score"], report["out_of"]) == (3, 2, 4.5)
    (tmp_path / "one.txt").write_text("Variant 2\n1b: 4%")
    said = command("check", "key.prob", "one.txt", cwd=tmp_path).stdout
    assert "1b: correct, 1.5 of 1.5" in said
    assert said.endswith("Score: 1.5 of 4.5\n")
