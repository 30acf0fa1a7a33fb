"""The lines that start with `>`: words, `$…$` mathematics and `{…}` expressions."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from probwork.base.errors import ProbworkError
from probwork.base.source import Span
from probwork.syntax import tree

_LINE = re.compile(r">[^\S\n]*(.*\S)?")
# The `>` that starts a later line of a paragraph, with the space around it.
_GAP = re.compile(r"\s*\n[^>]*>\s*")
_PIECE = re.compile(
    r"""\\(?P<escaped>[${}])
    | \$\$(?P<display>(?:\\.|[^$\\])+)\$\$
    # A price is no mathematics: `$5 and $10`, `$5-$10`, `${a} or ${b}`.
    | \$(?!\{[^$]*\$\{)(?P<tight>(?!\s)(?:\\.|[^$\\])+)(?<![\s(])\$(?!\d)
    | \$(?![\d{])(?P<loose>(?=[^$]*[\\=^_<≤≥(])(?:\\.|[^$\\])+)\$(?!\d)
    | (?P<command>\\[A-Za-z]+)\{
    | \{(?P<expression>(?:[^{}\n]|\{[^{}\n]*\})*)\}
    | (?P<brace>[{}])""",
    re.VERBOSE | re.DOTALL,
)
PLAIN_BRACES = r"For braces of its own, the text needs `\{` and `\}`."


def text(span: Span, read: Callable[[Span], tree.Node]) -> tree.Text:
    """`read` parses an expression."""
    lines = _LINE.finditer(span.source.text, span.start, span.end)
    runs = [list(run) for has_words, run in groupby(lines, lambda line: bool(line[1])) if has_words]
    paragraphs = (Span(span.source, run[0].start(1), run[-1].end(1)) for run in runs)
    return tree.Text(span, tuple(tuple(filter(None, _pieces(each, read))) for each in paragraphs))


def _pieces(paragraph: Span, read: Callable[[Span], tree.Node]) -> Iterator[str | tree.Node]:
    source, end = paragraph.source, paragraph.start
    for piece in _PIECE.finditer(source.text, paragraph.start, paragraph.end):
        yield _GAP.sub(" ", source.text[end : piece.start()])
        span, end = Span(source, *piece.span()), piece.end()
        if piece["escaped"]:
            yield piece["escaped"]
        elif piece["command"]:
            mend = "Put the formula between dollar signs, with no space just inside them."
            raise ProbworkError(f"`{piece['command']}` is TeX, outside `$…$`.", span, mend)
        elif piece["brace"]:
            raise ProbworkError(f"This `{piece[0]}` has no partner on its line.", span, PLAIN_BRACES)
        elif piece["expression"] is None:
            yield tree.Mathematics(span, _GAP.sub(" ", piece[piece.lastgroup or 0]).strip())
        else:
            yield _expression(span, read)
    yield _GAP.sub(" ", source.text[end : paragraph.end])


def _expression(braces: Span, read: Callable[[Span], tree.Node]) -> tree.Node:
    try:
        return read(Span(braces.source, braces.start + 1, braces.end - 1))
    except ProbworkError as error:
        mend = f"Put a name or a formula between them, as in `{{1 - p}}`. {PLAIN_BRACES}"
        raise ProbworkError(f"`{braces.text}` cannot be read. {error.message}", braces, mend) from None
