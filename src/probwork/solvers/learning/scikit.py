"""What scikit-learn asks of an estimator. It is imported only by a method that it alone calls."""

from copy import deepcopy
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, ClassVar, Self

from probwork.base.errors import ProbworkError, did_you_mean, listing


class Accuracy(Fraction):
    """An exact score. Cross-validation takes its `item()`, and so gathers floats that have a `std()`."""

    def item(self) -> float:
        return float(self)

    def __repr__(self) -> str:
        return repr(Fraction(self))


@dataclass(eq=False)
class ScikitEstimator:
    """Its options are the fields that its constructor takes."""

    _estimator_type: ClassVar[str]
    _is_clone: bool = field(default=False, init=False, repr=False)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def set_params(self, **options: Any) -> Self:
        """Change options, for the next `fit`."""
        known = self.get_params()
        for name in options.keys() - known.keys():
            mend = did_you_mean(name, known) or f"Its options are {listing(known, most=len(known))}."
            raise ProbworkError(f"{type(self).__name__} has no option `{name}`.", mend=mend)
        vars(self).update(options)
        return self

    def __sklearn_clone__(self) -> Self:
        """An unfitted copy. It knows that its predictions go to metrics, which take one class for each row."""
        clone = type(self)(**deepcopy(self.get_params()))
        clone._is_clone = True
        return clone

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        is_classifier = self._estimator_type == "classifier"
        return Tags(
            estimator_type=self._estimator_type,
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else RegressorTags(),
            input_tags=InputTags(allow_nan=True, categorical=True, string=True),
        )
