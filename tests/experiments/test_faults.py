"""Each fault in an experiment is named, with its line and its mend."""

from dataclasses import replace

import pytest

from probwork.base import limits
from tests.helpers import last

STUCK = "m = 1\nrepeat\n m = if m = 0 then 0 else m + pick({1, -1})\nuntil m = 3\n"
SIX = "repeat\n roll ~ die\nuntil roll = 6\n"


@pytest.mark.parametrize(
    ("text", "line", "fault", "mend"),
    [
        ("x ~ pick({red, blue}); ask P(x = green)", 1, "can never be green", "Its values are blue and red"),
        ("x ~ pick({A, B})\nask P(x in {X, Y})", 2, "can never be X", "Its values are A and B"),
        (
            "red ~ die\nx ~ pick({red, blue})\nask P(x = blue)",
            2,
            "both as a label and as a variable",
            "Rename",
        ),
        ("ask P(any(shuffle(1..3) = [1, 2, 3]))", 1, "is one event", "place by place"),
        ("x ~ die; ask E(sum(trials(3, x)))", 1, "is one result", "copies(3, x)"),
        ("ask P(die = 6 | die is even)", 1, "would be a new trial", "Name the result first"),
        ("x ~ draw(4, {red: 2, blue: 1})\nask 1", 1, "4 cannot be drawn", "replace = true"),
        ("n ~ pick(1..3)\nx ~ draw(2, {red: n - 1, blue: 1})\nask E(n)", 2, "{blue} holds only 1", "guard"),
        ("x ~ draw(2, {win: 0.5, lose: 1.5})\nask 1", 1, "needs whole numbers", "Give whole counts"),
        ("x ~ pick({1})\ny ~ pick({1} - x)\nask E(x)", 2, "This bag is empty", "Guard"),
        ("x ~ dice(10^10)\nask 1", 1, "more than 1,000,000 items", "smaller"),
        (SIX.replace("6", "7") + "ask 1", 1, "can never end", "Change its condition"),
        (STUCK + "ask E(m)", 2, "for ever with chance 2/3", "rounds < inf"),
        (
            "m = 1\nwhile m > 0\n m = m + pick({1, -1})\nend\nask E(m)",
            2,
            "endlessly many states",
            "P(rounds < inf)",
        ),
        (
            "x ~ die\nwhile x < 3\n y ~ die\n x = x + 1\nend\nask E(y)",
            2,
            "if the loop never runs",
            "Give `y` a value",
        ),
        ("x = 1\nrepeat 2\n x = sum(copies(2, x + die))\nend\nask E(x)", 3, "of the block", "trials(3, die)"),
        ("f(y) = sum(copies(2, y)); ask E(f(die))", 1, "function's unnamed trial", "trials(3, die)"),
        ("x ~ dice(2); ask E(sum(sum(copies(2, y)) for y in x))", 1, "item of a random list", "trials"),
        (SIX + "ask E(sqrt(rounds))", 1, "endlessly many values", "P(rounds <= 10)"),
        (SIX + "ask P(rounds > 100000)", 1, "until roll = 6` needs more than", "smaller numbers"),
        ("rolls ~ dice(n)\nask P(sum(rolls) = 9)", 1, "No formula in n", "for n in 1..10"),
        ("cards ~ shuffle(deck)\nask dist(cards)", 1, "`shuffle(deck)` needs more than", "Ask about less"),
        ("ask P(sum(dice(100000)) = 350000)", 1, "`dice(100000)` needs more than", "smaller numbers"),
    ],
)
def test_a_fault_has_its_mend(text, line, fault, mend, monkeypatch):
    monkeypatch.setattr(limits, "STATES", replace(limits.STATES, most=300))
    error = last(text).error
    assert fault in str(error)
    assert mend in error.mend
    assert error.span.line == line


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("x ~ pick({win: -1, lose: 3})", "cannot be negative"),
        ("x ~ die; y = 1/(x - 3)", "divides by zero"),
        ("x ~ die; y ~ chance(x/5)", "between 0 and 1"),
        ("n ~ die; x ~ dice(n); y = x[2]", "no item 2"),
        ("x ~ die; y ~ coins(x - 2)", "whole number"),
        ("x ~ dice(3); y = max(z for z in x if z > 1)", "empty list"),
        ("x ~ die\nif x > 4\n y ~ draw(x, 1..5)\nelse\n y ~ dice(2)\nend", "6 cannot be drawn"),
    ],
)
def test_a_fault_spoils_questions_that_do_not_need_it(text, fault):
    assert fault in last(f"{text}\nask P(coin = H)").error.message
