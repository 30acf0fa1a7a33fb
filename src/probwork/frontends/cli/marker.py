"""The worker's half of `probwork check` and `probwork grade`: it solves the key and marks against it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from probwork.answers import Answer, Status
from probwork.base.errors import ProbworkError
from probwork.base.faults import own_faults
from probwork.checking.marks import Mark, Question, Response, Rules, Verdict
from probwork.checking.mistakes import MISTAKES, Mistaken, Misworking
from probwork.checking.standard import Standard
from probwork.checking.targets import value_of
from probwork.checking.typed import mark_response
from probwork.frontends.cli.reports import Text
from probwork.model.model import Model
from probwork.model.resolving import resolve_question
from probwork.model.terms import Term, const
from probwork.render.json import value_json
from probwork.render.lines import plain
from probwork.render.text import result_text, value_text
from probwork.session import Session
from probwork.syntax import tree
from probwork.syntax.script import Entry, read_script


class Marker:
    def __init__(self, key: Text, rules: Rules) -> None:
        self._key, self._rules = key, rules
        self._entries = read_script(key.content, key.name)
        self._standards: dict[str, Standard] = {}
        self._mistaken: dict[str, dict[str, list[Mistaken]]] = {}

    def solve(self, only: str | None = None) -> Iterator[int | Question]:
        """The line of each statement as it is begun, and each question once it is solved."""
        session = Session(self._key.folder)
        for entry in self._entries if only is None else self._needed_for(only):
            yield entry.statement.span.line
            session.forget_steps()  # A hint names every step of its own question.
            result = None if isinstance(entry.statement, tree.Draw) else session.execute(entry)
            if isinstance(result, ProbworkError):
                raise result
            if isinstance(result, Answer):
                self._standards[entry.id] = self._standard(session.state.model, entry, result)
                yield Question(entry.id, result.question, value_text(result.value), value_json(result.value))

    def work_mistakes(self, id: str, skipped: Collection[str], until: str | None) -> Iterator[str]:
        """The name of each known mistake before `until`, as the work on it is begun."""
        standard, worked = self._standards[id], self._mistaken[id]
        misworking = Misworking(standard.model, standard.term, standard.answer)
        for name in takewhile(lambda name: name != until, MISTAKES):
            if name not in worked and name not in skipped:
                yield name
                worked[name] = misworking.by(name)

    def harmless_mistakes(self, id: str) -> dict[str, str]:
        """Those that give the right answer, each with its words."""
        return {each.name: each.says for each in self._standards[id].mistaken() if each.is_harmless}

    def marks(self, id: str, responses: Sequence[Response]) -> Iterator[Mark]:
        for response in responses:
            try:
                with own_faults():
                    mark = mark_response(self._standards[id], response)
            except ProbworkError as error:
                mark = Mark(Verdict.REVIEW, feedback=(str(error),))
            yield mark

    def marks_together(self, id: str, responses: Sequence[Response]) -> list[Mark]:
        return list(self.marks(id, responses))

    def _needed_for(self, id: str) -> list[Entry]:
        """What a new worker must run again for one question: the statements of its problem, and itself."""
        needed: list[Entry] = []
        for entry in () if id in self._standards else self._entries:
            if entry.starts("problem"):
                needed = [each for each in needed if tree.is_convention(each.statement)]
            if entry.id == id:
                return [*needed, entry]
            if not entry.id:
                needed.append(entry)
        return []

    def _standard(self, model: Model, entry: Entry, answer: Answer) -> Standard:
        if answer.status is not Status.EXACT:
            raise answer.error or _not_exact(entry, answer)
        term: Term = const(value_of(answer))
        if isinstance(entry.statement, tree.Ask):
            model, term = resolve_question(model, entry.statement.expression)
        worked = self._mistaken.setdefault(entry.id, {})
        return Standard(
            model, term, answer, lambda: [each for found in worked.values() for each in found], self._rules
        )


def _not_exact(entry: Entry, answer: Answer) -> ProbworkError:
    message = (
        f"Question {entry.id} has no one exact answer, which a key needs: its status is `{answer.status}`."
    )
    mends = {
        Status.CHECKED: "Write `ask` and the question alone.",
        Status.ESTIMATE: "Ask it without `simulate`.",
        Status.TABLE: "Ask for each entry on a line of its own.",
    }
    found = " ".join(plain(result_text(answer)).split())
    return ProbworkError(message, entry.statement.span, mends.get(answer.status, found))
