"""HTML for a question in Moodle or Canvas. They allow no style sheet, and their MathJax sets `\\(…\\)`."""

import re
from html import escape
from typing import ClassVar

from probwork.render.documents.html import Html
from probwork.render.grids import Cells
from probwork.render.lines import printable
from probwork.render.typeset.latex import WebLatex
from probwork.render.typeset.typed_tex import rewritten

# MathJax looks for `\(` and `$$` in all text, but not across a tag.
_DELIMITER = re.compile(r"[\\$]")
# Moodle takes `{1:…}` for a gap, `{#1}` for a gap's place, `{mlang}` for a filter and `_____` for the answer box.
_GAP = re.compile(r"\{(?=\d*:|#|mlang)|_(?=_)")


def _escaped(text: str) -> str:
    return _GAP.sub(lambda sign: f"&#{ord(sign[0])};", escape(text, quote=False))


class LmsHtml(Html):
    notation: ClassVar[WebLatex] = WebLatex()

    def text(self, text: str) -> str:
        return _DELIMITER.sub(r"<span>\g<0></span>", _escaped(printable(text)))

    def tex(self, source: str) -> str:
        return rf"\({_escaped(rewritten(source, self.notation))}\)"

    def table(self, cells: Cells) -> str:
        return super().table(cells).replace("<table>", '<table border="1" cellpadding="6">')

    def passage(self, words: str, label: str | None = None, marks: str = "") -> str:
        return self.paragraph(" ".join(filter(None, (label and f"<strong>{label}</strong>", words, marks))))

    def title(self, words: str) -> str:
        return self.paragraph(f"<em>{words}</em>")

    def result(self, style: str, words: str) -> str:
        return self.paragraph(f"<strong>{words}</strong>")

    def inline(self, rows: list[str]) -> str:
        return rf"\(\displaystyle {_escaped(''.join(rows))}\)"

    def display(self, rows: list[tuple[str, str]]) -> str:
        return self.paragraph(self.inline([self.notation.aligned(rows)]))
