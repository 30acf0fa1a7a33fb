"""Marks put together: one student's, a marks sheet, and how a class did on each question."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from probwork.base.errors import listing
from probwork.checking.class_sheet import SHIFTED, Student
from probwork.checking.columns import Column
from probwork.checking.marks import Mark, Question, Response, Verdict
from probwork.files.saving import Cell, Verbatim

_LONGEST_CELL = 2_000
_COMMONEST = 3


class Result(NamedTuple):
    question: Question
    typed: str
    mark: Mark

    def feedback(self, reveal: bool) -> tuple[str, ...]:
        if not reveal or self.mark.verdict is Verdict.CORRECT:
            return self.mark.feedback
        return (*self.mark.feedback, *self.mark.for_teacher, f"The answer is {self.question.value}.")

    def json(self, reveal: bool) -> dict[str, Any]:
        mark = self.mark
        found: dict[str, Any] = {
            "id": self.question.id,
            "typed": self.typed,
            "verdict": mark.verdict,
            "mistakes": mark.mistakes,
        }
        found |= {"read": mark.read, "slips": mark.slips, "feedback": " ".join(self.feedback(reveal))}
        return found | {"answer": self.question.exactly} if reveal else found


def score(results: Sequence[Result]) -> int:
    return sum(result.mark.verdict.is_accepted for result in results)


def to_review(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.mark.verdict.needs_review]


def result_of(question: Question, given: Sequence[Response], marks: Mapping[Response, Mark]) -> Result:
    """A question may be answered twice in a file, or have a column for each page of a form."""
    if len(given) > 1:
        given = list(dict.fromkeys(each for each in given if marks[each].verdict is not Verdict.BLANK))
    typed = " | ".join(each.text for each in given)
    if len(given) > 1 and len({marks[each].verdict.is_accepted for each in given}) > 1:
        return Result(
            question, typed, Mark(Verdict.REVIEW, feedback=("It has several answers, which differ.",))
        )
    return Result(question, typed, marks[given[-1]] if given else Mark(Verdict.BLANK))


def results_of(
    student: Student, questions: Sequence[Question], marks: Mapping[str, Mapping[Response, Mark]]
) -> list[Result]:
    results = [result_of(each, student.given.get(each.id, ()), marks[each.id]) for each in questions]
    if student.is_shifted:
        return [result._replace(mark=Mark(Verdict.REVIEW, feedback=(SHIFTED,))) for result in results]
    return results


def _cell(text: str) -> Cell:
    return Verbatim(text[:_LONGEST_CELL]) if text else ""


@dataclass(frozen=True)
class Gradebook:
    """Each student's results, in the order of the questions."""

    questions: Sequence[Question]
    columns: Mapping[str, Sequence[Column]]
    identity_headings: Sequence[str]
    rows: Sequence[tuple[Student, Sequence[Result]]]

    def sheet(self, reveal: bool) -> Iterator[list[Cell]]:
        """The verdicts come first, side by side, and then each answer with its feedback."""
        ids = [f"Q{question.id}" if question.id[0].isdigit() else question.id for question in self.questions]
        details = [f"{id} {word}" for id in ids for word in ("typed", "mistakes", "feedback")]
        origin = ["Row", "Repeated in", *(f"{id} read from" for id in ids)]
        yield ["Name", *self.identity_headings, "Score", "To review", *ids, *details, *origin]
        sources = [_cell(self.source(question.id)) for question in self.questions]
        for student, results in self.rows:
            verdicts = [result.mark.verdict.value for result in results]
            texts = (
                _cell(text)
                for each in results
                for text in (each.typed, ", ".join(each.mark.mistakes), " ".join(each.feedback(reveal)))
            )
            counts = [score(results), len(to_review(results))]
            yield [
                _cell(student.name),
                *map(_cell, student.identity),
                *counts,
                *verdicts,
                *texts,
                student.row,
                student.repeats,
                *sources,
            ]

    def source(self, id: str) -> str:
        """The columns that were taken for a question, and why."""
        return "; ".join(column.told for column in self.columns.get(id, ())) or "no column"

    def tallies(self) -> list["Tally"]:
        columns = zip(*(results for _, results in self.rows), strict=True)
        return [Tally.of(results) for results in columns]


@dataclass(frozen=True)
class Tally:
    """How a class did on one question. `unexplained` counts the wrong answers that no known mistake gives."""

    question: Question
    verdicts: Counter[Verdict]
    mistakes: Counter[str]
    unexplained: Counter[str]

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Tally":
        marks = [result.mark for result in results]
        return cls(
            results[0].question,
            Counter(mark.verdict for mark in marks),
            Counter(name for mark in marks for name in mark.mistakes),
            Counter(mark.read for mark in marks if mark.verdict is Verdict.WRONG and not mark.mistakes),
        )

    @property
    def accepted(self) -> int:
        return sum(count for verdict, count in self.verdicts.items() if verdict.is_accepted)

    @property
    def share(self) -> str:
        """Only all is 100%, and only none is 0%."""
        right, total = self.accepted, self.verdicts.total()
        percent = min(max((200 * right + total) // (2 * total), right > 0), 99 + (right == total))
        return f"{right} of {total} right ({percent:d}%)"

    def sentences(self) -> Iterator[str]:
        others = [verdict for verdict in Verdict if not verdict.is_accepted and self.verdicts[verdict]]
        yield ", ".join([self.share, *(f"{self.verdicts[verdict]} {verdict}" for verdict in others)]) + "."
        if self.mistakes:
            named = (f"{name} ({count})" for name, count in self.mistakes.most_common(_COMMONEST))
            yield f"Commonest mistakes: {listing(named)}."
        if shared := [
            f"`{read[:40]}` ({n})" for read, n in self.unexplained.most_common(_COMMONEST) if n > 1
        ]:
            yield f"Other common wrong answers: {listing(shared)}."

    def json(self) -> dict[str, Any]:
        return {
            "id": self.question.id,
            "question": self.question.text,
            "accepted": self.accepted,
            "share": self.accepted / self.verdicts.total(),
            "verdicts": {verdict: self.verdicts[verdict] for verdict in Verdict},
            "mistakes": dict(self.mistakes.most_common()),
        }
