"""A dataset from a file, from a typed table or from a crosstab."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.base.source import Span
from probwork.files.cells import Row, Sheet, split_cells
from probwork.files.columns import by_column, read_table
from probwork.files.layout import is_total
from probwork.model.values import Label, as_rational
from probwork.solvers.learning.tables.arrays import integers
from probwork.solvers.learning.tables.cells import typed
from probwork.solvers.learning.tables.dataset import Dataset, Reading
from probwork.solvers.learning.tables.headers import (
    require_no_header,
    require_one_header,
    require_one_saved_header,
)

# A remark is a line of its own, or is set off by two spaces, so that a cell may hold `#1` or `item # 3`.
_REMARK = re.compile(r"(?m)(?:^[ \t]*|  +)(?:#|//)(?: (?![,;]).*)?$")
_COUNT = "the count"


def from_file(
    path: Path,
    reading: Reading,
    columns: Sequence[str] | None = None,
    sheet: str | int | None = None,
    area: str | None = None,
) -> Dataset:
    table = read_table(path, sheet, area, columns)
    if not table.is_declared:
        (require_one_saved_header if columns is None else require_no_header)(table)
    return replace(typed(table, reading), path=path)


def _typed_sheet(rows: Span) -> Sheet:
    """Its rows are numbered from 1 below the header, as a student would count them."""
    lines = _REMARK.sub("", rows.typed).split("\n")
    return split_cells("\n".join(line.strip(" ") for line in lines), "the table", first_line=0)


def from_text(rows: Span, reading: Reading) -> Dataset:
    table = by_column(_typed_sheet(rows))
    require_one_header(table)
    return typed(table, reading)


def from_crosstab(rows: Span, down: str, across: str) -> Dataset:
    """One weighted row for each cell. Totals, if they are typed, must be right."""
    sheet = _typed_sheet(rows)
    if len(sheet.rows) < 2:
        raise ProbworkError("A crosstab needs a row of headings and a row of counts.", mend="Add them.")
    header, *body = sheet.rows
    # The corner may be left out.
    headings = header.cells[1:] if len(header.cells) >= len(body[0].cells) else header.cells
    cells = []
    for row in body:
        if len(row.cells) != len(headings) + 1 or not all(row.cells) or not all(headings):
            mend = f"Give it a name and then {len(headings)} counts, one under each heading."
            raise sheet.fault(row.number, "does not fill the crosstab.", mend)
        cells += [
            Row(row.number, [row.cells[0], *pair]) for pair in zip(headings, row.cells[1:], strict=True)
        ]
    _check_totals(sheet, cells)
    kept = [cell for cell in cells if not any(map(is_total, cell.cells[:2]))]
    table = by_column(replace(sheet, rows=kept), [down, across, _COUNT])
    # Each heading is typed once, so `AA` and `Aa` can only be two values.
    return weighted(typed(table, Reading(keep_case=True)), _COUNT)


def _check_totals(sheet: Sheet, cells: list[Row]) -> None:
    counts = {}
    for number, (down, across, text) in cells:
        count = exact.read_number(text)
        if count is None or (down, across) in counts:
            fault = f"has `{text}` for a count." if count is None else f"gives `{down}` and `{across}` again."
            raise sheet.fault(number, fault, "Give one number for each pair of values.")
        counts[down, across] = count
    inner = {pair: count for pair, count in counts.items() if not any(map(is_total, pair))}
    for number, (down, across, text) in cells:
        if (down, across) not in inner:
            total = sum(
                count
                for (row, column), count in inner.items()
                if (row == down or is_total(down)) and (column == across or is_total(across))
            )
            if total != counts[down, across]:
                message = f"has the total {text}, but its cells add up to {exact.decimal(total, 12)[0]}."
                raise sheet.fault(number, message, "Mend a count, or leave out the totals.")


def weighted(dataset: Dataset, heading: str | None) -> Dataset:
    """The dataset with one of its columns, if any is named, taken as the weights of the rows."""
    if heading is None:
        return dataset
    column, mend = dataset.column(heading), "A weight is a count or a share, 0 or more."
    dataset.require_numbers(column.name, mend)
    weights = [column.value(row) for row in range(len(dataset))]
    for row, weight in enumerate(weights):
        if weight is None or as_rational(weight) < 0:
            raise dataset.fault(column.name, row, "is empty." if weight is None else "is negative.", mend)
    if not any(weights):
        raise ProbworkError(f"Every weight in {dataset.name} is 0.", mend=mend)
    others = dataset.only(name for name in dataset.columns if name != Label(heading))
    notes = tuple((None if name == column.name else name, note) for name, note in dataset.notes)
    others = replace(
        others, weights=integers([*map(as_rational, column.values)]).take(column.codes), notes=notes
    )
    return others.take(np.flatnonzero(column.units.counts))
