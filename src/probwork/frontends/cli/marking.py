"""What `probwork check` and `probwork grade` share: their options, and marking that survives a hang."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from probwork.base.errors import ProbworkError
from probwork.checking.marks import MOST_SLOW_MISTAKES, Mark, Question, Response, Rules, Verdict, too_slow
from probwork.files.text import read_text
from probwork.frontends.cli.reports import Text
from probwork.frontends.cli.solve import seconds
from probwork.frontends.worker import Stopped, Worker

if TYPE_CHECKING:
    from probwork.render.lines import Lines

_MARKER = "probwork.frontends.cli.marker:Marker"
_SECONDS = 30
# For one answer, or one mistaken way of working. Either takes milliseconds unless something is amiss.
_BRIEF_SECONDS = 5
# Sending a mark costs nearly as much as finding it, so they come in batches while nothing hangs.
_BATCH, _BATCH_SECONDS = 250, 1
_TOO_SLOW = Mark(Verdict.REVIEW, feedback=("This took too long to work out.",))


def add_options(parser: ArgumentParser, answers: str, meaning: str) -> None:
    add = parser.add_argument
    add("key", type=Path, metavar="KEY", help="a .prob file whose questions have exact answers")
    add("answers", type=Path, metavar=answers, help=meaning)
    add("--json", action="store_true", help="print one JSON object")
    add("--exact", action="store_true", help="accept no decimal that differs from the answer")
    add("--lowest-terms", action="store_true", help="accept no fraction that could be reduced")
    add("--reveal", action="store_true", help="show the key's answers")
    add(
        "--timeout",
        type=seconds,
        default=_SECONDS,
        metavar="S",
        help=f"seconds a question of the key (default {_SECONDS})",
    )


def remarks(notes: Iterable[str]) -> "Lines":
    """Notes on what was not marked, with a blank line after them."""
    from probwork.render.lines import prose

    lines = [line for note in notes for line in prose(f"Note: {note}")]
    return [*lines, []] if lines else []


@contextmanager
def marking(options: Namespace) -> Iterator["Marking"]:
    key = Text(read_text(options.key), str(options.key), options.key.parent)
    with Worker(_MARKER, key, Rules(options.exact, options.lowest_terms)) as worker:
        yield Marking(worker, key.name, options.timeout)


class Marking:
    def __init__(self, worker: Worker, key: str, timeout: float) -> None:
        self._worker, self._key, self._timeout = worker, key, timeout
        self._brief = min(timeout, _BRIEF_SECONDS)
        # For each question whose mistakes are wanted, those that took too long.
        self._slow: dict[str, list[str]] = {}
        # An answer that hangs is waited for once, however many columns it is pasted in.
        self._hanging: set[Response] = set()

    def questions(self) -> list[Question]:
        if questions := self._solve():
            return questions
        raise ProbworkError(f"The key `{self._key}` has no questions.", mend="Write each as `ask P(A)`.")

    def marks(self, id: str, responses: Iterable[Response]) -> dict[Response, Mark]:
        """The mark for each response. The mistakes are worked only if some response may hold one."""
        marks = self._marks(id, list(dict.fromkeys(responses)))
        doubtful = [each for each, mark in marks.items() if mark.verdict in (Verdict.WRONG, Verdict.CLOSE)]
        if doubtful and id not in self._slow:
            self._slow[id] = []
            marks |= self._marks(id, doubtful)
        return marks

    def warnings(self, id: str) -> list[str]:
        """What a teacher should know about a question: the mistakes that it cannot catch."""
        self._slow.setdefault(id, [])
        self._prepare(id)
        harmless = self._worker.call("harmless_mistakes", id)
        said = [
            f"A mistake ({name}) also gives the right answer: {words}." for name, words in harmless.items()
        ]
        return said + too_slow(self._slow[id])

    def _solve(self, only: str | None = None) -> list[Question]:
        found: list[int | Question] = [1]
        try:
            for item in self._worker.stream("solve", only, timeout=self._timeout):
                found.append(item)
        except Stopped as error:
            raise ProbworkError(
                f"Line {found[-1]} of `{self._key}`: {error.message}", mend=error.mend
            ) from None
        return [each for each in found if isinstance(each, Question)]

    def _prepare(self, id: str) -> None:
        """Have the worker, which may be a new one, hold the question and its mistakes."""
        self._solve(id)
        while id in self._slow:
            slow, begun = self._slow[id], ""
            last = slow[-1] if len(slow) >= MOST_SLOW_MISTAKES else None
            try:
                for name in self._worker.stream("work_mistakes", id, slow, last, timeout=self._brief):
                    begun = name
                return
            except Stopped:
                slow.append(begun)
                self._solve(id)

    def _marks(self, id: str, responses: list[Response]) -> dict[Response, Mark]:
        marks = dict.fromkeys(self._hanging.intersection(responses), _TOO_SLOW)
        self._prepare(id)
        waiting = [response for response in responses if response not in marks]
        with suppress(Stopped):
            for batch in (waiting[start : start + _BATCH] for start in range(0, len(waiting), _BATCH)):
                found = self._worker.call(
                    "marks_together", id, batch, timeout=min(self._brief, _BATCH_SECONDS)
                )
                marks.update(zip(batch, found, strict=True))
        while waiting := [response for response in responses if response not in marks]:
            self._prepare(id)
            try:
                for place, mark in enumerate(self._worker.stream("marks", id, waiting, timeout=self._brief)):
                    marks[waiting[place]] = mark
            except Stopped:
                hanging = next(response for response in waiting if response not in marks)
                self._hanging.add(hanging)
                marks[hanging] = _TOO_SLOW
        return {response: marks[response] for response in responses}
