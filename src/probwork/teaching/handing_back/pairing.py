"""Which row of a gradebook is which student's: by id, by address or login, or by an exact name that is only theirs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from probwork.base.errors import listing
from probwork.checking.results import Gradebook, Student
from probwork.files.cells import Row
from probwork.teaching.handing_back.roster import Roster, folded

# Canvas numbers its users itself. Only its own exports give that number, and they head it so.
_SITE_ID = "id"
_NO_IDENTITY = {"", "-", "anonymous"}


class Pair(NamedTuple):
    """A student with their row, or with no row and the `doubt` that kept them from one."""

    student: Student
    row: Row | None = None
    doubt: str = ""
    is_by_name: bool = False


def paired(book: Gradebook, roster: Roster) -> list[Pair]:
    """A pair for each student. A row that two of them claim goes to neither."""
    index = _Index(roster)
    pairs = [
        index.pair(each, dict(zip(book.identity_headings, each.identity, strict=True)))
        for each in book.students
    ]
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
    def __init__(self, roster: Roster) -> None:
        self._roster, self._rows = roster, {row.number: row for row in roster.students}
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_site_id: dict[str, set[int]] = defaultdict(set)
        self._by_identity: dict[str, set[int]] = defaultdict(set)
        is_canvas = any(folded(each).startswith(("sis ", "section")) for each in roster.headings.texts)
        for row in roster.students:
            for name in roster.names(row):
                self._by_name[folded(name)].add(row.number)
            for heading, value in _values(roster.identity(row)):
                index = self._by_site_id if is_canvas and heading == _SITE_ID else self._by_identity
                index[value].add(row.number)

    def pair(self, student: Student, identity: Mapping[str, str]) -> Pair:
        """All that points to a row must agree, as a mistyped number may be another's. Two outweigh a name."""
        found = (
            self._by_identity[value] | (self._by_site_id[value] if heading == _SITE_ID else set())
            for heading, value in _values(identity)
        )
        clues, named = list(filter(None, found)), self._by_name[folded(student.name)]
        is_identified = bool(clues)
        if named and not (clues[1:] and len(set.intersection(*clues)) == 1):
            clues.append(named)
        if not clues:
            return Pair(student, doubt="no row has this id, address or name")
        if len(fitting := set.intersection(*clues)) > 1:
            return Pair(student, doubt=f"rows {listing(sorted(fitting))} fit equally")
        if not fitting:
            rows = listing(sorted(set.union(*clues)))
            return Pair(student, doubt=f"the id, the address and the name disagree, and point to rows {rows}")
        row = self._rows[fitting.pop()]
        if not is_identified and (other := _contradiction(identity, self._roster.identity(row))):
            return Pair(student, doubt=f"row {row.number} has this name, but is `{other}`")
        return Pair(student, row, is_by_name=not is_identified)


def _values(identity: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """A spreadsheet drops the zeros that a number starts with."""
    for heading, cell in identity.items():
        if (value := folded(cell)) not in _NO_IDENTITY:
            yield folded(heading), value.lstrip("0") if value.isdecimal() else value


def _contradiction(given: Mapping[str, str], listed: Mapping[str, str]) -> str:
    """What shows a namesake to be someone else: another id of the same kind, or another address at the same place."""

    def kind(heading: str, value: str) -> str:
        if "@" in value:
            return value[value.index("@") :]
        return "sis" if heading.startswith("sis") and "login" not in heading else heading

    kinds = {kind(*each) for each in _values(given)}
    return next((value for heading, value in _values(listed) if kind(heading, value) in kinds), "")
