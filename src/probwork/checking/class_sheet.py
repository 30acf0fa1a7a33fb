"""A class's answers as a form, a course site or a spreadsheet saved them: a row each, among other columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from probwork.checking.ids import Ids
from probwork.checking.marks import Response
from probwork.errors import ProbworkError, listing
from probwork.files.cells import NumberCell, Row, Sheet

_TITLE_ROWS = 30
_NAME_HEADINGS = (
    r"(?:(?:student|pupil|learner|full|your|candidate)(?:'s)? ?)*name(?: of student)?|student|pupil|learner",
    r"(?:first|given|fore) ?name|vorname|prénom|nombre",
    r"(?:last|family|sur) ?name|nachname|nom|apellidos?",
)
_IDENTITY = re.compile(r"(?:.* )?(?:e-?mail(?: address)?|username|id(?: number)?|(?:student|roll) n\w*\.?)")
_MENTIONS_NAME = re.compile(r"\b(?:name|naam|nome)\b")
# What a site writes beside a response: its points, its feedback and the right answer.
_BESIDE = re.compile(
    r"\s*/\s*\d+[.,]\d\d$|.*\[(?:score|feedback)\]$|[ _:(\[-]*(?:score|marks?|points|feedback|comments?|verdict)[)\]]?$"
)
_AFTER_ID = re.compile(r"\)?$|\)|\s*[:(\[–—-]|\.?\s|\.[^\d]")
_RESPONSE = re.compile(r"\s*(?:response|answer|ans)", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """`given` has a response for each column of each question. A `fault` says why the row cannot be trusted."""

    row: int
    name: str
    identity: tuple[str, ...]
    given: dict[str, tuple[Response, ...]]
    fault: str = ""


@dataclass(frozen=True)
class ClassSheet:
    """The notes name whatever was left out."""

    identity_headings: tuple[str, ...]
    students: tuple[Student, ...]
    notes: tuple[str, ...]


class _Columns(NamedTuple):
    questions: dict[str, list[int]]
    names: list[int]
    identity: list[int]


def read_class(sheet: Sheet, ids: Sequence[str]) -> ClassSheet:
    place, questions = _header(sheet, ids)
    header, rows = sheet.rows[place], sheet.rows[place + 1 :]
    columns = _columns(header.cells, questions)
    repeats = {row.number for row in rows if _is_same_header(row, header)}
    rows = [row for row in rows if row.number not in repeats]
    if not rows:
        raise sheet.fault(header.number, "holds the headings, and no student follows.", "Add a row for each.")
    width = max(len(header.cells), Counter(len(row.cells) for row in rows).most_common(1)[0][0])
    students = tuple(_student(row, columns, _fault(row, header, width, sheet)) for row in rows)
    notes = [*sheet.notes, *_column_notes(header.cells, columns, ids), *_student_notes(students)]
    if _in_turn(header.cells, ids):
        notes.append(f"The responses are numbered in turn, and were taken as {listing(ids, most=len(ids))}.")
    if above := [row.number for row in sheet.rows[:place]]:
        notes.append(f"Above the headings, and not marked: row {listing(above)}.")
    if repeats:
        notes.append(f"The headings come again in row {listing(sorted(repeats))}.")
    headings = tuple(header.cells[at] for at in columns.identity)
    return ClassSheet(headings, students, tuple(notes))


def _header(sheet: Sheet, ids: Sequence[str]) -> tuple[int, dict[str, list[int]]]:
    """The place of the headings, and each question's columns. Answers such as 1 and 2 can look like ids too."""
    finder, best = Ids(ids), (0, dict[str, list[int]]())
    for place, row in enumerate(sheet.rows[:_TITLE_ROWS]):
        found = _in_turn(row.cells, ids) or _question_columns(row.cells, finder)
        is_title = sum(map(bool, row.cells)) == 1 and any(
            sum(map(bool, r.cells)) > 1 for r in sheet.rows[:_TITLE_ROWS]
        )
        if found and not is_title and (2 * len(found) > len(ids) or _name_columns(row.cells, found)):
            return place, found
        best = best if best[1] or is_title else (place, found)
    if not best[1]:
        mend = f"Head each column with an id, as `{ids[0]}` or `Q{ids[0]}`. The key has {listing(ids)}."
        raise ProbworkError(f"No column of {sheet.name} is a question of the key.", mend=mend)
    return best


