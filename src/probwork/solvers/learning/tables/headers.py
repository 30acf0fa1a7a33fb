"""Telling a header from a row of data. Taking either for the other would change every count."""

import math
import re

import numpy as np

from probwork.base.errors import ProbworkError
from probwork.files.columns import Array, Cells, TextTable
from probwork.solvers.learning.tables.cells import GAPS, NUMBER_GAPS
from probwork.solvers.learning.tables.numerals import marks_of

_LONGEST_HEADING = 60
_SAMPLE = 200
# How rare a first row must be, as data, to be called a header. Less will do where a column has no name.
_RARE, _RARE_UNDER_A_GAP = 0.1, 0.5
_YEAR = re.compile("(?:18|19|20)[0-9]{2}")


def require_one_header(table: TextTable) -> None:
    if _has_data_for_header(table):
        raise ProbworkError(
            f"The first row of {table.name} looks like data, not a header.",
            mend="Add a header, or name the columns with `columns = [a, b, c]`.",
        )
    words = _words_above_numbers(table)
    if words and all(map(_starts_unlike_the_rest, table.columns)):
        raise ProbworkError(
            f"Row {table.row_numbers[0]} of {table.name} looks like units or a second header: "
            f"`{words[0]}` is above numbers.",
            mend="Delete that row, or start below it with `range` and name the columns with `columns`.",
        )


def require_one_saved_header(table: TextTable) -> None:
    """A file's header may have a second row even above words, as a survey's or a merged one has."""
    require_one_header(table)
    if not all(map(_starts_unlike_the_rest, table.columns)):
        return
    columns = zip(table.headings, table.columns, strict=True)
    worded = [
        (cells, place > 0 and not heading)
        for place, (heading, cells) in enumerate(columns)
        if isinstance(cells, Cells) and cells.texts[cells.codes[0]] not in GAPS
    ]
    chance = math.prod(_share_seen_once(cells) for cells, _ in worded)
    if chance < (_RARE_UNDER_A_GAP if any(is_unnamed for _, is_unnamed in worded) else _RARE):
        cells = min((cells for cells, _ in worded), key=_share_seen_once)
        raise ProbworkError(
            f"Row {table.row_numbers[0]} of {table.name} looks like a second header: none of its cells, "
            f"such as `{cells.texts[cells.codes[0]]}`, comes again below.",
            mend="Keep one row of headings, or start below them with `range` and name the columns with "
            "`columns`. If the row is data, repeat the header's names in `columns`.",
        )


def _share_seen_once(cells: Cells) -> float:
    """The chance that a row picked at random has a value that no other row has."""
    return int(np.count_nonzero(np.bincount(cells.codes) == 1)) / len(cells.codes)


def require_no_header(table: TextTable) -> None:
    if words := _words_above_numbers(table):
        raise ProbworkError(
            f"Row {table.row_numbers[0]} of {table.name} looks like a header: `{words[0]}` is above numbers.",
            mend="Leave out `columns`, or start below that row with `range`.",
        )


def _has_data_for_header(table: TextTable) -> bool:
    """Whether the headings are like the cells below them. pandas writes 0, 1, 2 for unnamed columns."""
    if table.headings == [str(place) for place in range(len(table.headings))]:
        return False
    pairs = [pair for pair in zip(table.headings, table.columns, strict=True) if pair[0] not in GAPS]
    headings = {heading for heading, _ in pairs}
    recurring = [heading for heading, cells in pairs if isinstance(cells, Cells) and heading in cells.texts]
    sentences = [heading for heading in headings if len(heading) > _LONGEST_HEADING]
    numeric = [_is_number_like(heading, cells) for heading, cells in pairs if _holds_numbers(cells)]
    is_familiar = bool(recurring) and 2 * len({*recurring, *sentences}) > len(headings)
    return is_familiar or len(recurring) == len(pairs) > 1 or (bool(numeric) and all(numeric))


def _holds_numbers(cells: Cells | Array) -> bool:
    return not isinstance(cells, Cells) or _are_numbers(cells.texts)


def _are_numbers(texts: list[str]) -> bool:
    filled = [text for text in texts[:_SAMPLE] if text not in GAPS]
    return bool(filled) and all(map(marks_of, filled))


def _is_number_like(heading: str, cells: Cells | Array) -> bool:
    """Whether a heading is one more of its column's numbers. A year above other numbers is not."""
    if _YEAR.fullmatch(heading):
        return isinstance(cells, Cells) and _YEAR.fullmatch(cells.texts[0]) is not None
    return bool(marks_of(heading))


def _starts_unlike_the_rest(cells: Cells | Array) -> bool:
    """Whether the first cell is a gap, or a word that no other row has."""
    if not isinstance(cells, Cells):
        return bool(np.isnan(cells[0]))
    first = cells.texts[cells.codes[0]]
    return first in GAPS or not (marks_of(first) or (cells.codes[1:] == cells.codes[0]).any())


def _words_above_numbers(table: TextTable) -> list[str]:
    """The first row's words, in the columns where every other row has a number."""
    words = []
    for cells in table.columns:
        if isinstance(cells, Cells) and len(cells.codes) > 2 and _starts_unlike_the_rest(cells):
            first = cells.texts[cells.codes[0]]
            is_word = first not in GAPS and first.casefold() not in NUMBER_GAPS
            if is_word and _are_numbers([text for text in cells.texts if text != first]):
                words.append(first)
    return words
