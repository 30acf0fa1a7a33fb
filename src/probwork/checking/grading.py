"""From what students gave to their results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from probwork.base.errors import ProbworkError, listing
from probwork.base.progress import tracked
from probwork.checking.attempts import students_of
from probwork.checking.class_sheet import SHIFTED, Submission, read_class
from probwork.checking.dealing import Dealer
from probwork.checking.marks import Mark, Question, Response, Verdict
from probwork.checking.results import Attempt, Gradebook, Result
from probwork.checking.solved_key import SolvedKey
from probwork.files.cells import Sheet

_BLANK = Mark(Verdict.BLANK)
_DIFFERING = Mark(Verdict.REVIEW, feedback=("It has several answers, which differ.",))


def graded(
    key: SolvedKey,
    sheet: Sheet,
    *,
    columns: str = "",
    variant: int | None = None,
    rule: str | None = None,
) -> Gradebook:
    """`columns`, `variant` and `rule` are what `--answers`, `--variant` and `--attempt` give."""
    found = read_class(sheet, key, columns, variant)
    attempts = marked(key, found.submissions, variant)
    if key.varies and not (variant or any(each.variant for each in found.submissions)):
        _refuse_if_none_is_found(key, attempts, sheet.name)
    students, notes = students_of(attempts, rule)
    notes = [*found.notes, *notes, *_variant_notes(key, attempts, variant)]
    warnings = warnings_of(key, attempts)
    title, headings = key.contents.title, found.identity_headings
    return Gradebook(title, key.questions(), found.columns, headings, students, warnings, notes, key.varies)


def marked(key: SolvedKey, submissions: Sequence[Submission], variant: int | None) -> list[Attempt]:
    """Each different answer to a question is marked once. `variant` is that of whoever states none."""
    dealer = Dealer(key, variant)
    deals = [dealer.deal(each) for each in tracked(submissions, "Solving the variants")]
    given: dict[Question, list[Response]] = defaultdict(list)
    for submission, deal in zip(submissions, deals, strict=True):
        for question in deal.questions:
            given[question] += submission.given.get(question.id, ())
    marks = {each: key.marks(each, given[each]) for each in tracked(list(given), "Marking") if each.variant}
    attempts = []
    for submission, deal in zip(submissions, deals, strict=True):
        fault = SHIFTED if submission.is_shifted else deal.fault
        results = [
            _result(each, submission.given.get(each.id, ()), marks[each])
            if each.variant and not submission.is_shifted
            else _unmarked(each, submission, fault)
            for each in deal.questions
        ]
        attempts.append(Attempt(submission, deal.variant, results, fault))
    return attempts


def warnings_of(key: SolvedKey, attempts: Iterable[Attempt]) -> dict[str, list[str]]:
    """For each id, the mistakes that its question cannot catch in the variants that were set."""
    set_in: dict[str, set[int]] = {question.id: set() for question in key.questions()}
    for question in (result.question for attempt in attempts for result in attempt.results):
        if question.variant:
            set_in[question.id].add(question.variant)
    return {
        id: list(_warnings(key, id, sorted(set_in[id]))) for id in tracked(list(set_in), "Checking the key")
    }


def _warnings(key: SolvedKey, id: str, variants: Sequence[int]) -> Iterator[str]:
    found = defaultdict(list)
    for variant in variants:
        for said in key.warnings(key.question(id, variant)):
            found[said].append(variant)
    for said, among in found.items():
        which = f" This is so in variant{'s' if among[1:] else ''} {listing(among)}."
        yield said if among == variants else said + which


def _result(question: Question, given: Sequence[Response], marks: Mapping[Response, Mark]) -> Result:
    """A question may be answered twice in a file, or have a column for each page of a form."""
    if len(given) > 1:
        given = list(dict.fromkeys(each for each in given if marks[each].verdict is not Verdict.BLANK))
    typed = " | ".join(each.text for each in given)
    if len(given) > 1 and len({marks[each].verdict.is_accepted for each in given}) > 1:
        return Result(question, typed, _DIFFERING)
    mark = marks[given[-1]] if given else _BLANK
    return Result(question, typed, mark, question.out_of if mark.verdict.is_accepted else 0)


def _unmarked(question: Question, submission: Submission, fault: str) -> Result:
    typed = " | ".join(each.text for each in submission.given.get(question.id, ()) if not each.is_blank)
    return Result(
        question, typed, Mark(Verdict.REVIEW, feedback=(fault,)) if typed or submission.is_shifted else _BLANK
    )


def _refuse_if_none_is_found(key: SolvedKey, attempts: Sequence[Attempt], sheet: str) -> None:
    questions = (result.question for attempt in attempts for result in attempt.results)
    if not any(each.variant and key.count(each) > 1 for each in questions):
        raise ProbworkError(
            f"The key has variants, and {sheet} does not show who had which.",
            mend="Add a column headed `Variant`, or give `--variant N` if all had one. From Moodle, export the "
            "Responses report with the question text.",
        )


def _variant_notes(key: SolvedKey, attempts: Sequence[Attempt], variant: int | None) -> Iterator[str]:
    unstated = [attempt for attempt in attempts if key.varies and not attempt.submission.variant]
    if variant and 0 < len(unstated) < len(attempts):
        rows = listing(attempt.row for attempt in unstated)
        yield f"Rows that state no variant, marked as variant {variant} because `--variant` says so: {rows}."
    if not variant and len(unstated) == len(attempts):
        yield "Each question's variant was found from its text or its right answer in the export."
    if unknown := [each for each in attempts if each.fault and not each.submission.is_shifted]:
        who = listing((f"`{each.submission.name[:40]}` (row {each.row})" for each in unknown), most=60)
        yield f"Students whose variant is not known, so that their scores are not final: {who}."
