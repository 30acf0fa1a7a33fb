"""Answering a question: each measure goes to its source, and whatever is still open goes to the facts."""

from dataclasses import replace
from importlib import import_module

from probwork import exact
from probwork.answers import Answer, Entries, Several, Status, Worked
from probwork.errors import Undefined, located
from probwork.model.describe import describe
from probwork.model.evaluate import evaluate, folded, settled
from probwork.model.model import Model, Origin
from probwork.model.resolving import resolve_question
from probwork.model.terms import Measure, Term
from probwork.model.values import Bag, spell
from probwork.questions.searching import least, tabulate
from probwork.questions.sources import Sources
from probwork.syntax import tree


def answer_question(model: Model, question: tree.Question) -> Answer:
    """The answer to an `ask` or a `check`. A faulty one raises ProbworkError."""
    with located(question.span):
        match question:
            case tree.Ask(expression=node, clauses=()):
                return answer_term(*resolve_question(model, node))
            case tree.Ask():
                return tabulate(model, question, answer_term)
            case tree.Least():
                return least(model, question, answer_term)
            case tree.FaultyQuestion(error=error):
                raise error
        answer: Answer = import_module("probwork.checking").check(model, question)
        return answer


def answer_term(model: Model, term: Term) -> Answer:
    try:
        return _answer(model, term)
    except Undefined as reason:
        return Answer(Status.UNDEFINED, question=describe(term), message=str(reason))


def _answer(model: Model, term: Term) -> Answer:
    sources = Sources(model)
    worked = {m: sources.work(m) for m in term.measures if Origin.STATED not in model.origins_of(m)}
    return replace(_from_worked(term, worked), question=describe(term))


def _from_worked(term: Term, worked: dict[Measure, Worked]) -> Answer:
    steps = tuple(step for each in worked.values() for step in each.steps)
    notes = tuple(dict.fromkeys(note for each in worked.values() for note in each.notes))
    value = (
        worked[term].value
        if isinstance(term, Measure)
        else evaluate(settled(term, {m: w.value for m, w in worked.items()}))
    )
    if isinstance(value, Term):
        value = evaluate(folded(value))
    if isinstance(value, Several):
        return Answer(Status.SEVERAL, values=value.values, steps=steps, notes=notes)
    if isinstance(value, Entries):
        return Answer(Status.TABLE, entries=dict(value.rows), steps=steps, notes=notes)
    value = (
        exact.simplest(value) if exact.is_number(value) else spell(value) if isinstance(value, Bag) else value
    )
    return Answer(Status.EXACT, value=value, steps=steps, notes=notes)
