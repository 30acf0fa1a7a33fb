"""Start-up, long files and the prompt, each through the real command."""

import compileall
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect

import probwork
from benchmarks.harness import PROBWORK, Row, Timing, process, timed

PROMPT = ">>> "


def bayes(number):
    prior, hit, miss = (random.randint(1, 99) for _ in range(3))
    facts = f"P(D) = {prior}%; P(pos | D) = {hit}%; P(pos | not D) = {miss}%"
    return f"problem {number}\n{facts}\nask P(D | pos)\n"


def solving(folder, problems, runs):
    path = folder / f"bayes_{problems}.prob"
    path.write_text("".join(map(bayes, range(1, problems + 1))), encoding="utf-8")
    return process(PROBWORK, "solve", path, runs=runs)


def open_prompt(folder):
    """A prompt in a pseudo-terminal, and how long it took to show."""
    settings = os.environ | {"TERM": "xterm", "XDG_STATE_HOME": str(folder), "PROMPT_TOOLKIT_NO_CPR": "1"}
    start = time.perf_counter()
    prompt = pexpect.spawn(PROBWORK, env=settings, encoding="utf-8", timeout=120)
    prompt.delaybeforesend = None
    prompt.expect_exact(PROMPT.strip())
    return prompt, time.perf_counter() - start


def first_prompt(folder, runs):
    seconds = []
    for _ in range(runs):
        prompt, taken = open_prompt(folder)
        seconds.append(taken)
        prompt.close()
    return Timing(statistics.median(seconds))


def large_model(folder, count):
    """How long the prompt takes to reply, with this many facts stated."""
    facts = (f"P(E{at}) = {random.randint(1, 99)}%\n" for at in range(count))
    (folder / "facts.prob").write_text("".join(facts), encoding="utf-8")
    prompt, _ = open_prompt(folder)
    numbers = iter(range(1, 1000))

    def reply(line, expected):
        prompt.send(line.format(next(numbers)) + "\r")
        prompt.expect_exact(expected)

    reply(f":load {folder / 'facts.prob'}", f"[{count}]")
    prompt.expect_exact(PROMPT.strip())
    for job, line, expected in (
        ("a new fact", "P(F{}) = 1/3", "new event"),
        ("restating the first fact", "P(E0) = 1/10{}", "replaces"),
        ("a question", "ask P(not E{})", "= 0."),
    ):
        timing = timed(lambda line=line, expected=expected: reply(line, expected), runs=5)
        yield Row(f"{job}, among {count} facts", "REPL", timing, within=0.25)
    prompt.close()


def measure():
    compileall.compile_dir(Path(probwork.__file__).parent, quiet=1)  # As an install does.
    sympy = process(sys.executable, "-c", "import sympy", runs=9)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield Row("one Bayes problem", "command", solving(folder, 1, 9), "import sympy", sympy, 1 / 0.6)
        yield Row("showing the prompt", "REPL", first_prompt(folder, 9), "import sympy", sympy, 2)
        thousand = solving(folder, 1000, 1)
        yield Row("1,000 Bayes problems", "command", thousand)
        yield Row(
            "10,000 Bayes problems", "command", solving(folder, 10_000, 1), within=12 * thousand.seconds
        )
        yield from large_model(folder, 500)
