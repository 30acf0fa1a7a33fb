"""The page in Chromium, from a plain static host on this machine. It needs npm and Chromium."""

import statistics
import tempfile
from pathlib import Path
from urllib.parse import quote

from benchmarks.harness import Row, Timing
from probwork.frontends.web.building import build_site
from probwork.frontends.web.publishing import write_site
from tests.web.driving import chromium, hosted, megabytes, wait_until_kept

BAYES = "P(D) = {}%; P(pos | D) = 90%; P(pos | not D) = 5%\nask P(D | pos)"
FIRSTS = {
    "the first question on cards": "hand ~ draw(5, deck)\nask P(count(rank(hand) = ace) = 2)",
    "the first question on a distribution": "X ~ Normal(0, 1)\nask P(X < 1)",
    "the first question that needs z3": "independent(A, B); P(A or B) = 3/4\nask P(A and B)",
    "the first question that needs numpy": "table\n  x, y\n  1, 5\n  2, 6\nend\nask E(y)",
}
# Timed inside the page, from the start of its loading or from a change to its text.
_WATCH = """
const when = (test) => new Promise((resolve, reject) => {
  setTimeout(reject, 60_000, new Error("Nothing came within a minute."));
  const observer = new MutationObserver(() => test() && (observer.disconnect(), resolve(performance.now())));
  observer.observe(document, { childList: true, subtree: true });
});
const answer = () => document.querySelector("#results :is(p.result, p.open)")?.textContent;
const nextAnswer = (before = answer()) => when(() => answer() && answer() !== before);
window.editorTime = when(() => document.querySelector(".cm-content"));
window.answerTime = nextAnswer();
addEventListener("beforeinput", () => {
  const start = performance.now();
  window.answerTime = nextAnswer().then((end) => end - start);
}, true);
"""


def seconds(page, name="answerTime"):
    return page.evaluate(name) / 1000


def retyped(page, text):
    page.wait_for_timeout(300)
    page.locator(".cm-content").press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    return seconds(page)


def visit(browser, url, sent):
    """Each job's seconds for one new visitor, and the megabytes up to the first answer and the keeping of the page."""
    sent.clear()
    with browser.new_context() as visitor:
        visitor.add_init_script(_WATCH)
        page = visitor.new_page()
        page.goto(f"{url}#text={quote(BAYES.format(1))}")
        times = {"the editor": seconds(page, "editorTime"), "the first answer": seconds(page)}
        wait_until_kept(page)
        size = megabytes(sent)
        times["a later answer"] = statistics.median(retyped(page, BAYES.format(n)) for n in range(2, 12))
        times |= {job: retyped(page, text) for job, text in FIRSTS.items()}
        retyped(page, BAYES.format(20))
        page.reload()
        return times | {"the first answer after a reload": seconds(page)}, size


def measure():
    goals = {"the editor": 1, "the first answer": 4, "a later answer": 0.1}
    with tempfile.TemporaryDirectory() as folder, hosted(folder) as (url, sent), chromium() as browser:
        write_site(build_site([]), Path(folder))
        visits, sizes = zip(*(visit(browser, url, sent) for _ in range(3)), strict=True)
    for job in visits[0]:
        name = f"{job}, with {max(sizes):.1f} MB downloaded" if job == "the first answer" else job
        yield Row(
            name, "Chromium", Timing(statistics.median(times[job] for times in visits)), within=goals.get(job)
        )
