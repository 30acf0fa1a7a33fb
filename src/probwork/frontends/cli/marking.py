"""What `probwork check` and `probwork grade` share: their options, and marking that survives a hang."""

from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from probwork.base.errors import ProbworkError
from probwork.checking.marks import Contents, Mark, Question, Response, Rules, Verdict, too_slow
from probwork.checking.solved_key import SolvedKey
from probwork.files.text import read_text
from probwork.frontends.cli.solve import seconds, variant_number
from probwork.frontends.worker import Stopped, Worker

if TYPE_CHECKING:
    from probwork.render.lines import Lines

_MARKER = "probwork.teaching.marker:Marker"
_SECONDS = 30
# For one answer, or one mistaken way of working. Either takes milliseconds unless something is amiss.
_BRIEF_SECONDS = 5
# Sending a mark costs nearly as much as finding it, so they come in batches while nothing hangs.
_BATCH, _BATCH_SECONDS = 250, 2
_TOO_SLOW = Mark(Verdict.REVIEW, feedback=("This took too long to work out.",))

Item = TypeVar("Item", bound=Hashable)
Found = TypeVar("Found")


def add_options(parser: ArgumentParser, answers: str, meaning: str) -> None:
    add = parser.add_argument
    add("key", type=Path, metavar="KEY", help="a .prob file whose questions have exact answers")
    add("answers", type=Path, metavar=answers, help=meaning)
    add("--json", action="store_true", help="print one JSON object")
    add("--exact", action="store_true", help="accept no decimal that differs from the answer")
    add("--lowest-terms", action="store_true", help="accept no fraction that could be reduced")
    add("--variant", type=variant_number, metavar="N", help="the variant of answers that name none")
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
    rules = Rules(options.exact, options.lowest_terms)
    with Worker(_MARKER, read_text(options.key), str(options.key), options.key.parent, rules) as worker:
        yield Marking(worker, str(options.key), options.timeout)


class Marking(SolvedKey):
    """A key that a worker holds. Work goes in batches until one is slow, and then an item at a time."""

    def __init__(self, worker: Worker, key: str, timeout: float) -> None:
        super().__init__()
        self._worker, self._key, self._timeout = worker, key, timeout
        self._brief = min(timeout, _BRIEF_SECONDS)
        # For each question that has been slow in some variant, the mistakes that took too long.
        self._slow: dict[str, list[str]] = {}
        # An answer that hangs is waited for once, however many columns it is pasted in.
        self._hanging: set[Hashable] = set()

    @cached_property
    def contents(self) -> Contents:
        contents: Contents = self._worker.call("contents")
        if not any(section.ids for section in contents.sections):
            raise ProbworkError(f"The key `{self._key}` has no questions.", mend="Write each as `ask P(A)`.")
        return contents

    def solve(self, place: int, variant: int) -> list[Question]:
        section = self.contents.sections[place]
        try:
            return list(
                self._worker.call("questions", place, variant, timeout=self._timeout * len(section.ids))
            )
        except Stopped as error:
            which = f", in variant {variant}" if section.count > 1 else ""
            said = f"The problem at line {section.line} of `{self._key}`{which}: {error.message}"
            raise ProbworkError(said, mend=error.mend) from None

    def marks(self, question: Question, responses: Iterable[Response]) -> dict[Response, Mark]:
        return self._each("marks", question, responses, _TOO_SLOW)

    def plain_mark(self, question: Question, response: Response) -> Mark:
        return self._each("plain_marks", question, [response], _TOO_SLOW)[response]

    def warnings(self, question: Question) -> list[str]:
        (harmless,) = self._each("harmless_mistakes", question, [None], dict[str, str]()).values()
        said = [
            f"A mistake ({name}) also gives the right answer: {words}." for name, words in harmless.items()
        ]
        return said + too_slow(self._slow.get(question.id, ()))

    def _each(self, method: str, question: Question, items: Iterable[Item], late: Found) -> dict[Item, Found]:
        """What the worker's method gives for each item, or `late` for one that hangs."""
        wanted = list(dict.fromkeys(items))
        found = {item: late for item in wanted if item in self._hanging}
        waiting = [item for item in wanted if item not in found]
        with suppress(Stopped):
            for start in range(0, 0 if question.id in self._slow else len(waiting), _BATCH):
                batch, seconds = waiting[start : start + _BATCH], min(self._brief, _BATCH_SECONDS)
                done = self._worker.call("together", method, question, batch, timeout=seconds)
                found.update(zip(batch, done, strict=True))
        while waiting := [item for item in waiting if item not in found]:
            self._prepare(question)
            try:
                for place, each in enumerate(
                    self._worker.stream(method, question, waiting, timeout=self._brief)
                ):
                    found[waiting[place]] = each
            except Stopped:
                hanging = next(item for item in waiting if item not in found)
                self._hanging.add(hanging)
                found[hanging] = late
        return found

    def _prepare(self, question: Question) -> None:
        """Have the worker, which may be a new one, hold the question and its mistakes."""
        slow = self._slow.setdefault(question.id, [])
        while True:
            self.solve(question.problem, question.variant or 1)
            begun = ""
            try:
                for name in self._worker.stream("work_mistakes", question, slow, timeout=self._brief):
                    begun = name
                return
            except Stopped:
                if not begun:
                    raise
                slow.append(begun)
