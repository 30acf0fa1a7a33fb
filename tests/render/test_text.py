"""What reaches the terminal, and JSON."""

import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from rich.cells import cell_len

from probwork.answers import Answer, Chain, Equation, Grid, Note, Status, Step, Steps, maths
from probwork.answers.maths import Approximate, Num, Text, chance_of, known
from probwork.render.json import answer_json, error_json
from probwork.render.lines import error_text, plain
from probwork.render.text import headline, line_text
from tests.helpers import last

THIRD = Fraction(1, 3)


def text_of(line):
    return plain(line_text(line))


def test_an_equation_shows_formula_then_numbers_then_result():
    paths = (
        maths.times(known(chance_of(cause), prior), known(chance_of("no change", cause), Fraction(1, 5)))
        for cause, prior in (("A", THIRD), ("B", 2 * THIRD))
    )
    assert text_of(Equation(chance_of("no change"), maths.plus(*paths))).split("\n") == [
        "P(no change) = P(A) P(no change | A) + P(B) P(no change | B)",
        "             = 1/3 × 1/5 + 2/3 × 1/5",
        "             = 1/5",
    ]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (Chain((Text("x"), Num(THIRD), Approximate(THIRD))), "x = 1/3 ≈ 0.3333"),
        (Chain((Text("x"), Num(Fraction(1, 4)), Approximate(Fraction(1, 4)))), "x = 1/4 = 0.25"),
        (Chain((Text("x"), maths.times(Approximate(THIRD), 3), Num(1))), "x ≈ 0.3333 × 3 ≈ 1"),
        (Chain((Text("x"), Num(2), Num(2), Approximate(2)), remark="stated"), "x = 2   (stated)"),
        (Grid((), ((Approximate(THIRD), Approximate(Fraction(1, 2))),)), "≈ 0.3333  0.5"),
    ],
)
def test_only_a_rounded_decimal_is_marked(line, text):
    assert text_of(line) == text


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (Answer(Status.EXACT, question="P(A)", value=Fraction(7, 10)), "P(A) = 7/10 = 0.7"),
        (Answer(Status.EXACT, question="1/3", value=THIRD), "1/3 ≈ 0.3333"),
        (Answer(Status.EXACT, question="0.5", value=Fraction(1, 2)), "0.5 = 1/2"),
        (Answer(Status.EXACT, question="1 < 2", value=True), "1 < 2: true"),
        (Answer(Status.SEVERAL, question="p", values=(-1, THIRD)), "p = −1  or  1/3 ≈ 0.3333"),
        (
            Answer(Status.RANGE, question="x", low=0, high=1, low_open=True),
            "The facts leave it open: 0 < x ≤ 1",
        ),
        (Answer(Status.RANGE, question="x", low=2, high=sympy.oo), "The facts leave it open: x ≥ 2"),
    ],
)
def test_headline(answer, text):
    assert headline(answer) == text


def test_everything_fits_in_80_columns_and_nothing_is_lost():
    name = chance_of("長い名前 " * 12, "another long name " * 4)
    lines = (
        Equation(name, maths.plus(*(maths.over(n, 1000 + n) for n in range(1, 60))), "a remark " * 12),
        Equation(Text("x"), maths.over(maths.times(*range(2, 50)), 7**45)),
        Note("word " * 40 + "x" * 200),
        Grid(tuple(f"column {n}" for n in range(20)), (tuple(map(Num, range(10**6, 10**6 + 20))),)),
        Grid(("a", "b"), (("long words " * 20, "雨" * 60),)),
    )
    text = str(
        Answer(Status.EXACT, question="q " * 60, value=3**80, steps=(Step("r", "title " * 30, lines),))
    )
    assert max(map(cell_len, text.split("\n"))) <= 78
    assert all(f"+ {n}/{1000 + n}" in text for n in range(2, 60))
    assert all(str(n) in text for n in range(10**6, 10**6 + 20))
    assert text.count("雨") == 60


def test_a_wide_table_wraps_its_header_before_it_is_cut():
    rows = text_of(Grid(("petal length",) * 8, (("4.9",) * 8,))).split("\n")
    assert [row.split()[0] for row in rows] == ["petal", "length", "──────", "4.9"]


