"""Reading a large, regular text table with polars. Anything irregular is left to the careful reader."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import polars as pl

from probwork.base.errors import ProbworkError
from probwork.files.cells import split_cells, tidied
from probwork.files.columns import PLAIN_NUMBER, SAFE_LENGTH, Array, Cells, TextTable, are_measurements
from probwork.files.declared import with_orange_header
from probwork.files.layout import Layout, is_total, lay_out

_HEAD, _PIECE = 50_000, 250_000
_QUOTED = re.compile(r' *"((?:[^"]|"")*)" *')


def plain_table(saved: bytes, name: str, names: Sequence[str] | None, keeps_text: bool) -> TextTable | None:
    """The table, if it is UTF-8 with one whole row on each line and no separator inside quotes."""
    try:
        head = saved[: saved.rfind(b"\n", 0, _HEAD) + 1].decode()
        sheet = with_orange_header(split_cells(head, name))
        layout = lay_out(sheet, names)
        if sheet.separator == " " or "\0" in head:
            return None
        first = layout.body[0].number
        frame = _frame(saved, head, first, sheet.separator, layout, keeps_text)
    except (UnicodeDecodeError, ProbworkError, pl.exceptions.PolarsError):
        return None
    if frame is None:
        return None
    columns = [column for column in map(_column, frame) if column is not None]
    if len(columns) < frame.width or _has_odd_row(columns, layout.headings):
        return None
    numbers = np.arange(first, first + frame.height)
    is_declared = sheet.headings is not None
    return TextTable(name, layout.headings, columns, numbers, sheet.separator, layout.notes, is_declared)


def _frame(
    saved: bytes, head: str, first: int, separator: str, layout: Layout, keeps_text: bool
) -> pl.DataFrame | None:
    above = "".join(line + "\n" for line in head.split("\n")[: first - 1])
    columns = zip(*(row.cells for row in layout.body), strict=True)
    schema = {
        str(place): pl.String()
        if not keeps_text and _is_measured(cells)
        else pl.Categorical(pl.Categories.random())
        for place, cells in enumerate(columns)
    }
    frame = pl.read_csv(
        saved, has_header=False, separator=separator, quote_char=None, skip_lines=first - 1, schema=schema
    )
    blank_lines = saved[-100:].removeprefix(saved[-100:].rstrip(b"\r\n")).count(b"\n") - 1
    frame = frame.head(frame.height - max(blank_lines, 0))
    # polars refuses a long row but pads a short one, which only the number of separators betrays.
    pieces = np.array_split(np.frombuffer(saved, np.uint8), len(saved) // _PIECE + 1)
    separators = sum(np.count_nonzero(piece == ord(separator)) for piece in pieces) - above.count(separator)
    return frame if separators == frame.height * (frame.width - 1) else None


def _is_measured(cells: Sequence[str]) -> bool:
    """Whether a column seems to be numbers that seldom repeat, which are quicker to read as floats."""
    different = set(cells) - {""}
    return 2 * len(different) > len(cells) and are_measurements(different)


def _column(cells: pl.Series) -> Cells | Array | None:
    if cells.dtype == pl.String:
        floats = cells.cast(pl.Float64, strict=False)
        is_faithful = (cells.str.len_bytes() <= SAFE_LENGTH) | (floats.cast(pl.String) == cells)
        if (cells.str.contains(PLAIN_NUMBER) & is_faithful).all():
            return floats.to_numpy()
        cells = cells.cast(pl.Categorical(pl.Categories.random()))
    assert isinstance(cells.dtype, pl.Categorical)
    raw = [text or "" for text in cells.dtype.categories.to_series()]
    codes = cells.to_physical().fill_null(len(raw)).to_numpy()
    texts = []
    for text in [*raw, ""] if cells.has_nulls() else raw:
        quoted = _QUOTED.fullmatch(text) if '"' in text else None
        if "\r" in text or (not quoted and text.lstrip().startswith('"')):
            return None
        texts.append(quoted[1].replace('""', '"') if quoted else text)
    return Cells(tidied(unicodedata.normalize("NFC", text) for text in texts), codes)


def _has_odd_row(columns: list[Cells | Array], headings: list[str]) -> bool:
    """Whether some row is blank, repeats the header or gives totals."""
    if isinstance(first := columns[0], Cells) and is_total(first.texts[first.codes[-1]]):
        return True
    return _has_row(columns, [""] * len(columns)) or _has_row(columns, headings)


def _has_row(columns: list[Cells | Array], row: list[str]) -> bool:
    found: Array | np.bool_ = np.True_
    for column, cell in zip(columns, row, strict=True):
        if isinstance(column, Cells) and cell in column.texts:
            found = found & np.array([text == cell for text in column.texts])[column.codes]
        elif isinstance(column, Cells) or cell:
            return False
        else:
            found = found & np.isnan(column)
    return bool(found.any())
