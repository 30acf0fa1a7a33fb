"""Changing some cells of a CSV file, and no other byte of it."""

import codecs
import io
import re
from collections.abc import Mapping
from itertools import accumulate

from probwork.base.errors import ProbworkError
from probwork.files.cells import Sheet, saved_cells

_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def with_column(saved: bytes, sheet: Sheet, place: int, cells: Mapping[int, str]) -> bytes:
    """The file that `sheet` was read from, with these ASCII cells, by their rows' numbers, in one column."""
    # Every other encoding that is read spells ASCII alike, and Latin-1 gives any bytes back as they were.
    codec = _WIDE.get(saved[:2], "latin-1")
    text = saved.decode(codec)
    starts = [0, *accumulate(map(len, io.StringIO(text, newline="")))]
    pieces, copied = [], 0
    for number, cell in sorted(cells.items()):
        start, end, missing = _field(text, starts[number - 1], place, sheet.separator)
        is_quoted = sheet.separator in cell or text.startswith('"', start, end)
        pieces += [text[copied:start], sheet.separator * missing, f'"{cell}"' if is_quoted else cell]
        copied = end
    changed = "".join([*pieces, text[copied:]]).encode(codec)
    wanted = _filled(sheet) | {
        (down, place): cells[row.number] for down, row in enumerate(sheet.rows) if row.number in cells
    }
    if _filled(saved_cells(changed, sheet.name)) != wanted:
        raise ProbworkError(
            f"{sheet.name} cannot be filled in without changing its other cells.",
            mend="Export it again, or save it as CSV in UTF-8.",
        )
    return changed


def _field(text: str, start: int, place: int, separator: str) -> tuple[int, int, int]:
    """Where a field of the record at `start` begins and ends, and how many fields a short record lacks."""
    field = re.compile(rf'(?: *"(?:[^"]|"")*+")?[^{re.escape(separator)}\r\n]*')
    while True:
        found = field.match(text, start)
        assert found is not None
        if not place:
            return start, found.end(), 0
        if not text.startswith(separator, found.end()):
            return found.end(), found.end(), place
        start, place = found.end() + 1, place - 1


def _filled(sheet: Sheet) -> dict[tuple[int, int], str]:
    rows = enumerate(sheet.rows)
    return {(down, across): cell for down, row in rows for across, cell in enumerate(row.cells) if cell}
