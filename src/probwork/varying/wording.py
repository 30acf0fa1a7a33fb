"""The text for students, with a value for each `{expression}`."""

from itertools import groupby

from probwork.answers import Status
from probwork.answers.prose import Prose, TeX
from probwork.base.errors import ProbworkError
from probwork.model.describe import describe
from probwork.model.model import Model
from probwork.model.values import Label, spell
from probwork.questions import answer_question
from probwork.syntax import tree


def worded(model: Model, text: tree.Text) -> Prose:
    return Prose(tuple(_joined([_piece(model, piece) for piece in each]) for each in text.paragraphs))


def _joined(pieces: list[str | TeX]) -> tuple[str | TeX, ...]:
    runs = groupby(pieces, lambda piece: isinstance(piece, str))
    return tuple(piece for is_words, run in runs for piece in (["".join(map(str, run))] if is_words else run))


def _piece(model: Model, piece: str | tree.Node) -> str | TeX:
    if isinstance(piece, tree.Mathematics):
        return TeX(piece.source)
    if isinstance(piece, str):
        return piece
    if isinstance(piece, tree.Name) and (term := model.names.get(Label(piece.text))) and not term.is_random:
        return describe(term)
    answer = answer_question(model.without_steps(), tree.Ask(piece.span, piece))
    if answer.status is not Status.EXACT:
        raise ProbworkError(f"`{piece.span.text}` has no one value.", piece.span)
    return spell(answer.value)
