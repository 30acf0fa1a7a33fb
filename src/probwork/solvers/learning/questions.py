"""Taking each question about a table to the rows, or to the model that is fitted to them.

Each kind of model is imported only when a question needs it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from probwork.answers import Worked
from probwork.base.errors import ProbworkError
from probwork.measures.joint import Table
from probwork.measures.solver import Solver
from probwork.model.definitions import DEFINITIONS
from probwork.model.model import Model
from probwork.model.terms import TRUE, Measure, Term, Variable
from probwork.solvers.learning.fitting import fitted
from probwork.solvers.learning.options import BayesOptions, Options
from probwork.solvers.learning.tables import counting

_HELD_OUT = ("accuracy", "mse", "best_k")


class TableSolver(Solver):
    """It hands each measure whole to the rows or to the model, so that no answer mixes the two."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.wants_steps)
        self.model = model

    def joint(self, terms: tuple[Term, ...], given: Term = TRUE) -> Table:
        dataset, options, parts = self.model.dataset, self.model.learner, (*terms, given)
        counting.require_order(dataset, parts)
        if not isinstance(options, BayesOptions):
            return counting.RowSolver(dataset, parts, wants_steps=False).joint(terms, given)
        from probwork.solvers.learning.bayes.questions import BayesSolver

        return BayesSolver(fitted(dataset, options), wants_steps=False).joint(terms, given)

    def work(self, measure: Measure) -> Worked:
        return _work(self.model, measure)


def _work(model: Model, measure: Measure) -> Worked:
    if measure.name == "distance":
        from probwork.solvers.learning.knn import measuring

        return measuring.work(measure)
    counting.require_order(model.dataset, measure.parts)
    options, is_bayes = model.learner, isinstance(model.learner, BayesOptions)
    if measure.name == "score" and not is_bayes:
        mend = "For a class's share of the vote, ask `vote(…)`."
        raise ProbworkError("`score` belongs to naive Bayes.", mend=mend)
    if measure.name == "vote" and is_bayes:
        raise ProbworkError("`vote` belongs to `knn`.", mend="For a class's probability, ask `P(…)`.")
    if not _is_for_model(options, measure):
        worked = counting.RowSolver(model.dataset, measure.parts, model.wants_steps).work(measure)
        aside = ("This counts rows, and does not use the model.",) if is_bayes and measure.name != "n" else ()
        return replace(worked, notes=(*worked.notes, *aside))
    learner = fitted(model.dataset, options)
    worked = _worker(options, measure)(learner, measure, model.wants_steps)
    used = options.features if measure.name in _HELD_OUT else counting.columns_in(*measure.parts)
    notes = learner.examples.rows.notes_on((options.target, *used))
    return replace(worked, notes=(*notes, *options.notes, *worked.notes))


def _is_for_model(options: Options | None, measure: Measure) -> bool:
    """Naive Bayes answers for every probability, and so for the means that it can work out from them."""
    if not isinstance(options, BayesOptions):
        return measure.name in ("predict", "vote", *_HELD_OUT)
    is_of_variables = measure.name in DEFINITIONS and measure.name != "odds"
    if not is_of_variables and measure.name not in ("E", "median", "quantile"):
        return measure.name != "n"
    if not set(counting.columns_in(*measure.parts)) <= {options.target, *options.features}:
        return False
    if set(counting.columns_in(*measure.operands)).isdisjoint(options.gaussian):
        return True
    asked = measure.operands[0]
    is_whole_curve = isinstance(asked, Variable) and asked not in measure.given.variables
    return is_whole_curve and measure.name in ("E", "Var", "SD")


def _worker(options: Options, measure: Measure) -> Callable[[Any, Measure, bool], Worked]:
    if measure.name in _HELD_OUT:
        from probwork.solvers.learning import assessing

        return assessing.work
    if isinstance(options, BayesOptions):
        from probwork.solvers.learning.bayes.questions import BayesSolver

        return lambda bayes, asked, wants_steps: BayesSolver(bayes, wants_steps).work(asked)
    from probwork.solvers.learning.knn import questions as knn

    return knn.work
