"""The built-ins for tables, classifiers and networks. The examples read files in `problems/data`."""

from functools import partial

from probwork.builtins.records import BuiltIn, Trait

_directive = partial(BuiltIn, page="classifiers", reader="calls.misplaced_directive", traits=Trait.DIRECTIVE)
_learner = partial(_directive, traits=Trait.DIRECTIVE | Trait.LEARNER)
_question = partial(BuiltIn, page="classifiers", traits=Trait.OF_LEARNER)

_DISTANCES = ("euclidean", "manhattan", "chebyshev", "hamming", "cosine", "minkowski")
_FILE = {"columns": (), "sheet": (), "range": (), "weight": (), "keep_case": ("true", "false"), "decimal": ()}
_BAYES = {
    "features": (),
    "ignore": (),
    "smoothing": (),
    "prior": ("counts", "uniform"),
    "categorical": (),
    "gaussian": (),
    "variance": ("sample", "population"),
    "variance_floor": (),
    "text": (),
    "words": ("counts", "presence"),
}
_NEIGHBOURS = {
    "features": (),
    "ignore": (),
    "k": (),
    "distance": _DISTANCES,
    "scale": ("none", "minmax", "zscore"),
    "weights": ("uniform", "distance", "balanced"),
    "ties": ("share", "first", "all"),
}
_SPLITS = {"folds": (), "test": (), "seed": ()}

DATA = (
    _directive(
        'data("golf.csv")',
        "reads a table, whose columns become variables",
        'data("golf.csv"); P(Play = yes)',
        "9/14",
        options=_FILE,
    ),
    _learner(
        "naive_bayes(Target, smoothing = 1)",
        "fits naive Bayes to the table",
        'data("golf.csv"); naive_bayes(Play); P(yes | sunny, hot)',
        "10/37",
        options=_BAYES,
    ),
    _learner(
        "knn(Target, k = 3)",
        "classifies by the k nearest rows",
        'data("knn_clusters.csv"); knn(Class, k = 3); predict(3, 7)',
        "C",
        options=_NEIGHBOURS,
    ),
    _learner(
        "knn_regression(Target, k = 3)",
        "predicts a number by the mean of the k nearest rows",
        'data("knn_clusters.csv"); knn_regression(y, k = 2, features = x); predict(x = 3)',
        "479/80",
        options=_NEIGHBOURS,
    ),
    _question(
        "predict(features)",
        "the model's prediction for a row",
        'data("golf.csv"); naive_bayes(Play); predict(overcast, hot)',
        "yes",
        reader="learners.predict",
    ),
    _question(
        "score(class | features)",
        "the prior times the likelihoods, before they are scaled to add to 1",
        'data("golf.csv"); naive_bayes(Play); score(yes | sunny)',
        "1/7",
        reader="learners.score",
    ),
    _question(
        "vote(class | features)",
        "the neighbours' vote for a class",
        'data("knn_clusters.csv"); knn(Class, k = 3); vote(C | 3, 7)',
        "1",
        reader="learners.vote",
    ),
    _question(
        "accuracy(); accuracy(folds = 5)",
        "the share of held-out rows that are classified rightly",
        'data("golf.csv"); naive_bayes(Play); accuracy()',
        "4/7",
        reader="learners.on_held_out_rows",
        options=_SPLITS,
    ),
    _question(
        "mse(); mse(folds = 5)",
        "the mean squared error on held-out rows",
        'data("knn_clusters.csv"); knn_regression(y, k = 2, features = x); mse()',
        "4.336",
        reader="learners.on_held_out_rows",
        options=_SPLITS,
    ),
    _question(
        "best_k(1..50); best_k(1..50, folds = 5)",
        "the smallest k with the least error on held-out rows",
        'data("knn_clusters.csv"); knn(Class); best_k(1..5)',
        "4",
        reader="learners.on_held_out_rows",
        options=_SPLITS,
    ),
    _question(
        "distance(a, b); distance(a, b, manhattan)",
        "the distance between two points",
        "distance([1, 2], [4, 6])",
        "5",
        reader="learners.distance",
        options={"distance": _DISTANCES},
    ),
    BuiltIn(
        "minkowski(power)",
        "the Minkowski distance, as an option of `knn` or `distance`",
        "distance([1, 2], [4, 6], minkowski(1))",
        "7",
        page="classifiers",
        reader="learners.misplaced_metric",
    ),
    _directive(
        'network(); network("asia.bif")',
        "makes a Bayesian network of the tables above, or reads one",
        "P(A) = 0.2; P(B | A) = 0.5; P(B | not A) = 0.25; network(); P(A | B)",
        "1/3",
        page="networks",
    ),
)
