"""Which rows of a class sheet are one student's, and which of those attempts counts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from probwork.base.errors import listing
from probwork.checking.results import Attempt, Student

RULES = {
    "best": "the best counts, or the last of those that tie",
    "last": "the last counts",
    "first": "the first counts",
}
_MOST_LISTED = 60


def students_of(attempts: Sequence[Attempt], rule: str | None) -> tuple[list[Student], list[str]]:
    """The students, and notes on the rule. A name alone may be two people's, unless the teacher gives a rule."""
    alike: dict[object, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        alike[attempt.submission.who].append(attempt)
    students, namesakes = [], []
    for rows in alike.values():
        if rule or rows[0].submission.is_identified or not rows[1:]:
            students.append(_student(rows, rule or "best"))
        else:
            students += (Student([row], row) for row in rows)
            namesakes.append(rows)
    return students, list(_notes(students, namesakes, rule or "best"))


def _student(rows: list[Attempt], rule: str) -> Student:
    attempts = sorted(rows, key=lambda attempt: attempt.submission.number)
    if rule == "best":
        return Student(attempts, max(reversed(attempts), key=lambda attempt: attempt.score), attempts)
    return Student(attempts, attempts[0 if rule == "first" else -1])


def _notes(students: list[Student], namesakes: list[list[Attempt]], rule: str) -> Iterator[str]:
    if several := [student.attempts for student in students if student.attempts[1:]]:
        others = listing((f"`--attempt {other}`" for other in RULES if other != rule), "and")
        yield f"Of a student's attempts, {RULES[rule]} ({others} are the other rules): {_listed(several)}."
    if namesakes:
        yield (
            f"These rows share a name, and no address or number shows that they are one student's, so each counts: "
            f"{_listed(namesakes)}. To take them as attempts, give `--attempt best`, `last` or `first`."
        )


def _listed(groups: Sequence[Sequence[Attempt]]) -> str:
    firsts = (rows[0].submission for rows in groups)
    return listing((f"`{each.name[:40]}` ({each.repeats})" for each in firsts), most=_MOST_LISTED)
