"""A dataset from Python's own tables: lists of rows, numpy arrays and data frames."""

import math
import numbers
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.files.columns import Array, Cells, TextTable, coded
from probwork.model.values import Label, Value
from probwork.solvers.learning.tables.arrays import largest, ratio
from probwork.solvers.learning.tables.cells import typed
from probwork.solvers.learning.tables.columns import Column, FloatColumn, shortest
from probwork.solvers.learning.tables.dataset import Dataset, Reading
from probwork.solvers.learning.tables.numerals import Mark
from probwork.solvers.learning.wording import counted

_WHOLE_FLOATS = 2**53


def value_of(cell: Any) -> Value | None:
    """A Python object as an exact value, or None if it is missing. A float means its shortest spelling."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, numbers.Rational):
        return ratio(int(cell.numerator), int(cell.denominator))
    if isinstance(cell, float | np.floating | Decimal):
        if math.isnan(cell):
            return None
        if Decimal(str(cell)).is_infinite():
            raise ProbworkError("A cell is infinite.", mend="Give a number, or None for a gap.")
        return shortest(float(cell)) if isinstance(cell, float) else exact.read_number(str(cell))
    return Label(str(cell).strip())


def as_cells(column: Any) -> Array | list[Any]:
    """One column. A list is left as it is, since numpy would turn its numbers to text or to floats."""
    if not hasattr(column, "__iter__"):
        raise ProbworkError(f"`{column}` is not a column.", mend="Give one value for each row.")
    if not hasattr(column, "__array__"):
        return list(column)
    cells = np.asarray(column)
    return cells[:, 0] if cells.ndim == 2 and cells.shape[1] == 1 else cells


def column_of(name: Label, cells: Array | list[Any], reads_text: bool = True) -> Column:
    """Text is read as a file's cells are, so that `"1.5"` is a number and `"?"` a gap."""
    if isinstance(cells, list) and set(map(type, cells)) <= {float}:
        cells = np.array(cells, float)
    if isinstance(cells, np.ndarray):
        if cells.ndim != 1:
            raise ProbworkError(f"`{name}` is not one column.", mend="Give one value for each row.")
        if cells.dtype.kind == "f" and cells.itemsize <= 8:
            return _of_floats(name, cells)
        if cells.dtype.kind in "iu" and largest(cells) < _WHOLE_FLOATS:
            return FloatColumn(name, cells.astype(float))
        cells = cells.tolist()
    try:
        different, codes = coded(cells)
    except TypeError:
        raise ProbworkError(
            f"A cell of `{name}` holds a collection.", mend="Give one value a cell."
        ) from None
    values = list(map(value_of, different))
    if reads_text and all(value is None or isinstance(value, Label) for value in values):
        texts = Cells(["" if value is None else str(value) for value in values], codes)
        table = TextTable("X", [str(name)], [texts], np.arange(len(codes)), ",", ())
        return typed(table, Reading(keep_case=True, decimal=Mark.POINT)).columns[name]
    short = Column.of(name, values)
    return Column(name, short.values, short.codes[codes])


def _of_floats(name: Label, floats: Array) -> Column:
    if np.isinf(floats).any():
        row = int(np.isinf(floats).argmax())
        raise ProbworkError(f"Row {row} of `{name}` is infinite.", mend="Give a number, or NaN for a gap.")
    if floats.itemsize < 8:
        # A narrow float has a shortest spelling of its own, which widening it would lose.
        different, codes = np.unique(floats, return_inverse=True)
        floats = different.astype(str).astype(float)[codes]
    return FloatColumn(name, np.array(floats))


def _by_column(table: Any) -> tuple[list[Any] | None, list[Array | list[Any]]]:
    """A table's headings, if it has any, and its columns."""
    if hasattr(table, "columns") or isinstance(table, Mapping):
        headings = list(table if isinstance(table, Mapping) else table.columns)
        return headings, [as_cells(table[heading]) for heading in headings]
    if hasattr(table, "__array__") and (array := np.asarray(table)).ndim in (1, 2):
        return None, list(array.T) if array.ndim == 2 else [array]
    if hasattr(table, "shape") or isinstance(table, str) or not hasattr(table, "__iter__"):
        raise ProbworkError("This is not a table.", mend="Give a list of rows, a 2-D array or a data frame.")
    rows = list(table)
    if rows and all(isinstance(row, Mapping) for row in rows):
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        return headings, [[row.get(heading) for row in rows] for heading in headings]
    rows = [
        row if isinstance(row, Sequence | np.ndarray) and not isinstance(row, str) else [row] for row in rows
    ]
    for place, row in enumerate(rows):
        if len(row) != len(rows[0]):
            message = f"Row {place} has {counted(len(row), 'cell')}, but row 0 has {len(rows[0])}."
            raise ProbworkError(
                message, mend="Give every row one cell for each feature, with None for a gap."
            )
    return None, list(map(list, zip(*rows, strict=True)))


def dataset_of(table: Any, names: Sequence[Label] | None = None) -> Dataset:
    """Rows are numbered from 0. With the `names` that a model was fitted to, the columns are matched to them."""
    headings, cells = _by_column(table)
    if names is not None and headings is None:
        if cells and len(cells) != len(names):
            message = f"The model has {counted(len(names), 'feature')}, but these rows have {len(cells)}."
            raise ProbworkError(message, mend="Give a list of whole rows, even for one row: `[[1, 2]]`.")
        headings, cells = list(names), cells or [[] for _ in names]
    if headings is None or headings == list(range(len(cells))):
        headings = (
            list(names or ()) if len(names or ()) == len(cells) else [f"x{at}" for at in range(len(cells))]
        )
    labels = [Label(str(heading)) for heading in headings]
    if len(set(labels)) < len(labels) or len(set(map(len, cells))) != 1:
        raise ProbworkError(
            "X needs columns of one length, each with its own name.", mend="Give at least one."
        )
    columns = {name: column_of(name, column) for name, column in zip(labels, cells, strict=True)}
    return Dataset("X", columns, np.arange(len(cells[0])))
