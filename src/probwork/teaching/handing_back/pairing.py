"""Which row of a gradebook is which student's: by id, by address or login, or by an exact name that is only theirs."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from probwork.base.errors import listing
from probwork.checking.results import Gradebook, Student
from probwork.files.cells import Row
from probwork.teaching.handing_back.roster import Roster, folded

# Canvas numbers its users itself. Only its own exports give that number, and they head it so.
_SITE_ID = "id"
_NO_IDENTITY = {"", "-", "anonymous"}
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[., ]\d{3})+|\d+)(?:\.0+)?")


class Pair(NamedTuple):
    """A student with their row, or with no row and the `doubt` that kept them from one.

    It is `worth_checking` if only the name fits, or only one id or address does and the names differ.
    """

    student: Student
    row: Row | None = None
    doubt: str = ""
    worth_checking: bool = False


def paired(book: Gradebook, roster: Roster) -> list[Pair]:
    """A pair for each student. A row that two of them claim goes to neither."""
    pairs = list(map(_Index(book, roster).pair, book.students))
    claims = defaultdict(list)
    for student, row, *_ in pairs:
        if row:
            claims[row.number].append(student.counted.row)
    return [
        Pair(pair.student, doubt=f"rows {listing(rows)} of the answers fit the same row, {pair.row.number}")
        if pair.row and (rows := claims[pair.row.number])[1:]
        else pair
        for pair in pairs
    ]


class _Index:
    def __init__(self, book: Gradebook, roster: Roster) -> None:
        self._book, self._roster, self._rows = book, roster, {row.number: row for row in roster.students}
        self._is_canvas = any(folded(each).startswith(("sis ", "section")) for each in roster.headings.texts)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_value: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for row in roster.students:
            for name in roster.names(row):
                self._by_name[folded(name)].add(row.number)
            for heading, value in _values(roster.identity(row)).items():
                self._by_value[value].add((heading, row.number))
        # A column of the answers and one of the gradebook hold the same kind of id if they agree on anyone.
        self._alike = {
            (heading, listed)
            for student in book.students
            for heading, value in self._given(student).items()
            for listed, _ in self._holders(heading, value)
        }

    def _given(self, student: Student) -> dict[str, str]:
        return _values(dict(zip(self._book.identity_headings, student.identity, strict=True)))

    def _holders(self, heading: str, value: str) -> list[tuple[str, int]]:
        """The headings and the rows of the gradebook that have this value."""
        is_any = heading == _SITE_ID or not self._is_canvas
        return [(listed, row) for listed, row in self._by_value[value] if is_any or listed != _SITE_ID]

    def pair(self, student: Student) -> Pair:
        """All that points to a row must agree, as a mistyped number may be another's. Two outweigh a name."""
        given = self._given(student)
        clues = [rows for each in given.items() if (rows := {row for _, row in self._holders(*each)})]
        named = self._by_name[folded(student.name)]
        if named and not (clues[1:] and len(set.intersection(*clues)) == 1):
            clues.append(named)
        if not clues:
            return Pair(student, doubt="no row has this id, address or name")
        if len(fitting := set.intersection(*clues)) > 1:
            return Pair(student, doubt=f"rows {listing(sorted(fitting))} fit equally")
        if not fitting:
            which = listing(sorted(set.union(*clues)))
            return Pair(
                student, doubt=f"the id, the address and the name disagree, and point to rows {which}"
            )
        row = self._rows[fitting.pop()]
        if not clues[1:] and (other := self._contradiction(given, row)):
            return Pair(student, doubt=f"row {row.number} fits in part, but is `{other}`")
        has_names = student.name not in student.identity and self._roster.names(row)
        return Pair(student, row, worth_checking=bool(has_names) and not clues[1:])

    def _contradiction(self, given: Mapping[str, str], row: Row) -> str:
        """What shows a row to be someone else's: another id of the same kind, or another address at the same domain."""
        listed = _values(self._roster.identity(row))
        for heading, value in given.items():
            for theirs, other in listed.items() if value not in listed.values() else ():
                is_headed_alike = heading == theirs != _SITE_ID or ("mail" in heading and "mail" in theirs)
                is_same_kind = is_headed_alike or (heading, theirs) in self._alike
                if is_same_kind and value.partition("@")[2] == other.partition("@")[2]:
                    return other
        return ""


def _values(identity: Mapping[str, str]) -> dict[str, str]:
    values = {folded(heading): folded(cell) for heading, cell in identity.items()}
    return {heading: _as_digits(value) for heading, value in values.items() if value not in _NO_IDENTITY}


def _as_digits(value: str) -> str:
    """A spreadsheet drops the zeros that an id starts with, and may group its digits."""
    number = _WHOLE_NUMBER.fullmatch(value)
    return re.sub(r"\D", "", number[1]).lstrip("0") if number else value
