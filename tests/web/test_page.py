"""The page, in Chromium."""

import io
from urllib.parse import unquote

import pytest
import xlsxwriter

from tests.web.driving import served
from tests.web.visiting import Visit, visiting

BAYES = "P(flu) = 0.01\nP(fever | flu) = 0.9\nP(fever | no flu) = 0.05\nask P(flu | fever)"
LONG_JOB = "sum([sum([sum([i * j + k for i in 1..999]) for j in 1..999]) for k in 1..999])"
ROWS = [("Sky", "Sail"), ("clear", "yes"), ("grey", "no"), ("clear", "no"), ("grey", "no"), ("grey", "yes")]
CSV = "".join(f"{sky},{sail}\n" for sky, sail in ROWS).encode()
BIF = b"""network lawn { }
variable rain { type discrete [2] { wet, dry }; }
probability (rain) { table 0.35, 0.65; }
"""


@pytest.fixture(scope="module")
def visit(browser, site_url):
    with visiting(browser, site_url) as visit:
        yield visit


def workbook():
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
    return saved.getvalue()


def test_the_editor_works_without_python(page, site):
    with served({name: contents for name, contents in site.items() if not name.endswith(".pack")}) as url:
        visit = Visit(page, url)
        visit.follow("title: Quiz\n> Find $x$.\nask 2 [2 marks]\n")
        visit.type_at_end("X ~ Binom")
        visit.expect(page.get_by_role("option").first).to_contain_text("Binomial(n, p)")
        page.keyboard.press("Tab")
        assert visit.text.endswith("X ~ Binomial")
        coloured = {"heading": "title: Quiz", "tex": "$x$", "keyword": "ask", "marks": "[2 marks]"}
        assert {style: page.locator(f".is-{style}").inner_text() for style in coloured} == coloured
        visit.expect(page.locator("#activity")).to_contain_text("Python could not be loaded")


def test_a_link_is_solved_with_typeset_steps_and_pictures(visit):
    visit.follow(f"{BAYES}\nshow tree")
    visit.sees("0.1538")
    assert "Bayes' theorem" in visit.results.locator("h5").all_inner_texts()
    assert visit.answers.locator("mfrac mn").all_text_contents() == ["2", "13"]
    visit.expect(visit.results.locator("svg")).to_be_visible()


def test_typing_updates_the_answer_and_the_link(visit):
    visit.follow("ask 1%")
    visit.type_at_end(" + sqrt(1/16)")
    visit.sees("0.26")
    visit.button("Copy link").click()
    link = visit.page.evaluate("navigator.clipboard.readText()")
    assert unquote(link) == f"{visit.url}#text=ask 1% + sqrt(1/16)"


def test_a_link_typed_by_hand_keeps_its_signs(visit):
    visit.page.goto(f"{visit.url}#text=ask%207% + 1/4")
    visit.sees("0.32")


def test_an_unchanged_problem_is_not_solved_again(visit):
    visit.follow("problem 1\nask P(2d6 = 8)\nproblem 2\nask 1/8")
    visit.sees("0.125")
    first = visit.answers.first.element_handle()
    visit.type_at_end("0")
    visit.sees("0.0125")
    assert first.evaluate("answer => answer.isConnected")


def test_an_error_is_underlined_and_mended(visit):
    visit.follow("c ~ pick({red: 1, blue: 7})\nask P(c = rde)")
    underline = visit.page.locator(".cm-lintRange-error")
    visit.expect(underline).to_have_text("rde")
    underline.hover()
    visit.expect(visit.page.locator(".cm-diagnostic")).to_contain_text("Did you mean red?")
    visit.results.get_by_role("button", name="Use red").click()
    visit.sees("0.125")
    assert visit.text.endswith("ask P(c = red)")
    visit.expect(underline).to_have_count(0)


def test_a_long_job_is_stopped_and_the_text_survives(visit):
    text = f"problem 1\nask 3/8\n{LONG_JOB}\nproblem 2\nask 1/5"
    visit.follow(text)
    visit.expect(visit.results).to_contain_text("0.375")
    visit.button("Stop").click()
    visit.sees("Stopped.")
    assert visit.text == text
    visit.type_at_end("0")
    visit.sees("0.02")
    visit.expect(visit.button("Try again")).to_have_count(1)


def test_a_long_job_gives_way_when_it_is_edited_away(visit):
    visit.follow(f"ask 5/8\n{LONG_JOB}")
    visit.expect(visit.results).to_contain_text("0.625")
    visit.editor.fill("ask 7/8")
    visit.sees("0.875")


def test_a_time_out_spares_the_other_problems(page, site_url):
    page.clock.install()
    visit = Visit(page, site_url)
    visit.follow(f"problem 1\nask 3/8\n{LONG_JOB}\nproblem 2\nask 1/5")
    visit.expect(visit.results).to_contain_text("0.375")
    page.clock.fast_forward("01:01")
    visit.sees("This took more than 60 seconds")
    visit.expect(visit.answers.last).to_contain_text("0.2")


