"""A class's answers as a form, a course site or a spreadsheet saved them: a row each, among other columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from probwork.checking.headings import Headings
from probwork.checking.ids import Ids
from probwork.checking.marks import Response
from probwork.errors import ProbworkError, listing
from probwork.files.cells import NumberCell, Row, Sheet

_TITLE_ROWS = 30
_PLAINLY_AN_ANSWER = re.compile(r"\d+/\d+|0?[.,]\d+|[\d.,]+ ?%")
# What Moodle, or a teacher, calls a row under the class.
_SUMMARY = re.compile(
    r"(?:(?:overall|group|class) )?(?:average|mean|median|totals?)|mittelwert|(?:gesamt)?durchschnitt|moyenne"
)
SHIFTED = "The row has more cells than there are headings, so its answers may be in the wrong columns."


@dataclass(frozen=True)
class Student:
    """`given` has a response for each column of each question."""

    row: int
    name: str
    identity: tuple[str, ...]
    given: dict[str, tuple[Response, ...]]
    is_shifted: bool
    repeats: str = ""


@dataclass(frozen=True)
class ClassSheet:
    """The notes name whatever was left out."""

    identity_headings: tuple[str, ...]
    students: tuple[Student, ...]
    notes: tuple[str, ...]


def read_class(sheet: Sheet, ids: Sequence[str]) -> ClassSheet:
    place, headings = _header(sheet, Ids(ids))
    header, below = sheet.rows[place], sheet.rows[place + 1 :]
    again = {row.number for row in below if _words(row) == _words(header)}
    empty = {row.number for row in below if _is_empty(row, headings)}
    summaries = {row.number for row in below if _is_summary(row, headings)}
    left_out = again | empty | summaries
    if not (rows := [row for row in below if row.number not in left_out]):
        raise sheet.fault(header.number, "holds the headings, and no student follows.", "Add a row for each.")
    # Some programs end every row but the headings with a separator.
    width = max(len(header.cells), Counter(len(row.cells) for row in rows).most_common(1)[0][0])
    students = _with_repeats([_student(row, headings, width) for row in rows])
    notes = (
        *sheet.notes,
        *_note("Rows above the headings, which are not marked", (row.number for row in sheet.rows[:place])),
        *_note("Rows that repeat the headings", sorted(again)),
        *_note("Rows with no name and no answer", sorted(empty)),
        *_note("Rows that sum up the class, and are no student", sorted(summaries)),
        *_column_notes(headings, rows),
        *_student_notes(students),
    )
    return ClassSheet(tuple(header.cells[at] for at in headings.identity), students, notes)


def _header(sheet: Sheet, ids: Ids) -> tuple[int, Headings]:
    """The place of the headings. A title, or a row of answers such as 1 and 2, may look like them."""
    top = sheet.rows[:_TITLE_ROWS]
    is_wide = any(_words(row)[1:] for row in top)
    rows = ((place, Headings(row.cells, ids)) for place, row in enumerate(top) if _words(row)[is_wide:])
    answers = (place for place, row in enumerate(top) if any(map(_PLAINLY_AN_ANSWER.fullmatch, row.cells)))
    first_answers = next(answers, len(top))
    found = [(at, row) for at, row in rows if row.questions and (row.own_names or at < first_answers)]
    if not found:
        first = next(iter(ids))
        raise ProbworkError(
            f"No column of {sheet.name} is a question of the key.",
            mend=f"Give each student a row, and each question a column headed with its id, as `{first}` or "
            f"`Q{first}`. The key has {listing(ids)}.",
        )
    sure = (each for each in found if each[1].own_names or 2 * len(each[1].questions) > len(ids))
    return next(sure, found[0])


def _words(row: Row) -> list[str]:
    return [cell.casefold() for cell in row.cells if cell]


def _is_empty(row: Row, headings: Headings) -> bool:
    return all(place in headings.unused for place, cell in enumerate(row.cells) if cell)


def _is_summary(row: Row, headings: Headings) -> bool:
    """It has such a word for its whole name, and no address or number."""
    who = (row.cells[at] for at in (*headings.names, *headings.identity) if at < len(row.cells))
    return _SUMMARY.fullmatch(" ".join(who).strip(" :").casefold()) is not None


def _student(row: Row, headings: Headings, width: int) -> Student:
    cells = row.cells + [""] * (width - len(row.cells))
    identity = tuple(str(cells[at]) for at in headings.identity)
    # A form with several pages may ask for the name on each.
    parts = dict.fromkeys((headings.texts[at], cells[at]) for at in headings.names)
    name = " ".join(" ".join(part for _, part in parts).split()) or next(filter(None, identity), "")
    given = {
        id: tuple(Response(str(cells[at]), isinstance(cells[at], NumberCell)) for at in places)
        for id, places in headings.questions.items()
    }
    # An unquoted `0,45` in a CSV file makes two cells, and pushes the answers after it along.
    is_shifted = len(cells) > width or any(cells[len(headings.texts) :])
    return Student(row.number, name or f"Row {row.number}", identity, given, is_shifted)


def _with_repeats(students: Sequence[Student]) -> tuple[Student, ...]:
    alike = defaultdict(list)
    for student in students:
        alike[student.name.casefold(), student.identity].append(student.row)
    said = {who: f"rows {listing(rows)}" for who, rows in alike.items() if rows[1:]}
    return tuple(
        replace(each, repeats=said[who]) if (who := (each.name.casefold(), each.identity)) in said else each
        for each in students
    )


def _note(words: str, items: Iterable[object], most: int = 60) -> list[str]:
    listed = listing(items, most=most)
    return [f"{words}: {listed}."] if listed else []


def _column_notes(headings: Headings, rows: Sequence[Row]) -> Iterator[str]:
    texts, questions = headings.texts, headings.questions
    filled = (at for at in headings.unused if texts[at] or any(any(row.cells[at : at + 1]) for row in rows))
    unused = (f"`{texts[at][:40]}`" if texts[at] else f"column {at + 1}" for at in filled)
    yield from _note("Columns that match no question", unused)
    yield from _note(
        "Questions with no column, left blank", (id for id in headings.ids if id not in questions)
    )
    yield from _note("Questions with several columns", (id for id in questions if questions[id][1:]))
    yield from _note("The responses are numbered in turn, and were taken as", headings.in_turn)
    if not headings.names:
        yield "No column holds names, so each student is called by their row."


def _student_notes(students: Sequence[Student]) -> Iterator[str]:
    repeated = {each.repeats: f"`{each.name[:40]}` ({each.repeats})" for each in students if each.repeats}
    yield from _note("Students with several rows, each marked on its own", repeated.values())
    shifted = (student.row for student in students if student.is_shifted)
    yield from _note(
        "Rows with more cells than headings, left for review (is a `0,45` not in quotes?)", shifted
    )
