"""probwork inside another program: its threads, and its printing of vast numbers."""

import math
import subprocess
import sys

import pytest

from tests.helpers import last

# In a process of its own, where the first imports race too, and where a crash costs one test.
THREADED = """
import gc, sys
from concurrent.futures import ThreadPoolExecutor
import flint, probwork

def shown(n):
    text = (
        f"independent(A, B); P(A or B) = 0.{n + 60}; P(A and B) = 0.1; ask P(A)",
        f"independent(A, B); P(A or B) = 0.{n + 60}; ask P(A)",
        f"Z ~ Normal(mean = 0, sd = 1); ask P(Z > 1.{n})",
    )[n % 3]
    (answer,) = probwork.solve(text)
    gc.collect(1)
    return answer.status, str(answer), answer.decimal

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(4) as pool:
    together = list(pool.map(shown, range(12)))
assert together == list(map(shown, range(12)))
assert {status for status, _, _ in together} == {"several", "range", "exact"}
assert flint.ctx.prec == 53
"""


def test_threads_get_the_answers_that_one_thread_gets():
    done = subprocess.run([sys.executable, "-c", THREADED], capture_output=True, text=True, timeout=240)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("question", "text", "decimal"),
    [
        ("10^5000", "1" + "0" * 5000, math.inf),
        ("-1/10^5000", "-1/1" + "0" * 5000, 0),
        ("sqrt(2) * 10^5000", "1" + "0" * 5000 + "*sqrt(2)", math.inf),
        ("k / 10^5000", "k/1" + "0" * 5000, None),
        ("P(Z > 10^6)", "erfc(500000*sqrt(2))/2", 0),
        ("P(Z > 10^9)", "erfc(500000000*sqrt(2))/2", 0),
        ("-exp(10^15)^10000", f"-exp({10**19})", -math.inf),
    ],
    ids=range(7),
)
def test_a_vast_or_tiny_answer_prints(question, text, decimal):
    limit = sys.get_int_max_str_digits()
    answer = last(f"Z ~ Normal(mean = 0, sd = 1); ask {question}")
    assert (str(answer.value), repr(answer.value), answer.decimal) == (text, text, decimal)
    assert all(question in shown for shown in (str(answer), repr(answer)))
    assert "Fraction" not in repr(answer.steps)
    assert sys.get_int_max_str_digits() == limit