def _question_columns(headings: list[str], ids: Ids) -> dict[str, list[int]]:
    found = defaultdict(list)
    for place, heading in enumerate(headings):
        start = ids.at_start(heading)
        if start and _AFTER_ID.match(start[1]) and not _BESIDE.match(start[1].casefold()):
            found[start[0]].append(place)
    # Beside `Response 1`, Moodle's `Question 1` holds the question's own text.
    return {
        id: [at for at in places if _RESPONSE.match(headings[at])] or places for id, places in found.items()
    }


def _in_turn(headings: list[str], ids: Sequence[str]) -> dict[str, list[int]]:
    """Moodle knows no parts: for a key with 1, 2a, 2b and 3, its `Response 3` is 2b."""
    places = [place for place, heading in enumerate(headings) if re.fullmatch(r"Response \d+", heading)]
    is_counted = [headings[place] for place in places] == [f"Response {n + 1}" for n in range(len(ids))]
    has_parts = not all(map(str.isdecimal, ids))
    return {id: [place] for id, place in zip(ids, places, strict=True)} if is_counted and has_parts else {}


def _others(headings: list[str], questions: dict[str, list[int]]) -> dict[int, str]:
    taken = {place for places in questions.values() for place in places}
    plain = (
        re.sub(r"[\s_]+", " ", heading.casefold().replace("’", "'")).strip(" :*?") for heading in headings
    )
    return {place: heading for place, heading in enumerate(plain) if place not in taken}


def _name_columns(headings: list[str], questions: dict[str, list[int]]) -> list[int]:
    others = _others(headings, questions)
    whole, first, last = ([at for at in others if re.fullmatch(form, others[at])] for form in _NAME_HEADINGS)
    if first or last:
        return (first or whole)[:1] + (last or whole)[:1] if not (first and last) else first[:1] + last[:1]
    return whole or [at for at, heading in others.items() if _MENTIONS_NAME.search(heading)][:1]


def _columns(headings: list[str], questions: dict[str, list[int]]) -> _Columns:
    others = _others(headings, questions)
    identity = [place for place, heading in others.items() if _IDENTITY.fullmatch(heading)]
    unclaimed = [place for place, heading in others.items() if heading not in ("timestamp", "score", "date")]
    names = _name_columns(headings, questions) or identity[:1] or [at for at in unclaimed[:1] if at <= 1]
    return _Columns(questions, names, [place for place in identity if place not in names])


def _is_same_header(row: Row, header: Row) -> bool:
    return [cell.casefold() for cell in row.cells if cell] == [
        cell.casefold() for cell in header.cells if cell
    ]


def _fault(row: Row, header: Row, width: int, sheet: Sheet) -> str:
    """An unquoted `0,45` in a CSV file makes two cells, and pushes the answers after it into the wrong columns."""
    if sheet.separator and (len(row.cells) > width or any(row.cells[len(header.cells) :])):
        return f"Row {row.number} has more cells than there are headings, so its answers may be out of place."
    return ""


def _student(row: Row, columns: _Columns, fault: str) -> Student:
    def cell(place: int) -> str:
        return row.cells[place] if place < len(row.cells) else ""

    identity = tuple(str(cell(place)) for place in columns.identity)
    name = " ".join(" ".join(dict.fromkeys(map(cell, columns.names))).split())
    given = {
        id: tuple(Response(str(cell(at)), isinstance(cell(at), NumberCell)) for at in places)
        for id, places in columns.questions.items()
    }
    return Student(
        row.number, name or next(filter(None, identity), f"Row {row.number}"), identity, given, fault
    )


def _column_notes(headings: list[str], columns: _Columns, ids: Sequence[str]) -> Iterator[str]:
    used = {
        *columns.names,
        *columns.identity,
        *(at for places in columns.questions.values() for at in places),
    }
    if unused := [f"`{heading[:40]}`" for at, heading in enumerate(headings) if at not in used and heading]:
        yield f"Columns that match no question: {listing(unused, most=len(unused))}."
    if missing := [id for id in ids if id not in columns.questions]:
        yield f"Questions with no column, which count as blank: {listing(missing, most=len(missing))}."
    if shared := [id for id, places in columns.questions.items() if places[1:]]:
        yield f"Questions with several columns, whose answers must agree: {listing(shared, most=len(shared))}."
    if not columns.names:
        yield "No column holds names, so each student is called by their row."


def _student_notes(students: Sequence[Student]) -> Iterator[str]:
    alike = defaultdict(list)
    for student in students:
        alike[student.name.casefold()].append(student)
    for first, *others in alike.values():
        if others:
            rows = listing(student.row for student in (first, *others))
            yield f"`{first.name}` is in rows {rows}. Each row is marked on its own."
    yield from (f"{student.fault} They are left for review." for student in students if student.fault)
