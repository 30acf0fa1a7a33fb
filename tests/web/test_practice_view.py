"""Practice on the page, in Chromium, with a teacher's own keys."""

import pytest

from probwork.frontends.web.building import build_site
from tests.web.driving import served
from tests.web.visiting import visiting

SCREENING = """title: Week 3
problem 1: Screening
vary p in [10%, 20%]
> A share {p} are ill. A test finds 90% of them, and flags 30% of the rest.
P(ill) = p; P(flagged | ill) = 90%; P(flagged | not ill) = 30%
> Find $P(\\text{ill} \\mid \\text{flagged})$.
ask P(ill | flagged)
problem 2: Dice
> Find the chance that two dice total 7.
ask P(2d6 = 7)
"""
SAILING = 'data("days.csv")\n> On what share of the days did we sail?\nask P(Sail = yes)'


@pytest.fixture(scope="module")
def visit(tools, browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    (folder / "week3.prob").write_text(SCREENING)
    (folder / "sailing.prob").write_text(SAILING)
    (folder / "days.csv").write_text("Sky,Sail\nclear,yes\ngrey,no\nclear,no\ngrey,no\n")
    with served(build_site(sorted(folder.glob("*.prob")))) as url, visiting(browser, url) as visit:
        yield visit


def attempt(visit, typed, verdict):
    box = visit.page.get_by_label("Your answer")
    box.fill(typed)
    box.press("Enter")
    visit.expect(visit.page.locator("#turns > :last-child")).to_contain_text(f"{typed}{verdict}")


def test_a_student_errs_takes_hints_and_goes_on(visit):
    turns = visit.page.locator("#turns")
    visit.follow("ask 1/64")
    visit.button("Practice").click()
    visit.page.get_by_role("button", name="Week 3").click()
    visit.expect(turns).to_contain_text("A share 10% are ill.")
    attempt(visit, "0.9", "Wrong.")
    visit.expect(turns).to_contain_text("P(flagged | ill)")
    visit.button("Hint").click()
    visit.expect(turns.locator(".step")).to_have_count(1)
    assert "0.25" not in turns.inner_text()
    attempt(visit, "P(flagged) = 0.36", "True, but not yet the answer.")

    visit.button("Show the solution").click()
    visit.expect(turns.locator("details p.result")).to_contain_text("0.25")
    visit.expect(visit.button("Try a new variant")).to_be_focused()
    visit.page.keyboard.press("Enter")
    visit.expect(turns).to_contain_text("A share 20% are ill.")
    visit.page.reload()
    attempt(visit, "3/7", "Correct.")
    visit.button("Next problem").click()
    visit.expect(turns).to_contain_text("two dice")

    visit.button("Solve").click()
    visit.expect(visit.editor).to_be_visible()


def test_a_link_leads_to_a_set_which_has_its_table(visit):
    visit.page.goto(f"{visit.url}#practice=sailing")
    visit.expect(visit.page.locator("#turns")).to_contain_text("did we sail?")
    attempt(visit, "25%", "Correct")
