"""The model that some options fit to a table."""

from typing import TYPE_CHECKING, TypeAlias, overload

from probwork.base.errors import NeedsValue
from probwork.solvers.learning.examples import Examples
from probwork.solvers.learning.options import BayesOptions, KnnOptions, Options
from probwork.solvers.learning.tables.dataset import Dataset

if TYPE_CHECKING:
    from probwork.solvers.learning.bayes.classifier import Bayes
    from probwork.solvers.learning.knn.voting import Knn

Learner: TypeAlias = "Bayes | Knn"
_MOST_KEPT = 4


def trained(examples: Examples, options: Options) -> Learner:
    if isinstance(options, BayesOptions):
        from probwork.solvers.learning.bayes.classifier import Bayes

        return Bayes(examples, options)
    from probwork.solvers.learning.knn.voting import Knn

    return Knn(examples.unweighted("Finding neighbours"), options)


@overload
def fitted(dataset: Dataset, options: BayesOptions) -> "Bayes": ...
@overload
def fitted(dataset: Dataset, options: KnnOptions) -> "Knn": ...
def fitted(dataset: Dataset, options: Options) -> Learner:
    """The model of a whole table. The latest few are kept, since questions on one model come in runs."""
    if options.unknowns:
        name = min(map(str, options.unknowns))
        mend = f"Give {name} a value, or end the question with `for {name} in [1, 3, 5]`."
        raise NeedsValue(f"The model depends on {name}.", mend=mend)
    if options not in dataset.fitted:
        has_classes = isinstance(options, BayesOptions) or not options.regression
        if len(dataset.fitted) >= _MOST_KEPT:
            del dataset.fitted[next(iter(dataset.fitted))]
        dataset.fitted[options] = trained(
            Examples.of(dataset, options.target, options.features, has_classes), options
        )
    learner: Learner = dataset.fitted[options]
    return learner
