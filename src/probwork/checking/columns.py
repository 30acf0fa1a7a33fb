"""The column that holds a question's answers, and the answers inside a cell that Moodle wrote."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from probwork.checking.marks import Response
from probwork.files.cells import NumberCell, Row

_TIME_OR_ADDRESS = re.compile(r"(?:\d+\W+\w+\W+\d+|\w+ \d+, \d+)\W*[ T]\d\d?:\d\d.{0,14}|\S+@\S+\.\S+")
# A word in any script. The `X=1:` that starts a student's table is none.
_WORD = r"(?:[A-Za-z]|[^\x00-\x7f\s\d]){2,}"
_CLOZE_GAP = re.compile(rf"(?:^|; ){_WORD} ?\d+\s?:(?: |$|(?=;))")
_FIRST_GAP = re.compile(rf"{_WORD} ?1\s?:")
_KNOWN_GAP = re.compile(r"(?i)(?:part[ei]?e?|teil|deel|del|osa|część|část|часть) 1")
_STACK_INPUT = re.compile(r"(?:^|; )\w+: (.*?) ?\[(?:score|valid|invalid|blank)\](?=;|$)|; ans\w*: ?(?=;|$)")


class Basis(StrEnum):
    """Why a column was taken for a question."""

    OPTION = "option"
    ID = "id"
    TEXT = "text"
    ORDER = "order"


_REASONS = {
    Basis.OPTION: "as `--answers` says",
    Basis.ID: "by its id",
    Basis.TEXT: "by its text",
    Basis.ORDER: "by its place in the key's order",
}


class Shown(NamedTuple):
    """What an export tells of the question that a student was given."""

    text: str
    right: Response


class Column(NamedTuple):
    """`part` counts from 1 the answers in a cell that has several, and is 0 for the whole cell.

    Moodle may give the question's text, and its right answer, in the columns at `text_at` and `right_at`.
    """

    place: int
    heading: str
    basis: Basis
    part: int = 0
    is_cloze: bool = False
    text_at: int | None = None
    right_at: int | None = None

    def __str__(self) -> str:
        heading = " ".join(self.heading.split())
        shown = f" (`{heading[:60]}{'…' if heading[60:] else ''}`)" if heading else ""
        return f"{f'part {self.part} of ' if self.part else ''}column {letters(self.place)}{shown}"

    @property
    def told(self) -> str:
        return f"{self}, {_REASONS[self.basis]}"

    def json(self) -> dict[str, Any]:
        return {
            "column": letters(self.place),
            "heading": self.heading,
            "part": self.part or None,
            "by": self.basis,
        }

    def response(self, row: Row) -> Response:
        return self._response(cell_at(row, self.place))

    def shown(self, row: Row) -> Shown:
        text = self.heading if self.text_at is None else cell_at(row, self.text_at)
        return Shown(text, self._response("" if self.right_at is None else cell_at(row, self.right_at)))

    def _response(self, cell: str) -> Response:
        if (parts := parts_of(cell, self.is_cloze)) == [cell]:
            return Response(str(cell), isinstance(cell, NumberCell))
        return Response(", ".join(parts[self.part - 1 : self.part] if self.part else parts))


def letters(place: int) -> str:
    """As a spreadsheet names the column at this place: A for 0, and AA for 26."""
    before, last = divmod(place, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def cell_at(row: Row, place: int) -> str:
    return row.cells[place] if place < len(row.cells) else ""


def is_time_or_address(cell: str) -> bool:
    return len(cell) < 100 and _TIME_OR_ADDRESS.fullmatch(cell) is not None


def parts_of(cell: str, is_cloze: bool = False) -> list[str]:
    """The gaps of a cloze question, the inputs of a STACK question, or else the cell itself."""
    if ":" not in cell:
        return [cell]
    if cell.startswith("Seed: ") or "[score]" in cell:
        return _STACK_INPUT.findall(re.sub(r"^Seed: \d+", "", cell)) or [""]
    if _FIRST_GAP.match(cell) and (is_cloze or _KNOWN_GAP.match(cell)):
        return [part.strip() for part in _CLOZE_GAP.split(cell)[1:]] or [cell]
    return [cell]


def are_cloze(cells: Sequence[str]) -> bool:
    """Whether all start as Moodle's `part 1:` does, with one word in whatever language."""
    starts = {start[0] if (start := _FIRST_GAP.match(cell)) else "" for cell in cells}
    return len(starts) == 1 and "" not in starts


def in_parts(column: Column, rows: Sequence[Row]) -> list[Column]:
    """A column for each answer that its cells hold."""
    most = max(len(parts_of(cell_at(row, column.place), column.is_cloze)) for row in rows)
    return [column._replace(part=part) for part in range(1, most + 1)] if most > 1 else [column]
