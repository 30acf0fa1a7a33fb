"""Counts of picks that a condition ties together, against a listing of every outcome."""

import random
from itertools import product

import pytest

from tests.helpers import last

TESTS = ["a != b", "b != c", "a != c", "a < b", "a + b = c", "a + b + c = 7", "a + b + c > 3", "c % 2 = 1"]


@pytest.mark.parametrize("seed", range(40))
def test_a_count_is_that_of_the_listed_outcomes(seed):
    choose = random.Random(seed)
    ranges = [range(choose.randint(0, 2), choose.randint(5, 9)) for _ in "abc"]
    event = " and ".join(choose.sample(TESTS, choose.randint(1, 3)))
    in_python = compile(event.replace(" = ", " == "), "event", "eval")
    expected = sum(eval(in_python, dict(zip("abc", each, strict=True))) for each in product(*ranges))
    picks = "; ".join(f"{name} ~ pick({r[0]}..{r[-1]})" for name, r in zip("abc", ranges, strict=True))
    assert last(f"{picks}; ask n({event.replace('%', 'mod')})").value == expected
