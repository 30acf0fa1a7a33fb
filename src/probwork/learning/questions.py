"""Taking each question about a table to the rows, or to the model that is fitted to them."""

from dataclasses import replace
from importlib import import_module

from probwork.answers import Worked
from probwork.errors import ProbworkError
from probwork.inference.tables import Table
from probwork.learning.fitting import fitted
from probwork.learning.knn import measuring
from probwork.learning.options import BayesOptions
from probwork.learning.tables import counting
from probwork.model.model import Model
from probwork.model.terms import Measure, Term

# These are the measures of a number's spread, which a model of classes leaves to the rows.
_OF_ROWS = ("n", "E", "Var", "SD", "Cov", "Corr", "median", "quantile")


def joint(model: Model, terms: tuple[Term, ...]) -> Table:
    if not isinstance(model.learner, BayesOptions):
        return counting.joint(model.dataset, terms)
    table: Table = import_module("probwork.learning.bayes.questions").joint(
        fitted(model.dataset, model.learner), terms
    )
    return table


def work(model: Model, measure: Measure) -> Worked:
    if measure.name == "distance":
        return measuring.work(measure)
    module = _module(model, measure)
    if module is None:
        worked = counting.work(model.dataset, measure)
        is_beside_model = isinstance(model.learner, BayesOptions) and measure.name != "n"
        return replace(
            worked, notes=worked.notes + ("This counts rows, and does not use the model.",) * is_beside_model
        )
    learner, options = fitted(model.dataset, model.learner), model.learner
    found: Worked = import_module(f"probwork.learning.{module}").work(learner, measure)
    used = options.features if module == "assessing" else counting.columns_in(*measure.parts)
    notes = learner.examples.rows.notes_on((options.target, *used))
    return replace(found, notes=(*notes, *options.notes, *found.notes))


def _module(model: Model, measure: Measure) -> str | None:
    """The module that answers a measure. With none, the rows are counted."""
    is_bayes = isinstance(model.learner, BayesOptions)
    if measure.name in ("accuracy", "mse", "best_k"):
        return "assessing"
    if measure.name == "score" and not is_bayes:
        raise ProbworkError(
            "`score` belongs to naive Bayes.", mend="For a class's share of the vote, ask `vote(…)`."
        )
    if measure.name == "vote" and is_bayes:
        raise ProbworkError("`vote` belongs to `knn`.", mend="For a class's probability, ask `P(…)`.")
    if is_bayes:
        return None if measure.name in _OF_ROWS else "bayes.questions"
    return "knn.questions" if measure.name in ("predict", "vote") else None
