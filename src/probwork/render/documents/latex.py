"""A LaTeX article that plain pdflatex compiles."""

from collections.abc import Sequence
from typing import ClassVar

from probwork.answers.figures import Drawing
from probwork.render.documents.document import Document
from probwork.render.drawing import scene_of
from probwork.render.drawing.tikz import tikz
from probwork.render.grids import Cells
from probwork.render.lines import filled
from probwork.render.phrases import Phrase
from probwork.render.typeset.latex import Latex
from probwork.render.typeset.tex import declarations, tex_text
from probwork.render.typeset.typed_tex import rewritten

_PREAMBLE = r"""\documentclass[fleqn]{article}
\usepackage[a4paper, margin=25mm]{geometry}
\usepackage{amsmath, amssymb, array, booktabs, iftex, longtable, tikz}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\else
  \usepackage{fontspec}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt plus 1pt}
\setlength{\mathindent}{1.5em}
\setlength{\LTleft}{1.5em}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{4pt}
\setcounter{LTchunksize}{200}
\AtBeginDocument{\setlength{\abovedisplayskip}{4pt}\setlength{\belowdisplayskip}{6pt}}
\allowdisplaybreaks[1]
\raggedright
\newcommand{\step}[1]{\par\addvspace{4pt}\textit{#1}\par\nopagebreak}
\newcommand{\result}[1]{\par\medskip\fbox{\parbox{0.98\linewidth}{\raggedright\strut#1}}\par\medskip}
\newcommand{\hanging}[2]{{\leftskip=2.4em\leavevmode\hskip-2.4em\sbox0{#1\ }\ifdim\wd0<2.4em\wd0=2.4em\fi\box0 #2\par}}
\newcommand{\worth}[1]{\unskip\nobreak\hfill\penalty50\quad\null\nobreak\hfill\mbox{\small#1}}
\newenvironment{typed}{\par\medskip\ttfamily\small\leftskip=1.5em\parskip=0pt}{\par\smallskip}
\newenvironment{shorttable}[1]{\par\hspace*{1.5em}\begin{tabular}{#1}}{\end{tabular}\par\smallskip}
\newenvironment{working}{\par\nopagebreak\vspace{-\baselineskip}\vspace{-\parskip}}{\par}
"""
_OTHER_SCRIPTS = r"""% pdflatex has few scripts, and prints the code point of a letter that it lacks.
% To print them all, use lualatex or xelatex, and name a font that has them with \setmainfont.
\makeatletter
\newcommand{\cyrillic}[1]{{\font\cyrillicfont=wncyr10 at \f@size pt\cyrillicfont\char#1}}
\makeatother
\newcommand{\codepoint}[1]{{\ttfamily\scriptsize[U+#1]}}
\ifPDFTeX
"""
# The characters that fit across a page, in a table and in a listing, and the width of one in a table.
_TABLE, _LISTING, _EM = 80, 82, 0.52
# A table of no more rows than this is kept on one page.
_SHORT_TABLE = 16


class LatexDocument(Document):
    notation: ClassVar[Latex] = Latex()

    def file(self, title: str, pages: Sequence[str]) -> str:
        body = "\n\\clearpage\\setcounter{page}{1}\n\n".join(pages)
        strange = "".join(f"  {line}\n" for line in declarations(body))
        scripts = f"{_OTHER_SCRIPTS}{strange}\\fi\n" if strange else ""
        return f"{_PREAMBLE}{scripts}\n\\begin{{document}}\n\n{body}\\mbox{{}}\n\\end{{document}}\n"

    def text(self, text: str) -> str:
        return tex_text(text)

    def tex(self, source: str) -> str:
        return rf"\({rewritten(source, self.notation)}\)"

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.text(text)}}}"

    def listing(self, lines: list[str]) -> str:
        rows = (self.text(row).replace(" ", "~") or "~" for line in lines for row in filled(line, _LISTING))
        return "\\begin{typed}\n" + "".join(f"{row}\\par\n" for row in rows) + r"\end{typed}"

    def table(self, cells: Cells) -> str:
        return "\n".join(self._part(*part) for part in cells.in_parts(_TABLE))

    def _part(self, cells: Cells, widths: list[int]) -> str:
        def row(phrases: Sequence[Phrase]) -> str:
            return " & ".join(map(self.phrase, phrases)) + r" \\ \addlinespace[5pt]"

        columns = (
            "l" if width == needed else rf">{{\raggedright\arraybackslash}}p{{{width * _EM}em}}"
            for width, needed in zip(widths, cells.widths(), strict=True)
        )
        head = [row(cells.header), r"\midrule"] if cells.header else []
        foot = [r"\midrule", row(cells.footer)] if cells.footer else []
        rows = [*head, *map(row, cells.rows), *foot]
        kind = "longtable" if len(rows) > _SHORT_TABLE else "shorttable"
        return "\n".join([rf"\begin{{{kind}}}{{@{{}}{''.join(columns)}}}", *rows, rf"\end{{{kind}}}"])

    def picture(self, drawing: Drawing, title: str) -> str:
        return tikz(scene_of(drawing, self.digits))

    def masthead(self, title: str, details: str = "") -> str:
        return rf"{{\LARGE {title}\par}}" + (f"\n\n{details}\\par\\medskip" if details else "")

    def passage(self, words: str, label: str | None = None, marks: str = "") -> str:
        words += rf"\worth{{{marks}}}" if marks else ""
        paragraph = rf"{words}\par" if label is None else rf"\hanging{{{label}}}{{{words}}}"
        return paragraph + r"\nopagebreak[3]"

    def heading(self, level: int, words: str) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{words}}}"

    def question(self, label: str, words: str) -> str:
        return r"\subsubsection*{" + (rf"{label}\quad " if label else "") + words + "}"

    def title(self, words: str) -> str:
        return rf"\step{{{words}}}"

    def paragraph(self, words: str) -> str:
        return rf"{{\leftskip=1.5em {words}\par}}"

    def result(self, style: str, words: str) -> str:
        return rf"\result{{{words}}}"

    def inline(self, rows: list[str]) -> str:
        return r"$\displaystyle " + "".join(rows) + "$"

    def display(self, rows: list[tuple[str, str]]) -> str:
        lines = " \\\\\n".join(f"  {{}}{left} &{right}" for left, right in rows)
        return f"\\begin{{working}}\\begin{{align*}}\n{lines}\n\\end{{align*}}\\end{{working}}"