def test_a_links_text_stays_text(visit):
    markup = "<img src=x onerror=alert(1)>"
    visit.follow(
        f'title: {markup}\n> {markup} $\\text{{{markup}}}$\nP("{markup}") = 0.45\nask P("{markup}")\nshow tree'
    )
    visit.sees("0.45")
    assert visit.results.locator("h1").inner_text() == markup
    assert visit.results.locator("img").count() == 0


@pytest.mark.parametrize(
    ("name", "contents", "question", "answer"),
    [
        ("days.csv", CSV, "ask P(Sail = yes)", "0.4"),
        ("days.xlsx", workbook(), "ask P(Sail = no)", "0.6"),
        ("lawn.bif", BIF, "ask P(rain = wet)", "0.35"),
    ],
    ids=["csv", "xlsx", "bif"],
)
def test_a_dropped_file_is_read(visit, name, contents, question, answer):
    visit.follow(f"# About {name.split('.')[1]}")
    visit.drop(name, contents)
    visit.expect(visit.editor).to_contain_text(f'("{name}")')
    visit.type_at_end(question)
    visit.expect(visit.answers).to_contain_text(answer)


def test_a_link_reads_no_file_until_the_user_adds_it(visit):
    visit.follow('data("mine.csv")\nask P(Sky = clear)')
    visit.drop("mine.csv", CSV)
    visit.sees("0.4")
    visit.follow('data("mine.csv") # from a stranger\nask P(Sky = grey)')
    visit.sees("No file mine.csv has been added to this text.")
    visit.drop("mine.csv", CSV)
    visit.sees("0.6")


def test_work_survives_a_reload_and_a_link(visit):
    visit.follow('data("kept.csv")\n')
    visit.drop("kept.csv", CSV)
    visit.expect(visit.page.locator("#files")).to_contain_text("kept.csv")
    visit.type_at_end("ask P(Sail = yes | grey)")
    visit.page.reload()
    visit.sees("0.3333")
    mine = visit.text
    visit.follow("ask 9/16")
    visit.sees("0.5625")
    visit.button("My work").click()
    visit.page.locator(".draft .choice").first.click()
    visit.sees("0.3333")
    assert visit.text == mine
    visit.page.go_back()
    visit.sees("0.5625")


def test_files_are_opened_saved_and_exported(visit):
    visit.follow("ask 0")
    saved = {"name": "week 3.prob", "mimeType": "text/plain", "buffer": BAYES.encode("utf-16")}
    visit.page.locator("#chooser").set_input_files(saved)
    visit.sees("0.1538")
    assert visit.download("Save") == ("week 3.prob", BAYES)
    name, latex = visit.download("Export as LaTeX")
    assert name == "week 3.tex"
    assert r"\frac{2}{13}" in latex


def test_print_has_the_stated_lines_and_no_controls(visit):
    visit.follow(BAYES)
    visit.sees("0.1538")
    visit.page.emulate_media(media="print")
    printed = visit.page.locator("body").inner_text()
    visit.page.emulate_media(media="screen")
    assert printed.startswith("P(flu) = 0.01")
    assert "Copy link" not in printed


def test_a_key_is_shown_in_any_variant(visit):
    visit.follow("vary n in [2, 4]\n> Toss {n} coins.\nask 1/2^n [2 marks]")
    visit.sees("Toss 2 coins.")
    visit.page.get_by_label("Variant").fill("2")
    visit.sees("Toss 4 coins.")
    visit.expect(visit.answers).to_contain_text("0.0625")


def test_an_example_comes_with_its_tables(visit):
    visit.follow("ask 0")
    visit.button("Examples").click()
    visit.page.get_by_role("button", name="Naive Bayes on a table").click()
    visit.expect(visit.page.locator("#files")).to_contain_text("golf.csv")
    visit.sees("Outlook")
    assert visit.results.locator("p.error").count() == 0


def test_the_keyboard_alone_is_enough(visit):
    def tab_to(name, key="Tab"):
        for _ in range(30):
            press(key)
            if visit.page.evaluate("document.activeElement.innerText").startswith(name):
                return
        pytest.fail(f"{key} never reaches {name}")

    press = visit.page.keyboard.press
    visit.follow("P(plays chess) = 0.15\n")
    visit.settle()
    visit.type_at_end("ask P(not plays ch")
    visit.expect(visit.page.get_by_role("option").first).to_contain_text("plays chess")
    press("Tab")
    visit.sees("0.85")
    tab_to("Manual", "Shift+Tab")
    press("Enter")
    visit.expect(visit.page.locator("#library-title")).to_be_focused()
    tab_to("Bayes")
    press("Enter")
    tab_to("Try it")
    press("Enter")
    visit.sees("P(bus | late)")
    press("Escape")
    visit.expect(visit.page.locator("#library")).to_be_hidden()
    visit.expect(visit.button("Manual")).to_be_focused()


def test_a_phone_in_the_dark_needs_no_scrolling_sideways(visit):
    visit.page.set_viewport_size({"width": 340, "height": 700})
    visit.page.emulate_media(color_scheme="dark")
    visit.follow(f"{BAYES}\nshow tree\nshow table")
    visit.sees("Bayes table")
    assert visit.page.evaluate("document.documentElement.scrollWidth") <= 340
    assert visit.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(28, 30, 33)"
