"""Named distributions: Binomial, Poisson, Normal and the rest, and priors that data update."""

from probwork.distributions.answering import joint, work
from probwork.distributions.population import Reader
from probwork.distributions.requiring import required
from probwork.model.model import Fact, Model
from probwork.model.program import Program

__all__ = ["joint", "requirements", "work"]


def requirements(model: Model, added: Program) -> tuple[Fact, ...]:
    """What new trials need of their unknowns. It raises for a parameter that is plainly wrong."""
    return tuple(dict.fromkeys(required(Reader(model, work), added)))
