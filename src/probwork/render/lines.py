"""Lines of styled pieces, fitted to a terminal. Nothing here needs sympy."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TypeAlias

from rich.cells import cell_len, chop_cells

from probwork.base.errors import ProbworkError
from probwork.syntax import tree

# A style's name, or nothing, and its text. A front end chooses the colours.
Piece: TypeAlias = tuple[str, str]
Lines: TypeAlias = list[list[Piece]]
WIDTH = 80
# A front end may indent an answer by two columns.
ROOM = WIDTH - 2

# Control characters, those that turn the direction of a line, and those that are no characters at all.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SPACING = re.compile("[\t\n\r\u2028\u2029]")
# A short stretch in brackets or backticks is kept on one row, as a word is.
_WORD = re.compile(r"((?:\([^()]{1,28}\)|`[^`]{1,36}`|[^ ])*+) ")
_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "==": "=", "**": "^", " - ": " − "}
_TYPED_SIGN = re.compile(
    r'"[^"]*"|[<>!=]=|(?<=[\w)] )\*\*(?= [\w(])|(?<=[\w)])\*\*(?=[\w(])'
    r"|(?<=[\d)]) - | - (?=[\d(]|\w\b)|(?<=[\w)])\^[0-9]+(?![\w^!(]|\.\d)"
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", "^")
# Where a line of mathematics would best be broken: before the loosest sign.
_LOOSENESS = {"=": 4, "≈": 4, "|": 4, "or": 4, "and": 3, "+": 3, "−": 3, "of": 2, "/": 2, "×": 1}


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", _SPACING.sub(" ", text))


def with_signs(text: str) -> str:
    """Typed words as a book prints them, with ≥ for `>=`. What is in quotation marks is the user's own."""
    return _TYPED_SIGN.sub(_printed_sign, text)


def _printed_sign(typed: re.Match[str]) -> str:
    return typed[0].translate(_RAISED) if typed[0].startswith("^") else _SIGNS.get(typed[0], typed[0])


def width_of(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def padded(text: str, width: int, fill: str = " ") -> str:
    return text + fill * (width - width_of(text))


def clipped(text: str, width: int) -> str:
    text = printable(text)
    return text if width_of(text) <= width else chop_cells(text, width - 1)[0] + "…"


def plain(lines: Lines) -> str:
    return "\n".join("".join(text for _, text in line).rstrip() for line in lines)


def indented(lines: Lines, by: int = 2) -> Lines:
    return [[("", " " * by), *line] if line else line for line in lines]


def filled(text: str, width: int) -> list[str]:
    """The words of the text, as many to a row as fit."""
    rows: list[str] = []
    for word in _WORD.findall(printable(text) + " "):
        if rows and width_of(rows[-1]) + 1 + width_of(word) <= width:
            rows[-1] += f" {word}"
        else:
            rows += chop_cells(word, width) if width_of(word) > width else [word]
    return rows


def prose(text: str, style: str = "", width: int = ROOM) -> Lines:
    """Paragraphs, filled. An indented line is one to be typed, and keeps its indent."""
    lines: Lines = []
    for part in filter(None, text.split("\n")):
        is_typed = part.startswith("  ")
        rows: Lines = [
            [("rule" if is_typed else style, row)] for row in filled(part, width - 2 if is_typed else width)
        ]
        lines += indented(rows) if is_typed else rows
    return lines


def broken(text: str, width: int) -> Iterator[str]:
    """Mathematics in rows. It breaks outside brackets if it can, and the rows after the first hang."""
    start, hang = 0, ""
    depths = list(accumulate((c in "([{") - (c in ")]}") for c in text))
    while width_of(text[start : start + 2 * width]) > width - len(hang):
        fits = start + len(chop_cells(text[start : start + 2 * width], width - len(hang))[0])
        places = [at for at in range(start + 3, min(fits + 1, len(text) - 1)) if text[at] in " /·"]
        cut = max(places, key=lambda at: (-depths[at], _looseness(text, at, depths[at]), at), default=fits)
        yield hang + text[start:cut].rstrip()
        start, hang = cut + text.startswith(" ", cut), "  "
    yield hang + text[start:]


def _looseness(text: str, at: int, depth: int) -> int:
    *_, word, before = ["", *text[max(0, at - 20) : at].split(" ")]
    after = text[at + 1 : at + 7].partition(" ")[0]
    # A row that starts with the `=` of an event or of a Σ would look like the next side of the chain.
    if text[at] != " " or before in _LOOSENESS or (after == "=" and (depth or word == "from")):
        return -1
    starts_clause = (before.endswith(":") and before[0].isalpha()) or (
        before.endswith(",") and after in ("if", "where")
    )
    return 5 if starts_clause else _LOOSENESS.get(after, 3 * before.endswith(","))


def heading_words(heading: tree.Heading) -> str:
    return f"{heading.word.title()} {heading.label}".strip() + (f": {heading.title}" if heading.title else "")


def heading_text(heading: tree.Heading) -> Lines:
    return prose(heading_words(heading), "heading", WIDTH)


def error_text(error: ProbworkError, is_placed: bool = True) -> Lines:
    """The place, the line with a caret under the fault, and the mend. At a prompt, no place is needed."""
    span = error.span
    if span is None:
        return [*_placed("error", error.message), *indented(prose(error.mend))]
    name = span.source.name
    place = f"{name}:{span.line}:{span.column}" if name else f"line {span.line}, column {span.column}"
    line, column = printable(span.source.line_text(span.line)), span.column - 1
    before, after = line[:column], line[column:].rstrip()
    if width_of(before + after) > ROOM and width_of(before) > ROOM // 2:
        before = clipped(before[::-1], ROOM // 2)[::-1]
    after = clipped(after, ROOM - width_of(before))
    carets = "^" * max(1, width_of(after[: span.end - span.start]))
    quoted: Lines = [[("", before + after)], [("", " " * width_of(before)), ("error", carets)]]
    return [*_placed(place if is_placed else "error", error.message), *indented(quoted + prose(error.mend))]


def _placed(place: str, message: str) -> Lines:
    # The place is never broken, so that an editor can follow it.
    place = printable(f"{place}: ")
    if width_of(place) > WIDTH // 2:
        return [[("error", place)], *indented(prose(message))]
    first, *rest = (row for (_, row), *_ in prose("." * width_of(place) + message))
    return [[("error", place), ("", first[width_of(place) :])], *indented([[("", row)] for row in rest])]
