"""Experiments: dice, coins, urns, cards and games."""

from probwork.answers import Worked
from probwork.experiments.engine import joint, requirements
from probwork.inference.summaries import summarise
from probwork.model.model import Model
from probwork.model.terms import Measure

__all__ = ["joint", "requirements", "work"]


def work(model: Model, measure: Measure) -> Worked:
    return Worked(summarise(measure, lambda terms: joint(model, terms)))
