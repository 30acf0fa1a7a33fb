"""Bayesian networks, typed as facts or loaded from a BIF file."""

from pathlib import Path

from probwork.answers import Worked
from probwork.builtins import BUILT_INS
from probwork.errors import ProbworkError
from probwork.measures.joint import Table
from probwork.measures.summaries import summarise
from probwork.model.model import Model
from probwork.model.resolving.arguments import arguments_of
from probwork.model.terms import Measure, Term
from probwork.networks.loaded import with_file
from probwork.networks.queries import Query
from probwork.networks.steps import explain
from probwork.networks.typed import with_typed_tables
from probwork.syntax import tree


def state(model: Model, statement: tree.Directive, folder: Path) -> Model:
    named = arguments_of(statement.call, BUILT_INS["network"]).positional
    if model.network is not None:
        raise ProbworkError("There is a network already.", mend="Start a new `problem` for another.")
    if not named:
        return with_typed_tables(model, statement.span)
    if not isinstance(named[0], tree.Name) or not named[0].quoted:
        raise ProbworkError("A file's name goes in quotes.", named[0].span, 'Write `network("asia.bif")`.')
    return with_file(model, folder / named[0].text)


def joint(model: Model, terms: tuple[Term, ...]) -> Table:
    assert model.network is not None
    return Query(model.network, terms).table


def work(model: Model, measure: Measure) -> Worked:
    assert model.network is not None
    network, queries = model.network, []

    def given_evidence(terms: tuple[Term, ...]) -> Table:
        """`summarise` asks for its condition last, and keeps only the rows where that holds."""
        queries.append(Query(network, terms[:-1], terms[-1]))
        return {(*row, True): weight for row, weight in queries[-1].table.items()}

    value = summarise(measure, given_evidence)
    return Worked(value, explain(measure, queries[-1]) if model.wants_steps else (), network.notes)
