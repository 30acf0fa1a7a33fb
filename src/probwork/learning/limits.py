"""The limits on tables and on the models fitted to them."""

from probwork.limits import Limit

CLASSES = Limit(2_000, "classes", "For a target that is a measurement, use `knn_regression`.")
COUNTED_ROWS = Limit(10_000_000, "rows, once each is repeated by its weight", "Use smaller weights.")
COMBINATIONS = Limit(200_000, "combinations of values", "Give each feature one value, after the bar.")
CHOICES_OF_K = Limit(1_000, "values of k", "Try fewer, as in `best_k(1..50)`.")
MINKOWSKI_POWER = Limit(100, "as its power", "For a very high power, use `chebyshev`.")
WEIGHTED_MEANS = Limit(
    1_000, "means weighted by distance in one exact sum", "Test fewer rows, as with `test = 0.1`."
)
