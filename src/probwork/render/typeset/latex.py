"""Mathematics as LaTeX: for TeX itself, and for the MathJax or KaTeX that shows a Markdown file."""

import re

from probwork.answers import maths
from probwork.render.lines import printable
from probwork.render.typeset.stacked import Stacked, is_variable, letter_and_subscript
from probwork.render.typeset.tex import SIGNS, tex_text

_BIG = {"Σ": r"\sum", "Π": r"\prod", "∫": r"\int"}


class Latex(Stacked):
    def figures(self, text: str) -> str:
        return text.replace("%", r"\%")

    def letter(self, name: str) -> str:
        letter, subscript = letter_and_subscript(name)
        is_italic = len(letter) == 1 and letter.isascii() and letter.isalpha()
        base = f"{SIGNS[letter]} " if letter in SIGNS else letter if is_italic else self.words(letter)
        return f"{base}_{{{subscript}}}" if subscript else base

    def words(self, text: str) -> str:
        if text == "…":
            return r"\cdots "
        return f"{SIGNS[text]} " if text in SIGNS else text if is_variable(text) else self.text(text)

    def text(self, text: str) -> str:
        return rf"\text{{{tex_text(text)}}}"

    def sign(self, sign: str) -> str:
        if sign in ("+", "=", "<", ">", ":"):
            return f" {sign} "
        return r" \mid " if sign == "|" else f" {SIGNS.get(sign) or self.words(f' {sign} ')} "

    def space(self) -> str:
        return r"\,"

    def negative(self, size: str) -> str:
        return f"-{size}"

    def brackets(self, inner: str) -> str:
        is_tall = re.search(r"\\(frac|binom|sum|prod|int)(?![a-z])", inner)
        return rf"\left({inner}\right)" if is_tall else f"({inner})"

    def over(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def raised(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def stack(self, rows: list[str]) -> str:
        return r"\begin{gathered}{}" + r" \\ {}".join(rows) + r"\end{gathered}"

    def braced(self, rows: list[tuple[str, str]]) -> str:
        return r"\begin{cases}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{cases}"

    def array(self, rows: list[list[str]]) -> str:
        # Unlike pmatrix, an array may have more than ten columns.
        body = r" \\ ".join(map(" & ".join, rows))
        return rf"\left(\begin{{array}}{{{'c' * len(rows[0])}}}{body}\end{{array}}\right)"

    def root(self, math: maths.Root) -> str:
        return rf"\sqrt{{{self.write(math.radicand)}}}"

    def choose(self, math: maths.Choose) -> str:
        return rf"\binom{{{self.write(math.n)}}}{{{self.write(math.r)}}}"

    def between(self, antiderivative: str, low: str, high: str) -> str:
        return rf"\left[{antiderivative}\right]_{{{low}}}^{{{high}}}"

    def big(self, sign: str, low: str, high: str) -> str:
        return f"{_BIG[sign]}_{{{low}}}^{{{high}}} "


# MathJax and KaTeX disagree on escapes inside \text, so these stand outside it. None is Markdown or HTML.
_OUTSIDE_TEXT = {character: f"\\{character}" for character in "#$%&_"} | {
    "{": r"\lbrace ",
    "}": r"\rbrace ",
    "[": r"\lbrack ",
    "]": r"\rbrack ",
    "<": r"{\lt}",
    ">": r"{\gt}",
    "|": r"\vert ",
    "*": r"{\ast}",
    "~": r"{\sim}",
    "^": r"\hat{\ }",
    "`": r"\grave{\ }",
    "\\": r"\backslash ",
}
_OUTSIDE_TEXT |= {sign: f"{{{command}}}" for sign, command in SIGNS.items() if not sign.isalpha()}
_SPECIAL = re.compile(f"([{re.escape(''.join(_OUTSIDE_TEXT))}])")


class WebLatex(Latex):
    def text(self, text: str) -> str:
        runs = filter(None, _SPECIAL.split(printable(text)))
        return "".join(_OUTSIDE_TEXT.get(run) or rf"\text{{{run}}}" for run in runs) or "{}"

    def sign(self, sign: str) -> str:
        return {"<": r" \lt ", ">": r" \gt "}.get(sign) or super().sign(sign)

    def aligned(self, rows: list[tuple[str, str]]) -> str:
        lines = " \\\\\n".join(f"{{}}{left} &{right}" for left, right in rows)
        return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"
