"""Bayesian networks, typed as facts or loaded from a BIF file."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from probwork.answers import Step, Worked
from probwork.base.errors import ProbworkError
from probwork.builtins import BUILT_INS
from probwork.measures import events
from probwork.measures.joint import Table
from probwork.measures.solver import Solver
from probwork.measures.tables import Cells, Distribution
from probwork.model.model import Model
from probwork.model.resolving.arguments import arguments_of
from probwork.model.terms import TRUE, Measure, Term, probability
from probwork.solvers.networks.loaded import with_file
from probwork.solvers.networks.queries import Query
from probwork.solvers.networks.separation import separation_steps
from probwork.solvers.networks.steps import probability_steps, table_steps
from probwork.solvers.networks.typed import with_typed_tables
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


@dataclass
class _Table(Distribution):
    solver: Solver = field(kw_only=True)

    def steps_to(self, event: Cells, within: Cells) -> tuple[Step, ...]:
        """One probability needs only its own part of the network."""
        return self.solver.work(self.measure(event, within)).steps


class NetworkSolver(Solver):
    def __init__(self, model: Model) -> None:
        super().__init__(model.wants_steps)
        assert model.network is not None
        self.network, self.notes = model.network, model.network.notes

    def joint(self, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
        return Query(self.network, terms, given).table

    def table(self, terms: tuple[Term, ...], given: Term) -> Distribution:
        query = Query(self.network, terms, given)
        steps = table_steps(query) if self.wants_steps else ()
        return _Table(terms, given, query.table, steps, solver=self)

    def shortcut(self, measure: Measure) -> Worked | None:
        """The tables decide whether variables are independent. Where the arrows say so too, they are the reason."""
        if measure.name != "independent" or not self.wants_steps:
            return None
        if not (steps := separation_steps(self.network, measure)):
            return None
        table = self.tabled(measure.operands + measure.across, measure.given)
        worked = events.work(measure, table, wants_steps=False)
        return replace(worked, steps=steps) if worked.value == TRUE else None

    def probability(self, event: Term, given: Term) -> Worked:
        query = Query(self.network, (event,), given)
        value = Distribution((event,), given, query.table).chance(bool)
        return Worked(value, probability_steps(probability(event, given), query) if self.wants_steps else ())
