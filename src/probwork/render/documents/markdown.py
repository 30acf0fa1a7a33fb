"""GitHub's Markdown. Its LaTeX is marked as code, since between bare dollar signs GitHub unescapes it."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import ClassVar

from probwork.answers.figures import Drawing
from probwork.answers.prose import Prose
from probwork.render.documents.document import Document
from probwork.render.drawing import scene_of
from probwork.render.drawing.svg import svg
from probwork.render.grids import Cells
from probwork.render.lines import ROOM, plain, printable
from probwork.render.phrases import Phrase
from probwork.render.terminal import drawn
from probwork.render.typeset.latex import WebLatex
from probwork.render.typeset.typed_tex import rewritten

_MARKUP = re.compile(r"[\\`*_\[\]#|$~]")
_LIST_MARKER = re.compile(r"^ *(\d*)([-+.)=:])(?= |$|[-=])")

# GitHub sees mathematics only after a space, a bracket or a tag, and never before a letter.
_CROWDED = re.compile(r"(?<=[^\s(>])(?=\$`)(?<!\\)|(?<=`\$)(?=\w)")
_PAGE_BREAK = '\n<div style="break-before: page"></div>\n\n'


def _fence(text: str, least: int) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


class Markdown(Document):
    notation: ClassVar[WebLatex] = WebLatex()

    def file(self, title: str, pages: Sequence[str]) -> str:
        return _PAGE_BREAK.join(pages)

    def paragraphs(self, prose: Prose) -> list[str]:
        return [_CROWDED.sub("<span></span>", words) for words in super().paragraphs(prose)]

    def tex(self, source: str) -> str:
        return self.inline([rewritten(source, self.notation) or "{}"])

    def text(self, text: str) -> str:
        escaped = _MARKUP.sub(r"\\\g<0>", escape(printable(text), quote=False))
        # GitHub looks for mathematics after it has taken the backslashes off, but not across a tag.
        return escaped.replace(r"\$", r"<span>\$</span>")

    def code(self, text: str) -> str:
        return f"`{text}`"

    def listing(self, lines: list[str]) -> str:
        text = "\n".join(lines)
        return f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"

    def table(self, cells: Cells) -> str:
        def row(phrases: Sequence[Phrase]) -> str:
            # A bar ends a cell even inside backticks.
            texts = (re.sub(r"(?<!\\)\|", r"\\|", self.phrase(cell)) for cell in phrases)
            return f"| {' | '.join(texts)} |"

        columns = len(cells.widths())
        body = [*cells.rows, cells.footer] if cells.footer else cells.rows
        return "\n".join([row(cells.header or [()] * columns), "|" + "---|" * columns, *map(row, body)])

    def picture(self, drawing: Drawing, title: str) -> str:
        """The SVG, and the terminal's drawing for viewers that drop embedded images, as GitHub does."""
        data = b64encode(svg(scene_of(drawing, self.digits), title).encode()).decode()
        image = f'<img alt="{escape(printable(title))}" src="data:image/svg+xml;base64,{data}">'
        text = self.listing(plain(drawn(drawing, ROOM, self.digits)).split("\n"))
        return f"{image}\n\n<details><summary>As text</summary>\n\n{text}\n\n</details>"

    def masthead(self, title: str, details: str = "") -> str:
        return f"# {title}" + (f"\n\n{details}" if details else "")

    def passage(self, words: str, label: str | None = None, marks: str = "") -> str:
        return self.paragraph(" ".join(filter(None, (label and f"**{label}**", words, marks))))

    def heading(self, level: int, words: str) -> str:
        return f"{'#' * (level + 1)} {words}"

    def question(self, label: str, words: str) -> str:
        return self.heading(3, f"({label}) {words}" if label else words)

    def title(self, words: str) -> str:
        return f"*{words.strip()}*"

    def paragraph(self, words: str) -> str:
        return _LIST_MARKER.sub(r"\1\\\2", words.lstrip())

    def result(self, style: str, words: str) -> str:
        return f"> {self.paragraph(words)}"

    def inline(self, rows: list[str]) -> str:
        return f"$`{''.join(rows).strip()}`$"

    def display(self, rows: list[tuple[str, str]]) -> str:
        return f"```math\n{self.notation.aligned(rows)}\n```"
