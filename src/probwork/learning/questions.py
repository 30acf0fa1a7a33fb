"""Taking each question about a table to the rows, or to the model that is fitted to them.

Each kind of model is imported only when a question needs it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from probwork.answers import Worked
from probwork.errors import ProbworkError
from probwork.learning.fitting import fitted
from probwork.learning.options import BayesOptions, Options
from probwork.learning.tables import counting
from probwork.measures.joint import Table
from probwork.model.model import Model
from probwork.model.terms import Measure, Term, Variable

_HELD_OUT = ("accuracy", "mse", "best_k")


def joint(model: Model, terms: tuple[Term, ...]) -> Table:
    counting.require_order(model.dataset, terms)
    if not isinstance(model.learner, BayesOptions):
        return counting.joint(model.dataset, terms)
    from probwork.learning.bayes import questions

    return questions.joint(fitted(model.dataset, model.learner), terms)


def work(model: Model, measure: Measure) -> Worked:
    if measure.name == "distance":
        from probwork.learning.knn import measuring

        return measuring.work(measure)
    counting.require_order(model.dataset, measure.parts)
    options, is_bayes = model.learner, isinstance(model.learner, BayesOptions)
    if measure.name == "score" and not is_bayes:
        mend = "For a class's share of the vote, ask `vote(…)`."
        raise ProbworkError("`score` belongs to naive Bayes.", mend=mend)
    if measure.name == "vote" and is_bayes:
        raise ProbworkError("`vote` belongs to `knn`.", mend="For a class's probability, ask `P(…)`.")
    if not _is_for_model(options, measure):
        worked = counting.work(model.dataset, measure, model.wants_steps)
        aside = ("This counts rows, and does not use the model.",) * (is_bayes and measure.name != "n")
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
    if measure.name not in ("E", "Var", "SD", "Cov", "Corr", "median", "quantile"):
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
        from probwork.learning import assessing

        return assessing.work
    if isinstance(options, BayesOptions):
        from probwork.learning.bayes import questions as bayes

        return bayes.work
    from probwork.learning.knn import questions as knn

    return knn.work
