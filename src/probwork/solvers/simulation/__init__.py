"""Estimates, by carrying a model out at random. It imports no exact solver, since the tests judge those by it.

`running` carries out a program with the one evaluator. Its trials are in `trials` and `densities`, and `arithmetic`
keeps continuous results quick. `estimating` makes the runs against a `clock`, and `intervals` sums them up.
"""

from probwork.solvers.simulation.estimating import estimate, runs_to_offer
from probwork.solvers.simulation.running import Setup
from probwork.solvers.simulation.trials import needs_numbers

__all__ = ["Setup", "estimate", "needs_numbers", "runs_to_offer"]
