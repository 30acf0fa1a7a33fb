"""The derivation by itself, so that a test cannot pass on the solver's own working."""

from probwork import Session
from probwork.answers import Steps
from probwork.model.resolving import resolve_question
from probwork.questions.sources import Sources
from probwork.solvers.facts import derivation
from probwork.syntax.script import read_script


def model_of(facts):
    session = Session()
    assert not session.run(facts)
    return session.state.model


def asked(model, question):
    (entry,) = read_script(f"ask {question}")
    return resolve_question(model, entry.statement.expression)


def derived(facts, question, value):
    model, term = asked(model_of(facts), question)
    return derivation.derive(model, term, value, Sources(model))


def gap(facts, question):
    model, term = asked(model_of(facts), question)
    return derivation.gap(model, term, Sources(model))


def text(steps):
    """The steps on one line, so that a test does not depend on where lines break."""
    return " ".join(str(Steps(steps)).split())
