"""The words whose meaning the syntax depends on."""

PROBABILITY = frozenset({"P", "p", "Pr", "PR", "pr"})
# These cannot be redefined as functions, so `E(X) = 2` is always a fact.
FIXED_FUNCTIONS = PROBABILITY | {"n", "E", "V", "var", "SD", "sd", "C", "odds"}
# In `k sqrt(2)` the last word is a function, and the words before it are a factor.
ARITHMETIC_FUNCTIONS = frozenset({"sqrt", "exp", "log", "ln", "abs", "floor", "ceil", "perm"})
RELATIONS = frozenset({"exclusive", "partition", "equally_likely", "independent", "pairwise_independent"})
DIRECTIVES = frozenset({"unknown", "data", "network", "naive_bayes", "knn", "knn_regression"})
STATEMENT_WORDS = {
    "ask": "ASK",
    "check": "CHECK",
    "show": "DRAW",
    "plot": "DRAW",
    "repeat": "REPEAT",
    "until": "UNTIL",
    "while": "WHILE",
    "end": "END",
}


def fold(name: str) -> str:
    """What is compared when names are: case counts only in names of one or two characters, `no` aside."""
    name = " ".join(name.split())
    folded = name.casefold()
    return folded if len(name) > 2 or folded == "no" else name
