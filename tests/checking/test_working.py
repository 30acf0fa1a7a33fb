"""The `check` statement, and a student's chain of working."""

import pytest

from tests.checking.marking import mark
from tests.helpers import last

EITHER = "P(A) = 0.4; P(B) = 0.3; P(A and B) = 0.1\n"
SCREENING = "P(D) = 0.01; P(pos | D) = 0.9; P(pos | not D) = 0.05\n"


@pytest.mark.parametrize(
    ("text", "verdict", "slips"),
    [
        ("check 1/2 * 2/3 = 2/6 = 1/3", "correct", ()),
        ("check 1/2 * 2/3 = 3/5 = 1/3", "correct", (2,)),
        ("check 1/2 * 2/3 = 3/5 = 0.6", "wrong", (2, 3)),
        ("check 1/3 * 1/7 = 0.33 * 0.14 = = 0.048", "rounded", ()),
        ("check 1/3 * 1/7 = 0.330 * 0.140 = 0.048", "rounded", (2,)),
        ("check 2/3 ≈ 0.66", "close", (2,)),
        ("check 1/4 = 25", "review", (2,)),
        ("check 1/4 = 1/0", "unreadable", (2,)),
        ("check 1/4 = 2/8 =", "blank", ()),
        ("check (1 - p)^2 = 1 - 2p + p^2 = 1 - p^2", "wrong", (3,)),
        (EITHER + "check P(A or B) = P(A) + P(B) - P(A and B) = 60%", "correct", ()),
        (EITHER + "check P(A or B) = 0.4 + 0.3 = 0.7", "wrong", (2, 3)),
        (EITHER + "check independent(A, B) = no", "correct", ()),
        ("x ~ pick({red: 2, blue: 1}); check mode(x) = Red", "correct", ()),
        ("x ~ pick({red: 2, blue: 1}); check mode(x) = blue", "wrong", (2,)),
        ("m ~ draw(2, deck); check P(m[2] is heart | m[1] is heart) = 0.25", "wrong", (2,)),
        ("X ~ Normal(0, sd = 1); check P(X < 1) = 1 - 0.1587 = 0.841", "rounded", ()),
    ],
)
def test_verdicts_and_slips(text, verdict, slips):
    answer = last(text)
    assert (answer.status, answer.verdict, answer.slips) == ("checked", verdict, slips)


def test_a_known_mistake_is_never_close():
    key = "m ~ draw(2, {red: 300, green: 300})\ncheck P(m[2] = red | m[1] = red) = "
    assert (last(key + "0.500").verdict, last(key + "0.498").verdict) == ("wrong", "close")


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("check 3/4 = 0.3 / 0.3 + 0.1", "0.3 / (0.3 + 0.1)"),
        ("check 1/36 = 1 / 6 * 6", "1 / (6 * 6)"),
        ("check 25/36 = 1 - 1/6^2", "(1 - 1/6)^2"),
        ("check 91/216 = 1 - 5/6^3", "1 - (5/6)^3"),
        ("check 3/7 = 1 + 2 / 3 + 4", "(1 + 2) / (3 + 4)"),
        ("check 5/11 = 0.0476 / 0.0476 + 0.057", "0.0476 / (0.0476 + 0.057)"),
        ("check 0.3 / 0.3 + 0.1 = 0.75", "0.3 / (0.3 + 0.1)"),
    ],
)
def test_brackets_that_would_mend_a_term(text, mended):
    answer = last(text)
    assert answer.mistakes == ("missing_brackets",)
    assert f"`{mended}`" in answer.message


def test_each_term_has_a_row_in_the_steps():
    (step,) = last("check 1/2 * 2/3 = 3/5 = 0.6 = 0.33").steps
    assert [row[-1] for row in step.lines[0].rows] == [
        "sets the standard",
        "a slip",
        "follows from the slip before it",
        "rounded",
    ]


def test_a_first_term_with_no_one_value_is_not_checked():
    answer = last("P(A) = 0.4; check P(A and B) = 0.2")
    assert answer.status == "range"
    assert "no one value to check against" in answer.notes[-1]


def test_an_assumption_behind_a_check_is_told():
    answer = last("P(A) = 1/4; P(B) = 3/4; P(X | A) = 1/2; P(X | B) = 1/6; check P(A | X) = 1/2")
    assert answer.verdict == "review"
    assert "partition(A, B)" in answer.notes[0]


def test_only_the_first_slip_is_blamed():
    found = mark(EITHER + "ask P(A or B)", "P(A) + P(B) - P(A, B) = 0.4 + 0.3 - 0.1 = 0.5 = 1/2 = 50%")
    assert found.slips == (3, 4, 5)
    assert found.feedback == ("The first slip is at `0.5`.", "`1/2` follows correctly from that.")


def test_a_second_slip_is_told_too():
    assert mark("ask 0.6", "0.4 * 0.3 = 0.12 = 0.13").feedback[-1] == "Another slip is at `0.13`."


def test_rounding_too_early_is_told_from_a_slip():
    (said,) = mark(SCREENING + "ask P(D | pos)", "0.009 / 0.059 = 0.1525").feedback
    assert said == "The numbers in `0.009 / 0.059` were rounded too early. Carry more figures."


def test_a_mistake_in_the_set_up_is_named_after_coarse_rounding():
    assert mark(SCREENING + "ask P(D | pos)", "0.9 / 0.95 = 0.95 = 1.0 - 0.05").mistakes == (
        "base_rate_ignored",
    )
