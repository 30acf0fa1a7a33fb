"""Writing a table as CSV, TSV or xlsx, so that a spreadsheet never takes its text for a formula or a date."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from probwork.base.errors import ProbworkError
from probwork.files.text import writing

Cell: TypeAlias = str | int | float

_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?%?|[-+]")
_FORMULA_OR_DATE = re.compile(r"\s*[-+=@]|[\t\r]|[0-9]{1,2} ?[-/] ?[0-9]{1,4}$")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[-/ ]?[0-9]"
_ANY_CONVERSION = re.compile(rf"{_FORMULA_OR_DATE.pattern}|\(?[0-9]|{_MONTH}")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_576, 16_384, 32_767


class Verbatim(str):
    """Text, such as a student's answer, that is never a date, a time or a number however like one it is."""


def _needs_guard(text: str) -> bool:
    risky = _ANY_CONVERSION if isinstance(text, Verbatim) else _FORMULA_OR_DATE
    return risky.match(text) is not None and _NUMBER.fullmatch(text) is None


def unguarded(text: str) -> str:
    """A cell without the apostrophe that kept it from being a formula or a date."""
    return text[1:] if text.startswith("'") and _needs_guard(Verbatim(text[1:])) else text


def write_cells(
    path: Path, rows: Iterable[Sequence[Cell]], inputs: Iterable[Path] = (), separator: str = ","
) -> None:
    """Write the rows whole or not at all, and never over an input. The path's ending gives the format."""
    ending = path.suffix.casefold()
    if ending in (".xls", ".ods", ".xlsm", ".xlsb"):
        raise ProbworkError(f"`{path}` cannot be written in that format.", mend="End it in .csv or .xlsx.")
    with writing(path, inputs) as scratch:
        if ending == ".xlsx":
            scratch.write_bytes(_workbook(list(rows)))
        else:
            text = separated(rows, "\t" if ending == ".tsv" else separator)
            # Without a byte order mark, Excel reads accents in the Windows code page.
            scratch.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def separated(rows: Iterable[Sequence[Cell]], separator: str = ",", line_end: str = "\r\n") -> str:
    """The rows as CSV text. Text such as `=1+1` or `3/5` gets an apostrophe, which `read_cells` takes off."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(
        [f"'{cell}" if isinstance(cell, str) and _needs_guard(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def require_fits_workbook(rows: Sequence[Sequence[object]]) -> None:
    longest = max((len(cell) for row in rows for cell in row if isinstance(cell, str)), default=0)
    if len(rows) > _SHEET_ROWS or max(map(len, rows), default=0) > _SHEET_COLUMNS or longest > _CELL_LENGTH:
        raise ProbworkError("This table is too large for a workbook.", mend="Write it to a .csv file.")


def _workbook(rows: list[Sequence[Cell]]) -> bytes:
    from xlsxwriter import Workbook

    require_fits_workbook(rows)
    with Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if cell != "":
                    write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                    write(down, across, cell, bold if down == 0 else None)
        sheet.freeze_panes(1, 0)
    return saved.getvalue()
