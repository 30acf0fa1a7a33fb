import pytest

from probwork import limits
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
    ],
)
def test_a_job_past_a_limit_is_refused(text):
    assert "the limit" in last(text).message


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    (tmp_path / "large.csv").write_text("a,b\n1,2\n")
    monkeypatch.setattr(limits, "FILE", limits.Limit(0, "megabytes", ""))
    assert "the limit" in last('data("large.csv"); ask P(a = 1)', tmp_path).message
