"""One HTML page with MathML and SVG in it, which needs no script and no network."""

import re
from collections.abc import Sequence
from html import escape
from typing import ClassVar

from probwork.answers.figures import Drawing
from probwork.answers.prose import Prose
from probwork.render.documents.document import Document
from probwork.render.drawing import scene_of
from probwork.render.drawing.svg import svg
from probwork.render.grids import Cells
from probwork.render.lines import printable
from probwork.render.phrases import Phrase
from probwork.render.typeset.mathml import MathML
from probwork.render.typeset.stacked import Stacked

# Every rule is scoped and colours are translucent, so that a notebook's own theme shows through.
STYLE = """
.probwork { line-height: 1.5; overflow-wrap: anywhere }
.probwork math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.05em }
.probwork h2 { margin: 1.6em 0 .5em; font-size: 1.35em; border-bottom: 1px solid #8886 }
.probwork h3 { margin: 1.3em 0 .4em; font-size: 1.15em }
.probwork h4 { margin: 1.4em 0 .4em; font-size: 1.05em }
.probwork h4 span { opacity: .6; margin-right: .6em }
.probwork h5 { margin: .9em 0 .2em; font-size: 1em; font-weight: normal; font-style: italic }
.probwork h2, .probwork h3, .probwork h4, .probwork h5 { break-after: avoid }
.probwork p { margin: .3em 0 .3em 1.2em }
.probwork p.passage { margin: .5em 0; display: flex; align-items: baseline; break-inside: avoid }
.probwork p.passage:not(:has(+ h2)) { break-after: avoid }
.probwork .passage .label { flex: none; min-width: 2.1em; padding-right: .4em }
.probwork .passage .words { flex: 1; min-width: 0 }
.probwork .passage .marks { flex: none; align-self: last baseline; padding-left: 1.5em; font-size: .9em }
.probwork pre { padding: .6em .9em; background: #8881; white-space: pre-wrap }
.probwork pre, .probwork code { font-size: .88em; font-family: ui-monospace, Consolas, monospace }
.probwork p.result, .probwork p.open, .probwork p.error {
  margin: .9em 0; padding: .45em .9em; border-left: 4px solid #009e73; background: #009e7314;
  white-space: pre-wrap; break-inside: avoid; break-before: avoid }
.probwork p.open { border-color: #e69f00; background: #e69f0014 }
.probwork p.error { border-color: #d55e00; background: #d55e0014 }
.probwork .wide { margin: .3em 0 .3em 1.2em; overflow: auto hidden }
.probwork .chain { display: grid; grid-template-columns: max-content max-content; gap: .45em 0;
  align-items: baseline; padding: .2em 0; break-inside: avoid }
.probwork table { border-collapse: collapse; margin: .3em 0; overflow-wrap: normal }
.probwork th, .probwork td { padding: .25em .7em; text-align: left; font-weight: normal }
.probwork thead { border-bottom: 1px solid #888 }
.probwork tfoot { border-top: 1px solid #888; display: table-row-group }
.probwork figure { margin: .6em 0 .6em 1.2em; break-inside: avoid }
.probwork svg { max-width: 100%; height: auto }
"""
_PAGE_STYLE = """
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; color: #1f2328; background: #fff;
  font-family: "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; font-size: 17px }
h1 { margin: 0 0 .2em; font-size: 1.8em }
.probwork p.details { margin: 0 0 1.2em }
section + section { break-before: page }
@media screen { section + section { margin-top: 5em } }
@page { margin: 18mm }
@media print {
  body { max-width: none; margin: 0; font-size: 10.5pt }
  .probwork .wide { overflow: visible }
  .probwork svg { max-height: 230mm }
}
"""
# A browser would break the line between mathematics and the full stop after it.
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:?)]+")
_UNBROKEN = r'<span style="white-space: nowrap">\g<0></span>'


class Html(Document):
    notation: ClassVar[Stacked] = MathML()

    def file(self, title: str, pages: Sequence[str]) -> str:
        body = "".join(f"<section>\n{page}</section>\n" for page in pages)
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{self.text(title or 'Worked solutions')}</title>\n"
            f"<style>{_PAGE_STYLE}{STYLE}</style>\n</head>\n"
            f'<body>\n<main class="probwork">\n{body}</main>\n</body>\n</html>\n'
        )

    def fragment(self, body: str) -> str:
        # A notebook's MathJax would take what lies between two dollar signs for mathematics.
        return f'<style>{STYLE}</style>\n<div class="probwork tex2jax_ignore mathjax_ignore">\n{body}</div>'

    def text(self, text: str) -> str:
        return escape(printable(text))

    def tex(self, source: str) -> str:
        from probwork.render.typeset.typed_mathml import mathml_of

        return f"<math>{mathml_of(source)}</math>"

    def paragraphs(self, prose: Prose) -> list[str]:
        return [_PUNCTUATED.sub(_UNBROKEN, words) for words in super().paragraphs(prose)]

    def code(self, text: str) -> str:
        return f"<code>{self.text(text)}</code>"

    def listing(self, lines: list[str]) -> str:
        return "<pre>" + "\n".join(map(self.text, lines)) + "</pre>"

    def table(self, cells: Cells) -> str:
        def row(phrases: Sequence[Phrase], tag: str = "td") -> str:
            return f"<tr>{''.join(f'<{tag}>{self.phrase(cell)}</{tag}>' for cell in phrases)}</tr>\n"

        head = f"<thead>{row(cells.header, 'th')}</thead>" if cells.header else ""
        foot = f"<tfoot>{row(cells.footer)}</tfoot>" if cells.footer else ""
        body = f"<tbody>{''.join(map(row, cells.rows))}</tbody>"
        return f'<div class="wide"><table>{head}{body}{foot}</table></div>'

    def picture(self, drawing: Drawing, title: str) -> str:
        return f"<figure>{svg(scene_of(drawing, self.digits), title)}</figure>"

    def masthead(self, title: str, details: str = "") -> str:
        return f"<h1>{title}</h1>" + (f'\n<p class="details">{details}</p>' if details else "")

    def passage(self, words: str, label: str | None = None, marks: str = "") -> str:
        pieces = {"label": label, "words": words, "marks": marks or None}
        spans = (
            f'<span class="{name}">{piece}</span>' for name, piece in pieces.items() if piece is not None
        )
        return f'<p class="passage">{" ".join(spans)}</p>'

    def heading(self, level: int, words: str) -> str:
        return f"<h{level + 1}>{words}</h{level + 1}>"

    def question(self, label: str, words: str) -> str:
        return f"<h4>{f'<span>{label}</span> ' if label else ''}{words}</h4>"

    def title(self, words: str) -> str:
        return f"<h5>{words}</h5>"

    def paragraph(self, words: str) -> str:
        return f"<p>{words}</p>"

    def result(self, style: str, words: str) -> str:
        return f'<p class="{style}">{words}</p>'

    def inline(self, rows: list[str]) -> str:
        return "".join(f'<math displaystyle="true">{row}</math>' for row in rows)

    def display(self, rows: list[tuple[str, str]]) -> str:
        halves = (f"<div>{self.inline([half] if half else [])}</div>" for row in rows for half in row)
        return f'<div class="wide chain">{"".join(halves)}</div>'
