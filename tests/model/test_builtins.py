"""Each built-in's record is true, and all that is made from the records is up to date."""

import subprocess
import sys
from math import inf

import pytest

import probwork
from probwork.builtins import BUILT_INS, SECTIONS
from probwork.frontends.repl.completion import suggestions
from probwork.frontends.repl.help import help_text
from probwork.frontends.repl.messages import Contents
from probwork.model.resolving.calls import reader_named
from probwork.render.lines import plain
from probwork.syntax.words import NEVER_DEFINED, built_in_named, fold
from tests.functions_page import PAGE, page
from tests.helpers import PROBLEMS, assert_as_marked

each_built_in = pytest.mark.parametrize("built_in", BUILT_INS.values(), ids=BUILT_INS)


@each_built_in
def test_the_example_gives_its_answer(built_in):
    assert f"{built_in.name}(" in built_in.example
    assert_as_marked(f"{built_in.example}  # → {built_in.answer}", PROBLEMS / "data")


@each_built_in
def test_every_name_leads_to_its_record(built_in):
    assert callable(reader_named(built_in.reader))
    assert built_in.name in [found.text for found in suggestions(f"ask {built_in.name}", Contents())]
    for name in (built_in.name, *built_in.aliases):
        assert built_in_named(name) is built_in
        assert built_in.example in plain(help_text(f"{name}()"))


def test_no_name_has_two_records():
    assert len(BUILT_INS) == sum(map(len, SECTIONS.values()))


def test_the_manual_is_up_to_date():
    assert PAGE.read_text("utf-8") == page(), "Run `python -m tests.functions_page`."


@pytest.mark.parametrize(
    ("name", "arity"),
    [
        ("log", (1, 2)),
        ("coin", (0, 1)),
        ("pmf", (1, 4)),
        ("knn", (1, 1)),
        ("max", (1, inf)),
        ("exclusive", (2, inf)),
    ],
)
def test_the_usage_says_how_many_arguments(name, arity):
    assert BUILT_INS[name].arity == arity


def test_a_wrong_call_is_shown_the_usage():
    (answer,) = probwork.solve("log(1, 2, 3)")
    assert "Write it as `log(x)` or `log(x, base)`." in str(answer)


@each_built_in
def test_a_function_of_the_users_wins(built_in):
    for name in (built_in.name, *built_in.aliases):
        if fold(name) not in NEVER_DEFINED:
            assert_as_marked(f"{name}(u, v) = u + 2v\nask {name}(1, 3)  # → 7")


def test_the_prompt_needs_no_sympy():
    modules = "probwork.frontends.repl.prompt, probwork.frontends.repl.completion"
    program = f"import sys, {modules}; print('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize(
    "text",
    [
        "round(2.5)  # → 3",
        "round(-2.5)  # → −3",
        "round(1.005, 2)  # → 1.01",
        "round(1250, -2)  # → 1300",
        "round(pi, 3)  # → 3.142",
        "round(1, 1/2)  # → error",
        "round(1, 10^9)  # → error",
        "E(round(die/2))  # → 2",
        "X ~ Uniform(-1, 2); E(round(X))  # → 1/2",
        "X ~ Uniform(0, 2); P(round(X, 1) = 0.5)  # → 1/20",
        "digits(0)  # → [0]",
        "digits(1.5)  # → error",
        "len(digits(10^5000))  # → 5001",
        "P(sum(digits(pick(100..999))) = 10)  # → 3/50",
    ],
)
def test_round_and_digits(text):
    assert_as_marked(text)