def test_wide_characters_keep_columns_aligned():
    rows = text_of(Grid(("天気", "n"), (("雨", "1"), ("e\u0301te\u0301", "2"), ("sunny", "3")))).split("\n")
    assert {cell_len(row) for row in rows} == {8}


def test_the_caret_is_under_the_fault():
    _, line, carets, *_ = plain(error_text(last("ask P(雨天) + $").error)).split("\n")
    assert cell_len(line[: line.index("$")]) == carets.index("^")
    _, line, carets, *_ = plain(error_text(last("ask " + "1 + " * 60 + "$ + 1" * 30).error)).split("\n")
    assert line[carets.index("^")] == "$"
    assert len(line) <= 80


def test_an_error_at_the_prompt_has_no_place():
    error = last("ask (1").error
    assert plain(error_text(error)).startswith("line 1, column 5: This")
    assert plain(error_text(error, is_placed=False)).startswith("error: This")
    assert error_json(error).keys() == {"line", "column", "message"}


def test_control_characters_do_not_reach_the_terminal():
    bad = "a\x1b[2J\x07\x9b\u202eb"
    lines = (Note(bad), Grid((bad,), ((Text(bad),),)), Chain((chance_of(bad), Num(1)), remark=bad))
    answer = Answer(
        Status.TABLE, question=bad, entries={bad: bad}, notes=(bad,), steps=(Step("r", bad, lines),)
    )
    printed = str(answer) + repr(answer) + plain(error_text(last(f'ask "{bad}" + (').error))
    assert printed.replace("\n", "").isprintable()


def test_a_long_fraction_is_short_on_screen_and_whole_in_json():
    answer = last("ask 3^200 / 2^400")
    assert str(answer) == "3^200 / 2^400 ≈ 1.029e-25"
    assert "(96 digits)" in str(last("ask 3^200"))
    assert sympy.Rational(answer_json(answer)["value"]) == sympy.Rational(3**200, 2**400)


def test_steps_print_and_typeset_themselves():
    steps = Steps((Step("sum", "Add", (Equation(Text("x"), maths.plus(THIRD, THIRD)),)),))
    assert str(steps) == "Add\n  x = 1/3 + 1/3 = 2/3"
    assert steps._repr_html_().count("<mfrac>") == 3
    assert "<mfrac>" in last("ask 2/6")._repr_html_()


def test_the_prompt_can_print_without_sympy():
    code = "import sys, probwork.render.ascii, probwork.render.lines; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_row_starts_with_an_equals_sign_only_for_a_new_side():
    name = chance_of("old is yellow", "[old, new] = [yellow, green] or [old, new] = [green, yellow] or a = b")
    series = maths.Series("Σ", "j", Num(0), Num(416), maths.times(*[maths.choose(1000, 500)] * 9))
    for width in range(20):
        rows = text_of(Chain((name, maths.times(10**width, series)))).split("\n")
        assert sum(row.lstrip().startswith("=") for row in rows) == 1


def test_a_long_headline_breaks_between_its_clauses():
    causes = "P(train) = 1/2; P(bus) = 1/4; P(motor scooter) = 1/4"
    late = "P(late | train) = 1/4; P(late | bus) = 1/3; P(late | motor scooter) = 1/6"
    assert "= 1/2 = 0.5,\n  if exactly one of" in str(last(f"{causes}; {late}; ask P(train | late)"))
    event = "P(the first item passes and the second item passes)"
    assert f"open:\n  0 ≤ {event} ≤ 1" in str(last(f"{event} <= 1; ask {event}"))


@pytest.mark.parametrize(
    ("number", "is_percentage", "text"),
    [
        (Fraction(-1, 8), False, "−0.125"),
        (Fraction(1, 2), True, "50%"),
        (Fraction(1, 1000), True, "0.1%"),
        (Fraction(1, 16), False, "1/16"),
        (THIRD, True, "1/3"),
        (100, True, "100"),
    ],
)
def test_a_number_is_a_decimal_only_if_that_is_short_and_exact(number, is_percentage, text):
    assert plain(line_text(Chain((maths.as_decimal(number, 3, is_percentage),)))) == text
