"""Documents compile and load, and users' text stays text in them."""

import base64
import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import sympy
from markdown_it import MarkdownIt

from probwork.answers import Answer, Chain, Equation, Grid, Note, Status, Step, maths
from probwork.answers.figures import Bars, Figure
from probwork.base.errors import ProbworkError
from probwork.render import SUFFIXES
from probwork.render.export import export
from tests.pictures.drawing import DISEASE, FRUIT, results

NAME = "a_b & <c>"
MARKUP = r"[x](y) \input{z} $5 ^~ #1 100% <script>1</script> *a* `b` ``` | -- {"
PROBLEMS = f"""problem 1: {NAME}
P("{NAME}") = 0.3; P(rain | "{NAME}") = 0.5; P(rain | not "{NAME}") = 0.1
ask P("{NAME}" | rain)
show tree; show table; show venn; show counts; show facts
ask P(rain and дождь and βροχή and 雨 and café)
problem 2
x ~ die
ask dist(x)
plot dist(x + die)
plot p(1 - p) for p in 0..1
ask P(x = )
problem 3
P(A) = 0.7; P(not A) = 0.7
ask P(A)
problem 4
{FRUIT}
knn(fruit, k = 3)
plot neighbours(size = 3, sweetness = 2)
show confusion()
"""


@pytest.fixture(scope="module")
def everything():
    k, mu, x1 = sympy.symbols("k mu x1")
    formula = sympy.Sum(sympy.exp(-mu) * mu**k / sympy.factorial(k), (k, 0, sympy.oo)) + sympy.erf(x1)
    lines = (
        Note(MARKUP),
        Grid(
            (MARKUP, "n"),
            ((maths.Text(MARKUP), maths.Approximate(sympy.pi**-40)), ("* x", "[y]")),
            ("total",),
        ),
        Chain((maths.chance_of(MARKUP), maths.Num(formula)), "≤", MARKUP),
        Chain((maths.Num(sympy.Integral(sympy.sqrt(k), (k, 0, 1))), maths.choose(5, 2)), "<"),
        Equation(maths.Text("x²"), maths.over(maths.plus(*(maths.over(1, n) for n in range(1, 40))), 2)),
        Equation(maths.Text("y"), maths.plus(*(maths.over(1, n) for n in range(1, 40)))),
    )
    answer = Answer(Status.EXACT, "9", question=MARKUP, value=MARKUP, steps=(Step("r", MARKUP, lines),))
    return [*results(PROBLEMS), answer, Figure(MARKUP, (Bars(MARKUP, MARKUP, ((MARKUP, 1),)),), (MARKUP,))]


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"{' and '.join(missing)} not installed")


def run(*words, cwd):
    done = subprocess.run(words, cwd=cwd, capture_output=True, timeout=120, check=False)
    printed = done.stdout.decode(errors="replace")
    assert done.returncode == 0, printed[-2000:]
    return printed


@needs("pdflatex", "pdftotext")
def test_latex_compiles_and_prints_names_as_typed(everything, tmp_path):
    (tmp_path / "out.tex").write_text(export(everything, ".tex", title=NAME), "utf-8")
    run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "out.tex", cwd=tmp_path)
    printed = run("pdftotext", "-enc", "UTF-8", "out.pdf", "-", cwd=tmp_path)
    assert "Missing character" not in (tmp_path / "out.log").read_text("latin-1")
    for words in (f"Problem 1: {NAME}", r"\input{z} $5", "#1 100% <script>", "café", "[U+96E8]", "0.6818"):
        assert words in printed


CHROMIUM = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --user-data-dir=profile --window-size=1000,800 --dump-dom"
)
# It measures the page as the browser has laid it out.
PROBE = """<script>
const all = selector => [...document.querySelectorAll(selector)], box = each => each.getBoundingClientRect();
const outside = text => {
  const inner = box(text), outer = box(text.closest("svg"));
  return inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
};
document.body.textContent = "found " + JSON.stringify({
  stacked: all("mfrac").every(each => box(each.children[0]).bottom <= box(each.children[1]).top + 1),
  fractions: all("mfrac").length,
  pictures: all("svg").filter(each => box(each).height > 20).length,
  clipped: all("svg text").filter(outside).map(each => each.textContent),
  scripts: all("script").length,
  overflows: document.documentElement.scrollWidth > innerWidth,
  heading: all("h2")[0].textContent,
});
</script>"""


@needs("chromium")
def test_html_is_laid_out_by_a_browser(everything, tmp_path):
    page = tmp_path / "out.html"
    page.write_text(export(everything, ".html") + PROBE, "utf-8")
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dumped = run(*CHROMIUM.split(), *as_root, page.as_uri(), cwd=tmp_path)
    found = json.loads(html.unescape(re.search("found ({.*})", dumped)[1]))
    assert found.pop("fractions") > 80
    assert found == {
        "stacked": True,
        "pictures": 10,
        "clipped": [],
        "scripts": 1,
        "overflows": False,
        "heading": f"Problem 1: {NAME}",
    }


def test_html_is_well_formed_and_fetches_nothing(everything):
    page = export(everything, ".html")
    main = ElementTree.fromstring(page[page.index("<main") : page.index("</body>")])
    assert MARKUP in "".join(main.itertext())
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|@import", page)


def test_markdown_keeps_names_as_text(everything):
    text = export(everything, ".md")
    page = MarkdownIt("commonmark").enable("table").render(text)
    tags = set(re.findall(r"<(\w+)", page))
    assert tags.isdisjoint({"c", "script", "a", "li", "strong"})
    assert f"<h2>Problem 1: {html.escape(NAME)}</h2>" in page
    assert page.count("<table>") == export(everything, ".html").count("<table>")
    pictures = re.findall(r"base64,([^\"]*)", text)
    assert len([ElementTree.fromstring(base64.b64decode(each)) for each in pictures]) == 10


def test_markdown_keeps_its_latex_where_github_leaves_it_alone(everything):
    page = MarkdownIt("commonmark").enable("table").render(export(everything, ".md"))
    assert all(escape in page for escape in (r"\%", r"\,", r"\_", "\\\\\n"))
    # GitHub sees no mathematics straight after a letter, a digit or most signs.
    prose = re.sub(r"(?<=[\s(>])\$<code>.*?</code>\$(?!\w)|<pre>.*?</pre>", "", page, flags=re.S)
    assert "$" not in re.sub(r'<code>.*?</code>|<span>\$</span>|alt="[^"]*"', "", prose)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_format_has_the_facts_and_the_terminals_steps(suffix):
    *_, answer = found = results(DISEASE + "ask P(D | pos)")
    text = html.unescape(export(found, suffix, digits=6)).replace("~", " ")
    places = [text.index(words) for words in ("= 0.05", *(step.title for step in answer.steps), "0.153846")]
    assert len(places) > 3
    assert places == sorted(places)


def test_an_unknown_format_is_refused():
    with pytest.raises(ProbworkError, match=r"\.md, \.tex or \.html"):
        export([], ".docx")
