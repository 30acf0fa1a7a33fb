"""The language's words, for completion and for help."""

from probwork.syntax.words import fold

_words = str.split

STATEMENT_WORDS = _words(
    "ask check show plot given problem part table crosstab repeat until while if else end"
)
KEYWORDS = _words("and but or not neither nor implies given if then else for in is mod where least")
CONSTANTS = _words(
    "true false pi deck rounds heads tails even odd prime face club diamond heart spade ace jack queen king"
)
PICTURES = {
    "show": ("tree", "table", "venn", "counts", "facts", "likelihoods", "neighbours", "confusion"),
    "plot": ("dist", "error", "neighbours"),
}

_USAGES = """
P(A | B); odds(A); n(A); E(X); Var(X); SD(X); Cov(X, Y); Corr(X, Y); median(X); mode(X); quantile(X, 0.95)
simulate(P(A), runs = 10000)
dist(X); exclusive(A, B); partition(A, B, C); equally_likely(A, B, C); independent(A, B)
pairwise_independent(A, B, C); consistent(); unknown(rate); network("asia.bif")
C(n, r); perm(n, r); factorial(n); sqrt(x); exp(x); log(x); ln(x); abs(x); floor(x); ceil(x)
min(list); max(list); sin(x); cos(x); tan(x); asin(x); acos(x); atan(x); solve(x^2 = 4, x)
coin(p); die(sides); chance(p); pick(bag); letters("BANANA"); coins(n); dice(n, sides); trials(n, trial)
copies(n, X); draw(k, bag); shuffle(bag); count(list); any(list); all(list); sum(list); product(list)
mean(list); len(list); sort(list); reverse(list); distinct(list); pattern(list); position(list, value)
longest_run(list, value); highest(list, k); lowest(list, k); rank(card); suit(card)
Bernoulli(p); Binomial(n, p); Hypergeometric(N, K, n); Geometric(p); NegativeBinomial(r, p); Poisson(mean)
pmf({0: k, 1: 2k}); Uniform(a, b); Normal(mean, sd = s); Exponential(rate = r); Beta(a, b)
Gamma(shape, rate = r); density(2x, x, 0, 1)
data("golf.csv"); naive_bayes(Target); knn(Target, k = 5); knn_regression(Target, k = 5)
score(class | features); predict(features); vote(class | features); accuracy(); mse(); best_k(1..50)
distance([1, 2], [4, 6]); minkowski(3)
"""
# How each function is written, by its folded name.
USAGES = {
    fold(usage.partition("(")[0]): usage for line in _USAGES.strip().split("\n") for usage in line.split("; ")
}

_TRUTHS = ("true", "false")
_COLUMNS: dict[str, tuple[str, ...]] = {"features": (), "ignore": ()}
_SPLITS: dict[str, tuple[str, ...]] = {"folds": (), "test": (), "seed": ()}
_NEIGHBOURS = _COLUMNS | {
    "k": (),
    "distance": ("euclidean", "manhattan", "chebyshev", "hamming", "cosine", "minkowski"),
    "scale": ("none", "minmax", "zscore"),
    "weights": ("uniform", "distance", "balanced"),
    "ties": ("share", "first", "all"),
}
# Each function's options, with the words that each can be set to.
OPTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "draw": {"replace": _TRUTHS},
    "simulate": {"runs": (), "seed": ()},
    "normal": {"mean": (), "sd": (), "var": ()},
    "exponential": {"rate": (), "mean": ()},
    "gamma": {"rate": (), "scale": ()},
    "data": {"columns": (), "weight": (), "sheet": (), "range": (), "keep_case": _TRUTHS},
    "naive_bayes": _COLUMNS
    | {
        "smoothing": (),
        "prior": ("counts", "uniform"),
        "categorical": (),
        "gaussian": (),
        "variance": ("sample", "population"),
        "variance_floor": (),
        "text": (),
        "words": ("counts", "presence"),
    },
    **dict.fromkeys(("knn", "knn_regression"), _NEIGHBOURS),
    **dict.fromkeys(("accuracy", "mse", "best_k", "confusion", "error"), _SPLITS),
}
