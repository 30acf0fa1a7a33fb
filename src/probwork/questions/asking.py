"""Answering a question: each measure goes to its source, and whatever is still open goes to the facts."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from probwork import exact
from probwork.answers import Answer, Status
from probwork.errors import NeedsValue, ProbworkError, Undefined, located
from probwork.model.describe import describe
from probwork.model.evaluate import settled
from probwork.model.model import Fact, Model
from probwork.model.program import terms_of, with_terms, written_by
from probwork.model.resolving import resolve_question
from probwork.model.terms import Measure, Term
from probwork.model.values import Value
from probwork.questions.outright import answer_outright
from probwork.questions.searching import tabulate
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
                from probwork.questions.least import least

                return least(model, question, answer_term)
            case tree.FaultyQuestion(error=error):
                raise error
        answer: Answer = import_module("probwork.checking").check(model, question)
        return answer


def answer_term(model: Model, term: Term) -> Answer:
    try:
        found = _answer(Sources(_with_numbers_in_program(model)), term)
    except Undefined as reason:
        found = Answer(Status.UNDEFINED, message=str(reason))
    return replace(found, question=found.question or describe(term))


def _answer(sources: Sources, term: Term) -> Answer:
    if not sources.model.facts and all(map(sources.can_work, term.measures)):
        # Only a comparison of formulas needs the algebra of the facts, which takes time to load.
        with suppress(NeedsValue):
            return answer_outright(sources, term)
    from probwork.questions.stated import answer_with_facts

    return answer_with_facts(sources, term, answer_term)


def _with_numbers_in_program(model: Model) -> Model:
    """`Normal(E(X), sd = 1)` needs E(X), which is a question about the instructions above it."""
    for place, instruction in enumerate(model.program):
        if measures := [measure for term in terms_of((instruction,)) for measure in term.measures]:
            above = replace(model, program=model.program[:place], facts=_facts_above(model, place))
            known: dict[Term, Value] = {measure: _number(above, measure) for measure in measures}
            model = replace(model, program=with_terms(model.program, partial(settled, known=known)))
    return model


def _facts_above(model: Model, place: int) -> tuple[Fact, ...]:
    later = set(written_by(model.program[place:]))
    return tuple(
        fact for fact in model.facts if all(later.isdisjoint(m.variables) for m in fact.term.measures)
    )


def _number(model: Model, measure: Measure) -> Value:
    found = answer_term(model.without_steps(), measure)
    if found.status is not Status.EXACT:
        why = "the facts clash" if found.status is Status.CONTRADICTION else "it has no one value"
        raise ProbworkError(f"The experiment needs `{describe(measure)}`, but {why}.", measure.span)
    return exact.tidy(found.value)
