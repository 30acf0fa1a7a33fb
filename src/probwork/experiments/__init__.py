"""Experiments: dice, coins, urns, cards and games."""

from probwork.answers import Worked
from probwork.experiments import steps
from probwork.experiments.engine import Engine
from probwork.experiments.requirements import requirements
from probwork.inference.tables import Table
from probwork.model.model import Model
from probwork.model.terms import TRUE, Measure, Term

__all__ = ["joint", "requirements", "work"]


def joint(model: Model, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
    """The chance that the terms take each combination of values and `given` holds too."""
    return Engine(model).joint(terms, given)


def work(model: Model, measure: Measure) -> Worked:
    engine = Engine(model)
    value = engine.value(measure)
    return Worked(value, steps.explain(model, measure, value, engine) if model.wants_steps else ())
