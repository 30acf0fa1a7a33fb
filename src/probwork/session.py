"""Running statements: the only door for the front ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from probwork import limits
from probwork.answers import Answer
from probwork.errors import ProbworkError, located
from probwork.model.model import Model
from probwork.questions import answer_question, state
from probwork.script import Entry, read_script
from probwork.syntax import tree

if TYPE_CHECKING:
    from probwork.answers.figures import Figure

# What one statement gives: a heading, an answer, a picture, its own fault, or nothing but a changed model.
Result: TypeAlias = "tree.Heading | Answer | Figure | ProbworkError | None"


@dataclass(frozen=True)
class State:
    """A model, and the faulty statement that spoils the questions on it, if there is one."""

    model: Model
    fault: ProbworkError | None = None


class Session:
    """Keeps the statements that it is given, so that later questions can use them."""

    def __init__(self, folder: Path | str = ".") -> None:
        self.folder = Path(folder)
        self.state = State(Model())
        self._before_parts: State | None = None
        self._next_line = 1

    def run(self, text: str) -> list[Answer]:
        """The answers to the questions in the text.

        A faulty statement changes nothing, and the questions below it in this text get its error. If there
        are none, its error is an answer of its own, so that it is never lost.
        """
        answers: list[Answer] = []
        unreported: dict[ProbworkError, int] = {}
        for entry in read_script(text, first_line=self._next_line):
            result = self.execute(entry)
            if isinstance(result, Answer):
                answers.append(result)
                unreported = {error: line for error, line in unreported.items() if error is not result.error}
            elif isinstance(result, ProbworkError):
                unreported[result] = entry.statement.span.line
        self._next_line += text.count("\n") + (not text.endswith("\n"))
        self.state = State(self.state.model)
        self._before_parts = self._before_parts and State(self._before_parts.model)
        faults = (replace(Answer.failed(error), line=line) for error, line in unreported.items())
        return sorted([*answers, *faults], key=lambda answer: answer.line)

    def execute(self, entry: Entry) -> Result:
        statement = entry.statement
        if isinstance(statement, tree.Heading):
            self._begin(statement)
            return statement
        if isinstance(statement, tree.Question):
            return labelled(self._answer(statement), entry)
        try:
            with _guarded(statement):
                if isinstance(statement, tree.Draw):
                    return self._draw(statement)
                self.state = replace(self.state, model=state(self.state.model, statement, self.folder))
        except ProbworkError as error:
            return error if isinstance(statement, tree.Draw) else self.spoil(error)
        return None

    def spoil(self, error: ProbworkError) -> ProbworkError | None:
        """Record a faulty statement. After one, only a slip of syntax is sure not to be its echo."""
        is_echo = self.state.fault is not None and "not defined" in error.message
        self.state = replace(self.state, fault=self.state.fault or error)
        return None if is_echo else error

    def _begin(self, heading: tree.Heading) -> None:
        if heading.word == "problem":
            self.state, self._before_parts = State(Model()), None
        else:
            self.state = self._before_parts = self._before_parts or self.state

    def _answer(self, question: tree.Question) -> Answer:
        if self.state.fault is not None:
            return Answer.failed(self.state.fault)
        try:
            with _guarded(question):
                return answer_question(self.state.model, question)
        except ProbworkError as error:
            return Answer.failed(error)

    def _draw(self, statement: tree.Draw) -> "Figure | None":
        if self.state.fault is not None:
            return None
        figure: Figure = import_module("probwork.pictures").draw(self.state.model, statement)
        return figure


def labelled(answer: Answer, entry: Entry) -> Answer:
    """The answer with its question's id and line."""
    span = entry.statement.span
    typed = span.text[3:].lstrip(": ") if span.text[:4].casefold() in ("ask ", "ask:") else span.text
    return replace(answer, id=entry.id, line=span.line, question=answer.question or typed)


@contextmanager
def _guarded(statement: tree.Statement) -> Iterator[None]:
    with located(statement.span):
        try:
            yield
        except RecursionError:
            raise limits.NESTING.passed() from None
        except MemoryError:
            raise ProbworkError("This ran out of memory.", mend="Try a smaller case.") from None


def solve(text: str, folder: Path | str = ".") -> list[Answer]:
    """The answers to the questions in a text. A file that it names is looked for from `folder`."""
    return Session(folder).run(text)
