"""A teacher's text stays text, and the mathematics in it can only print."""

import random
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from probwork.answers.prose import Prose, TeX
from probwork.base.errors import ProbworkError
from probwork.render import SUFFIXES
from probwork.render.export import export
from probwork.render.lines import plain
from probwork.render.text import prose_text
from probwork.render.typeset import typed_tex
from probwork.render.typeset.latex import Latex, WebLatex
from probwork.render.typeset.typed_mathml import mathml_of
from probwork.render.typeset.typed_tex import rewritten
from tests.render.test_exports import MARKUP, needs, run

REFUSED = {
    r"\input{key.prob}": r"`\input` is not one of the commands",
    r"\def\x{1}": r"`\def` is not one of the commands",
    r"\href{a}{b}": r"`\href` is not one of the commands",
    r"a \) b \( c": r"`\)` is not one of the commands",
    "^^5cinput": "`^` lacks an argument",
    r"\text{\input{a}}": r"`\text` may hold only plain text",
    r"\end{document}": r"`\end` has no `\begin`",
    r"\begin{document}": "`document` is not one of the environments",
    r"\begin{array}{@x}\end{array}": "An array's columns",
    r"\begin{cases}a&b&c\end{cases}": "more than 2 columns",
    r"\begin{cases}a\end{matrix}": r"has no `\end{cases}`",
    r"\lamda": r"Did you mean `\lambda`?",
    r"\frac{1}": r"`\frac` lacks an argument",
    r"\left(x": r"`\left` has no `\right`",
    r"\sqrt[{]}": "`[` has no `]`",
    "x}": "`}` has no `{`",
    "x^2^3": "The second `^` needs braces",
    "{" * 500: "nested more than 30 deep",
}


@pytest.mark.parametrize(("source", "said"), REFUSED.items(), ids=range(len(REFUSED)))
def test_tex_that_could_do_more_than_print_is_refused(source, said):
    with pytest.raises(ProbworkError) as raised:
        rewritten(source, Latex())
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("source", "written"),
    [
        (r"P(\text{ill} \mid T)", r"P(\text{ill}\mid T)"),
        (r"\frac12 + x_1'", r"\frac{1}{2}+x_{1}^{\prime }"),
        ("p = 10% #1", r"p=10\%\#1"),
        ("X ≤ μ <b>", r"X \le  \mu  \lt b \gt"),
        ("a`", r"a\grave{\ }"),
    ],
)
def test_tex_is_written_out_afresh(source, written):
    assert rewritten(source, WebLatex()) == written


def test_words_in_mathematics_never_become_tags():
    found = ElementTree.fromstring(mathml_of(r"\text{<script>&lt;\}}<i>"))
    assert "".join(found.itertext()) == "<script>&lt;}<i>"
    assert {each.tag for each in found.iter()} == {"mrow", "mtext", "mo", "mi"}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_refused_tex_is_shown_as_text(suffix):
    document = export([Prose((("See ", TeX(r"\input{x}")),))], suffix)
    assert document == export([Prose(((r"See $\input{x}$",),))], suffix)


def test_markdown_holds_only_paragraphs_and_mathematics():
    prose = Prose(((MARKUP,), ("1. The ", TeX("n"), "th costs $5"), ("- x", TeX("a*b*c"))))
    page = MarkdownIt("commonmark").render(export([prose], ".md"))
    assert set(re.findall(r"<(\w+)", page)) == {"p", "span", "code"}
    assert "The $<code>n</code>$<span></span>th costs <span>$</span>5" in page


def test_the_terminal_fills_each_paragraph():
    prose = Prose((("Find ", TeX("P(A)"), "."), ("word " * 20,)))
    assert plain(prose_text(prose)).split("\n") == [
        "Find $P(A)$.",
        "",
        ("word " * 15)[:-1],
        ("word " * 5)[:-1],
    ]


def accepted_sources():
    """Every command, and whatever is accepted of a few thousand random strings of tokens."""
    yield from sorted(typed_tex._SYMBOLS)
    yield from (rf"{name}{{A}}{{B}}" for name in sorted({*typed_tex._ARGUMENTS, *typed_tex._WORDS}))
    yield from (
        f"{size}{sign}" for size in sorted(typed_tex._SIZES) for sign in sorted(typed_tex._DELIMITERS)
    )
    commands = r"""\\ \frac \sqrt \hat \not \sum \limits \over \rm \displaystyle \, \hline \left( \right. \middle|
        \text{a_b} \operatorname{Var} \mathbb \pmod \underbrace \big( \xrightarrow \boldsymbol \bmod"""
    tokens = [*"{}{}^_'x2[]*&%#~<`é≤²雨", *commands.split()]
    frames = ["{}", "{}", r"\begin{{cases}}{}\end{{cases}}", r"\begin{{array}}{{c|c}}{}\end{{array}}"]
    chance = random.Random(15)
    for _ in range(4000):
        source = chance.choice(frames).format(" ".join(chance.choices(tokens, k=chance.randint(1, 6))))
        try:
            rewritten(source, Latex())
        except ProbworkError:
            continue
        yield source


def test_whatever_is_accepted_becomes_mathml():
    for source in accepted_sources():
        text = "".join(ElementTree.fromstring(mathml_of(source)).itertext())
        assert not re.search(r"\\[A-Za-z]|&#", text), source


@needs("pdflatex")
def test_whatever_is_accepted_compiles(tmp_path):
    prose = Prose(((MARKUP,), *((TeX(source),) for source in accepted_sources())))
    (tmp_path / "out.tex").write_text(export([prose], ".tex"), "utf-8")
    run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "out.tex", cwd=tmp_path)
    assert len(prose.paragraphs) > 1000
