"""Experiments: dice, coins, urns, cards and games.

For `solver`, `engine` finds each value, and `steps` then looks for a textbook's way to the same value.

- `plans` turns a program and a question into small stages for `elimination`.
- `counting` gives the joint distribution of a random list's statistics, without listing its outcomes.
- `loops` solves a loop as an absorbing chain.
- `moments` takes means and covariances part by part, and `closed_forms` has the formulas that no table gives.
- `requirements` and `faults` check each instruction as it is stated.
- `shapes` builds and reads terms for all of these, and `budget` holds them to the limit on work.
"""

from probwork.measures.joint import Table
from probwork.model.model import Model
from probwork.model.terms import TRUE, Term
from probwork.solvers.experiments.engine import Engine
from probwork.solvers.experiments.requirements import requirements
from probwork.solvers.experiments.solver import ExperimentSolver

__all__ = ["ExperimentSolver", "joint", "requirements"]


def joint(model: Model, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
    """The chance that the terms take each combination of values and `given` holds too."""
    return Engine(model).joint(terms, given)
