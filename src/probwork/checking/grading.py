"""From what students gave to their results."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from probwork.base.progress import tracked
from probwork.checking.class_sheet import SHIFTED, Submission
from probwork.checking.marks import Mark, Question, Response, Verdict
from probwork.checking.results import Attempt, Result


class Marking(Protocol):
    """A solved key, wherever it is held."""

    def questions(self) -> list[Question]: ...

    def marks(self, id: str, responses: Iterable[Response]) -> dict[Response, Mark]: ...


def marked(key: Marking, questions: Sequence[Question], submissions: Sequence[Submission]) -> list[Attempt]:
    marks = {
        each.id: key.marks(each.id, (given for one in submissions for given in one.given.get(each.id, ())))
        for each in tracked(questions, "Marking")
    }
    return [_attempt(submission, questions, marks) for submission in submissions]


def _attempt(
    submission: Submission, questions: Sequence[Question], marks: Mapping[str, Mapping[Response, Mark]]
) -> Attempt:
    results = [_result(each, submission.given.get(each.id, ()), marks[each.id]) for each in questions]
    if submission.is_shifted:
        unmarked = Mark(Verdict.REVIEW, feedback=(SHIFTED,))
        return Attempt(
            submission, 1, [Result(each.question, each.typed, unmarked) for each in results], SHIFTED
        )
    return Attempt(submission, 1, results)


def _result(question: Question, given: Sequence[Response], marks: Mapping[Response, Mark]) -> Result:
    """A question may be answered twice in a file, or have a column for each page of a form."""
    if len(given) > 1:
        given = list(dict.fromkeys(each for each in given if marks[each].verdict is not Verdict.BLANK))
    typed = " | ".join(each.text for each in given)
    if len(given) > 1 and len({marks[each].verdict.is_accepted for each in given}) > 1:
        return Result(
            question, typed, Mark(Verdict.REVIEW, feedback=("It has several answers, which differ.",))
        )
    mark = marks[given[-1]] if given else Mark(Verdict.BLANK)
    return Result(question, typed, mark, question.out_of if mark.verdict.is_accepted else 0)
