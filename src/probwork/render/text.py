"""Answers and errors for a terminal, as lines of styled pieces."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from probwork import exact
from probwork.answers import Answer, Chain, Equation, Grid, Line, Note, Status, Step, maths
from probwork.errors import ProbworkError, listing
from probwork.render.notation import number_text, written
from probwork.syntax import tree

# A style's name, or nothing, and its text. A front end chooses the colours.
Piece: TypeAlias = tuple[str, str]
Lines: TypeAlias = list[list[Piece]]
WIDTH = 80
DIGITS = 4


def plain(lines: Lines) -> str:
    return "\n".join("".join(text for _, text in line).rstrip() for line in lines)


def indented(lines: Lines, by: int = 2) -> Lines:
    return [[("", " " * by), *line] if line else line for line in lines]


def prose(text: str, style: str = "", width: int = WIDTH - 2) -> Lines:
    parts = (
        textwrap.wrap(part, width, break_long_words=False, break_on_hyphens=False)
        for part in text.split("\n")
    )
    return [[(style, line)] for part in parts for line in part]


def heading_text(heading: tree.Heading) -> Lines:
    words = f"{heading.word.title()} {heading.label}".strip() + f": {heading.title}" * bool(heading.title)
    return [[("heading", words)]]


def steps_text(steps: Iterable[Step]) -> Lines:
    lines: Lines = []
    for step in steps:
        lines += [
            *prose(step.title, "rule"),
            *indented([row for line in step.lines for row in line_text(line)]),
            [],
        ]
    return lines[:-1]


def line_text(line: Line) -> Lines:
    if isinstance(line, Note):
        return prose(line.text, width=WIDTH - 4)
    rows = (
        _grid(line) if isinstance(line, Grid) else _chain(line.chain if isinstance(line, Equation) else line)
    )
    return [[("", row)] for row in rows]


def sides_of(chain: Chain) -> list[tuple[str, maths.Math]]:
    """Each side with the sign before it. A side that reads as the one before it does is left out."""
    kept: list[tuple[str, maths.Math]] = []
    for side in chain.sides:
        if not kept or chain.sign != "=" or written(side) != written(kept[-1][1]):
            kept.append(("≈" if chain.sign == "=" and _is_rounded(side) else chain.sign, side))
    return kept


def _is_rounded(side: maths.Math) -> bool:
    if not isinstance(side, maths.Approximate) or exact.unknowns_in(side.number):
        return False
    return not exact.decimal(side.number, side.figures)[1]


def _chain(chain: Chain) -> Iterator[str]:
    (_, first), *rest = sides_of(chain)
    name, sides = written(first), [f"{sign} {written(side)}" for sign, side in rest]
    remark = f"   ({chain.remark})" * bool(chain.remark)
    if len(whole := " ".join([name, *sides]) + remark) <= WIDTH - 4 - 12 * (len(sides) > 2):
        yield whole
        return
    margin = len(name) + 1 if len(name) <= 28 and sides else 2
    rows = [row for side in sides for row in _wrapped(side, WIDTH - 4 - margin)]
    if margin == 2:
        yield from _wrapped(name, WIDTH - 4)
    for place, row in enumerate(rows):
        yield (
            (name if place == 0 and margin > 2 else "").ljust(margin)
            + row
            + remark * (place == len(rows) - 1)
        )


def _wrapped(text: str, width: int) -> Iterator[str]:
    """A long side breaks before a sign, outside brackets if it can."""
    while len(text) > width:
        breaks = [at for at in range(3, width) if text[at : at + 3] in (" + ", " − ", " × ", " / ")]
        if not breaks:
            break
        cut = max(
            breaks,
            key=lambda at: (text.count("(", 0, at) == text.count(")", 0, at), text[at + 1] in "+−", at),
        )
        yield text[:cut]
        text = "  " + text[cut + 1 :]
    yield text


def _grid(grid: Grid) -> Iterator[str]:
    rows = [
        [cell if isinstance(cell, str) else written(cell) for cell in row]
        for row in (grid.header, *grid.rows, grid.footer)
        if row
    ]
    widths = [
        max(len(row[column]) for row in rows if column < len(row)) for column in range(max(map(len, rows)))
    ]
    rule = "  ".join("─" * width for width in widths)
    for place, row in enumerate(rows):
        if (place == 1 and grid.header) or (grid.footer and place == len(rows) - 1):
            yield rule
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False))


def value_text(value: Any, digits: int = DIGITS) -> str:
    """A value with its decimal: `7/10 = 0.7`, `2/3 ≈ 0.6667`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        items = (number_text(item) if exact.is_number(item) else value_text(item) for item in value)
        return f"[{', '.join(items)}]"
    if not exact.is_number(value):
        return str(value)
    value, text = exact.tidy(value), number_text(value)
    if exact.unknowns_in(value) or text.endswith("∞") or (isinstance(value, int) and "…" not in text):
        return text
    decimal, is_exact = exact.decimal(value, digits)
    return f"{text} {'=' if is_exact else '≈'} {decimal.replace('-', '−', decimal.startswith('-'))}"


