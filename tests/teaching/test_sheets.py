"""Sheets hold the text and the marks alone, and solutions add the working."""

import html
import re

import pytest

from probwork.base.errors import ProbworkError
from probwork.render import SUFFIXES
from tests.helpers import command
from tests.render.test_exports import MARKUP, needs, run
from tests.teaching.publishing import SCREENING, publish


def sheet(text, suffix=".md", **options):
    return publish(text, suffix, **options).content.decode()


def test_a_sheet_has_the_text_the_labels_and_the_marks():
    assert sheet(SCREENING, variants=[2]).split("\n\n") == [
        "# Homework 3",
        "Variant 2. Total: 6 marks.",
        "## Problem 1: Screening",
        "A disease affects 2% of people. A test finds 0.95 of the cases, and flags 10% of the rest.",
        r"**(a)** Find the chance of a positive test. \[2 marks\]",
        r"**(b)** Hence find $`P(D\mid T)`$. \[3 marks, to within 0.002\]",
        "## Problem 2: A die",
        "A die is rolled. Find the chance of more than 4, given that it is over 1. \\[1 mark\\]\n",
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_the_solutions_hold_the_model_the_pictures_and_the_answers(suffix):
    students, solutions = (sheet(SCREENING, suffix, solutions=wanted) for wanted in (False, True))
    for secret in ("flagged", "0.107", "0.07477", "Bayes", "Probability tree"):
        assert secret in solutions
        assert secret not in students
    assert "private" not in students + solutions
    other_model = SCREENING.replace("not ill) = 10%", "not ill) = 3%").replace("x > 4", "x > 5")
    assert sheet(other_model, suffix) == students


def test_a_later_part_of_the_solutions_quotes_an_earlier_one():
    solutions = sheet(SCREENING, solutions=True)
    assert solutions.count("Total probability") == 1
    assert "question 1a" in solutions


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".xml", ".zip"])
def test_shares_join_into_the_same_file(suffix):
    assert publish(SCREENING, suffix, range(1, 9), shares=3) == publish(SCREENING, suffix, range(1, 9))


def test_variants_that_repeat_are_reported():
    assert publish(SCREENING, ".md", range(1, 7)).warnings == []
    assert "Variant 7 repeats variant 1" in publish(SCREENING, ".md", range(1, 8)).warnings[0]


def test_labels_follow_the_ids_that_students_answer_by():
    text = """problem
> Roll a die.
>
> Find its mean and variance.
x ~ die
ask E(x)
ask Var(x)
problem
part a: Evens
> Roll again.
x ~ die
ask P(x is even)
> And odds?
ask P(x is odd)
"""
    published = publish(text, ".md")
    assert published.content.decode().replace(r" \[1 mark\]", "").strip().split("\n\n")[2:] == [
        "## Problem 1",
        "Roll a die.",
        "Find its mean and variance.",
        "**(1)** Find E(x).",
        "**(2)** Find Var(x).",
        "## Problem 2",
        "**(a.1)** Evens. Roll again.",
        "**(a.2)** And odds?",
    ]
    assert "Question 1.2 has no text of its own" in published.warnings[0]


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("x ~ die\nask P(x = 6)", 2, "Question 1 has no text."),
        ("> Toss five coins.\npart a\nask C(5, 2) / 2^5", 3, "Question a has no text."),
        ("vary n in 3..5\n> Let $X \\sim B({n}, 1/2)$.\nask n/2", 1, "`n` varies, but the text never gives"),
        ("> Read $\\input{key.prob}$.\nask 1", 1, r"`\input` is not one of the commands"),
        ("vary n in [2, 0]\n> Invert {n}.\nask 1/n", 3, "In variant 2 (n = 0)"),
    ],
)
@pytest.mark.parametrize("suffix", [".html", ".xml"])
def test_a_sheet_that_students_could_not_answer_is_refused(text, line, said, suffix):
    with pytest.raises(ProbworkError) as raised:
        publish(text, suffix, [1, 2])
    assert said in raised.value.message
    assert raised.value.span.line == line


def test_solutions_need_no_text():
    assert r"\frac{1}{6}" in sheet("x ~ die\nask P(x = 6)", solutions=True)


AS_TYPED = re.sub(r"[{}$]", r"\\\g<0>", MARKUP.replace("input", " input"))
MARKED_UP = f"title: <b> & \\x\nproblem 1: <i> #\npart a: 50% _\n> {AS_TYPED}\nask 1\n"


def test_text_stays_text_in_html():
    page = sheet(MARKED_UP, ".html")
    assert MARKUP.replace("input", " input") in html.unescape(page)
    assert not re.search("<script|<b>|<i>", page)


@needs("pdflatex", "pdftotext")
@pytest.mark.parametrize("solutions", [False, True])
def test_each_variant_starts_a_page_with_its_number(solutions, tmp_path):
    text = SCREENING + MARKED_UP.partition("\n")[2].replace("problem 1", "problem 3")
    (tmp_path / "out.tex").write_text(sheet(text, ".tex", variants=[1, 2, 3], solutions=solutions), "utf-8")
    run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "out.tex", cwd=tmp_path)
    pages = run("pdftotext", "out.pdf", "-", cwd=tmp_path).split("\f")
    assert re.findall(r"Homework 3.*\s+Variant (\d)", "".join(page[:50] for page in pages)) == ["1", "2", "3"]
    assert "$5" in "".join(pages)


def test_the_command_writes_many_variants_and_reports_weak_ones(tmp_path):
    (tmp_path / "key.prob").write_text(f"{SCREENING}problem\nvary n in 1..3\n> Over {{n}}?\nask P(die > n)\n")
    done = command("sheet", "key.prob", "--variants", 16, "-o", "out.HTML", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Warning: In variant 3 (n = 3), question 3 cannot tell" in done.stderr
    assert (tmp_path / "out.HTML").read_text("utf-8").count("<section>") == 16


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("-o out.md --variants 2", "In variant 2 (n = 0)"),
        ("-o out.pdf", ".xml for Moodle or .zip for Canvas"),
        ("-o out.md --variants 2 --variant 1", "not allowed with"),
        ("-o out.md --variants 0", "whole number from 1 up"),
        ("-o out.md --variants 100000000", "limit"),
    ],
)
def test_an_error_leaves_the_old_file(options, said, tmp_path):
    (tmp_path / "key.prob").write_text("vary n in [2, 0]\n> Invert {n}.\nask 1/n\n")
    (tmp_path / "out.md").write_text("old")
    done = command("sheet", "key.prob", *options.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert said in " ".join(done.stderr.split())
    assert (tmp_path / "out.md").read_text() == "old"


def test_a_time_out_writes_nothing(tmp_path):
    (tmp_path / "key.prob").write_text(SCREENING)
    done = command("sheet", "key.prob", "--timeout", "1e-9", "-o", "out.md", cwd=tmp_path)
    assert done.returncode == 2
    assert "This took more than" in done.stderr
    assert not (tmp_path / "out.md").exists()
