"""Experiments: dice, coins, urns, cards and games.

`engine` finds a measure's value, and `steps` then looks for a textbook's way to the same value.

- `plans` turns a program and a question into small stages for variable elimination.
- `counting` gives the joint spread of a random list's statistics, without listing its outcomes.
- `loops` solves a loop as an absorbing chain.
- `moments` takes means and covariances part by part, and `closed_forms` has the formulas that no table gives.
- `requirements` and `faults` check each instruction as it is stated.
- `shapes` builds and reads terms for all of these, and `budget` holds them to the limit on work.
"""

from probwork.answers import Worked
from probwork.experiments import steps
from probwork.experiments.engine import Engine
from probwork.experiments.requirements import requirements
from probwork.measures.joint import Table
from probwork.model.model import Model
from probwork.model.terms import TRUE, Measure, Term

__all__ = ["joint", "requirements", "work"]


def joint(model: Model, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
    """The chance that the terms take each combination of values and `given` holds too."""
    return Engine(model).joint(terms, given)


def work(model: Model, measure: Measure) -> Worked:
    engine = Engine(model)
    value = engine.value(measure)
    where, only_for = tuple(engine.provisos.where), tuple(engine.provisos.only_for)
    working = steps.explain(model, measure, value, engine) if model.wants_steps else ()
    return Worked(value, working, where=where, only_for=only_for)