def bounds_text(answer: Answer) -> str:
    low = "" if answer.low.is_infinite else f"{number_text(answer.low)} {'<' if answer.low_open else '≤'} "
    high = (
        "" if answer.high.is_infinite else f" {'<' if answer.high_open else '≤'} {number_text(answer.high)}"
    )
    return f"{low}{answer.question}{high}" if low or high else f"{answer.question} can be any number"


def headline(answer: Answer, digits: int = DIGITS) -> str:
    """The answer in one line, without the reasons."""
    question = answer.question
    match answer.status:
        case Status.EXACT if isinstance(answer.value, bool):
            return f"{question}: {value_text(answer.value)}"
        case Status.EXACT | Status.ASSUMED:
            value = value_text(answer.value, digits)
            said = (
                value
                if value.partition(" ")[0] == question
                else f"{question}{':' if question.startswith('least ') else ' ='} {value}"
            )
            return (
                said
                + f", where {listing(answer.where)}" * bool(answer.where)
                + f", {answer.message}" * (answer.status is Status.ASSUMED)
            )
        case Status.SEVERAL:
            return f"{question} = {'  or  '.join(value_text(value, digits) for value in answer.values)}"
        case Status.RANGE:
            return f"The facts leave it open: {bounds_text(answer)}"
        case Status.TABLE:
            return question
    return f"{question}: {answer.verdict or answer.status}".removeprefix(": ")


def remarks(answer: Answer) -> list[str]:
    """The sentences that follow the headline."""
    said = [answer.message] if answer.message and answer.status is not Status.ASSUMED else []
    if answer.status is Status.ASSUMED:
        said += [f"Without that, {bounds_text(answer)}.", f"To say so, add the line `{answer.assuming}`."]
    if answer.needs:
        said.append(f"To settle it, state {listing(answer.needs)}.")
    return [*said, *(f"Note: {note}" for note in answer.notes)]


def entries_grid(answer: Answer, digits: int = DIGITS) -> Grid:
    return Grid(
        (),
        tuple(
            (value_text(key).partition(" = ")[0].partition(" ≈ ")[0], value_text(value, digits))
            for key, value in answer.entries.items()
        ),
    )


def result_text(answer: Answer, digits: int = DIGITS) -> Lines:
    good = answer.status in (Status.EXACT, Status.SEVERAL, Status.TABLE)
    style = "result" if good else "error" if answer.status in (Status.ERROR, Status.CONTRADICTION) else "open"
    lines = [[(style, headline(answer, digits))]]
    if answer.entries:
        lines += indented(line_text(entries_grid(answer, digits)))
    lines += indented([[("faint", f"line {span.line}: "), ("", span.text)] for span in answer.clashing])
    return lines + indented([line for remark in remarks(answer) for line in prose(remark, width=WIDTH - 4)])


def answer_text(answer: Answer, digits: int = DIGITS) -> Lines:
    return [*steps_text(answer.steps), *[[]] * bool(answer.steps), *result_text(answer, digits)]


def error_text(error: ProbworkError) -> Lines:
    """The place, the line with a caret under the fault, and the mend."""
    span = error.span
    if span is None:
        return [[("error", "error: "), ("", error.message)], *indented(prose(error.mend))]
    place = (
        f"{span.source.name}:{span.line}:{span.column}"
        if span.source.name
        else f"line {span.line}, column {span.column}"
    )
    line = span.source.line_text(span.line).replace("\t", " ")
    start = max(0, span.column - 1 - WIDTH // 2) if len(line) > WIDTH else 0
    shown, column = line[start : start + WIDTH - 2], span.column - 1 - start
    carets = "^" * max(1, min(span.end - span.start, len(shown) - column))
    quoted: Lines = [[("", shown)], [("", " " * column), ("error", carets)]]
    return [[("error", f"{place}: "), ("", error.message)], *indented(quoted + prose(error.mend))]
