from dataclasses import replace
from fractions import Fraction

import pytest

import probwork
from probwork.base import limits
from tests.helpers import ROOT, last

LIMITS = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]


def test_the_page_states_every_limit_and_no_other():
    rows = [
        line.split("|")[2].strip()
        for line in (ROOT / "docs/limits.md").read_text("utf-8").split("\n")
        if "|" in line
    ]
    assert sorted(rows[2:]) == sorted(f"{limit.most:,} {limit.what}" for limit in LIMITS)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "(10^12)!",
        "1e999999999",
        "exp(exp(100))",
        "rolls ~ dice(10^10); ask P(distinct(rolls) = 6)",
        "x ~ pick(1..10^10); ask P(x is prime)",
        "ask p for p in 1..10^5",
        "ask [10^999999 + i for i in 1..10^6]",
        "ask 3 in 10^999999..10^999999 + 10^5",
        "ask (10^9999 + 7) is prime",
        "x ~ die(10^5); ask E(x!)",
        "x ~ die(10^6); ask E(1/x)",
    ],
)
def test_a_job_past_a_limit_is_refused(text):
    assert "the limit" in last(text).message


@pytest.mark.parametrize(
    "text",
    [
        "sum(i*j for i in 1..10^4 for j in 1..10^4)",
        "sum(1 for a in 1..50 for b in 1..50 for c in 1..50 for d in 1..50 for k in 1..a + b + c + d)",
        "product(x + i for i in 1..10^4)",
        "x ~ die(1000); E(sum(i*x mod 7 for i in 1..10^5))",
        "x ~ trials(1000, trials(1000, dice(1000))); P(x[1] = x[2])",
        "f0(x) = x; " + "".join(f"f{i + 1}(x) = f{i}(x) + f{i}(x + 1); " for i in range(40)) + "f40(1)",
    ],
    ids=lambda text: text[:30],
)
def test_a_calculation_that_runs_on_is_stopped(text, monkeypatch):
    monkeypatch.setattr(limits, "CALCULATING", replace(limits.CALCULATING, most=0.3))
    stopped, after = probwork.solve(f"{text}\nproblem 2\nask sum(i for i in 1..100)")
    assert "seconds of plain calculation" in stopped.message
    assert after.value == 5050


@pytest.mark.parametrize(
    ("first", "link"), [("[1]", "[{0}, {0}]"), ("x", "{0}*(1 - {0})"), ("P(A)", "{0}*(1 - {0})")]
)
def test_names_that_double_at_each_link_are_stopped(first, link, monkeypatch):
    for name in ("STATEMENT", "LIST_DIGITS"):
        monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=1_000))
    links = "".join(f"a{i + 1} = {link.format(f'a{i}')}; " for i in range(40))
    assert "the limit" in probwork.solve(f"a0 = {first}; {links}ask 1")[0].message


def test_a_root_of_a_long_number_is_exact():
    assert last("sqrt(10^4999 + 7)^2 - 10^4999").value == 7
    assert last("floor(sqrt(10^4998 + 7)) - 10^2499").value == 0


def test_a_table_that_would_take_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr("probwork.questions.searching._TIME_TO_JUDGE", -1)
    monkeypatch.setattr(limits, "TABLE_TIME", replace(limits.TABLE_TIME, most=-1))
    assert "for a `for` table" in last("ask P(die = n) for n in 1..6").message


@pytest.mark.parametrize("text", ["[1, 2][10^9999]", "(10^9999/3)!", "P(any(draw(10^9999, deck) is ace))"])
def test_a_faulty_number_that_is_too_long_to_print(text):
    assert "far too large" in last(text).message


def test_many_fractions_are_added_exactly():
    assert last("sum(1/i for i in 1..777)").value == sum(Fraction(1, i) for i in range(1, 778))


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    (tmp_path / "large.csv").write_text("a,b\n1,2\n")
    monkeypatch.setattr(limits, "FILE", limits.Limit(0, "megabytes", ""))
    assert "the limit" in last('data("large.csv"); ask P(a = 1)', tmp_path).message


def test_a_long_chain_of_names_is_answered():
    links = "".join(f"a{i + 1} = a{i} + 2; " for i in range(300))
    assert last(f"a0 ~ die(3); {links}ask E(a300)").value == 602
