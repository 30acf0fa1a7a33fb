"""One sheet of a workbook, read by calamine in a process of its own.

A few kilobytes can ask calamine for all the memory, or make it panic, and either would take its process down.
A browser has no processes. There the page's worker is what goes down, and the page starts another.
"""

import io
import os
import pickle
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from probwork.base import limits
from probwork.base.errors import ProbworkError, did_you_mean, listing
from probwork.files.reading import MEGABYTE, check_unpacked

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_SAVE_AGAIN = "Save it again, as xlsx or CSV."


class Page(NamedTuple):
    """The rows that are not blank, by their numbers. An error cell is its text, such as `#DIV/0!`."""

    rows: dict[int, list[object]]
    notes: tuple[str, ...]


def read_page(saved: bytes, name: str, wanted: str | int | None) -> Page:
    """The sheet with this name or place, or else the first that is shown and holds a table."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(saved)) as parts:
        check_unpacked(sum(part.file_size for part in parts.infolist()), len(saved), name)
    read = _read_here if sys.platform == "emscripten" else _read_apart
    return read(saved, name, wanted)


def _read_here(saved: bytes, name: str, wanted: str | int | None) -> Page:
    import_module("python_calamine")  # A failed download is no fault of the workbook's.
    try:
        return _page(saved, name, wanted)
    except ProbworkError:
        raise
    except BaseException as fault:  # A panic is no Exception, and its class cannot be imported.
        raise _crash(repr(fault), name) from None


def _read_apart(saved: bytes, name: str, wanted: str | int | None) -> Page:
    try:
        reader = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((saved, name, wanted)),
            capture_output=True,
            check=False,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "RUST_BACKTRACE": "0"},
            timeout=limits.WORKBOOK_TIME.most * max(1, len(saved) / MEGABYTE),
        )
    except subprocess.TimeoutExpired:
        raise limits.WORKBOOK_TIME.passed(name) from None
    if reader.returncode:
        raise _crash(reader.stderr.decode(errors="replace"), name)
    outcome: Page | ProbworkError = pickle.loads(reader.stdout)
    if isinstance(outcome, ProbworkError):
        raise outcome
    return Page(*outcome)


def _crash(last_words: str, name: str) -> ProbworkError:
    if "memory" in last_words.casefold():
        return limits.WORKBOOK_MEMORY.passed(name)
    if "TimeDelta" in last_words:
        return ProbworkError(
            f"{name} has a cell that is formatted as a date or a time, and holds a number too large for one.",
            mend="A spreadsheet shows it as `####`. Format it as a number, or save the sheet as CSV.",
        )
    return ProbworkError(f"{name} cannot be read as a workbook.", mend=_SAVE_AGAIN)


def _page(saved: bytes, name: str, wanted: str | int | None) -> Page:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return _chosen_page(CalamineWorkbook.from_filelike(io.BytesIO(saved)), name, wanted)
    except CalamineError as error:
        if str(error).startswith("Cell limit"):
            raise limits.SHEET_CELLS.passed(name) from None
        raise ProbworkError(f"{name} cannot be read as a workbook: {error}.", mend=_SAVE_AGAIN) from None


def _chosen_page(book: "CalamineWorkbook", name: str, wanted: str | int | None) -> Page:
    from python_calamine import CellError, SheetVisibleEnum

    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    hidden = [title for title in book.sheet_names if title not in shown]
    titles = shown if wanted is None else [_title(shown, hidden, wanted, name)]
    sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled and hidden and wanted is None:
        raise ProbworkError(
            f"{name} is empty but for its hidden sheets: {listing(hidden)}.", mend="Unhide one, or name it."
        )
    if not filled:
        return Page({}, ())
    # A cover sheet of a line or two is not the table.
    sheet = min(filled, key=lambda each: min(each.height, each.width) < 2)
    limits.SHEET_CELLS.check((sheet.total_height + 1) * (sheet.total_width + 1), name)
    grid: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = {
        number: [cell.value if isinstance(cell, CellError) else cell for cell in cells]
        for number, cells in enumerate(grid, 1)
        if cells.count("") < len(cells)
    }
    has_others = wanted is None and bool(filled[1:] or hidden)
    return Page(rows, (f"{name} has several sheets, and `{sheet.name}` was read.",) if has_others else ())


def _title(shown: list[str], hidden: list[str], wanted: str | int, name: str) -> str:
    """A place counts the tabs that a spreadsheet shows, so a hidden sheet is read only by its name."""
    if isinstance(wanted, int) and 1 <= wanted <= len(shown):
        return shown[wanted - 1]
    for title in (*shown, *hidden):
        if str(wanted).casefold() == title.strip().casefold():
            return title
    mend = did_you_mean(str(wanted), [*shown, *hidden]) or f"Its sheets are {listing(shown)}."
    raise ProbworkError(f"{name} has no sheet `{wanted}`.", mend=mend)


def _serve() -> None:
    # Not every system can limit a process's memory, and this one may have a lower limit already.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.WORKBOOK_MEMORY.most * MEGABYTE,) * 2)
    try:
        # As a plain tuple, since the parent does not know this module as `__main__`.
        outcome: object = tuple(_page(*pickle.load(sys.stdin.buffer)))
    except ProbworkError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
