"""The words whose meaning the syntax depends on, and when two names are one."""

import re
from difflib import SequenceMatcher

PROBABILITY = frozenset({"P", "p", "Pr", "PR", "pr"})
# These cannot be redefined as functions, so `E(X) = 2` is always a fact.
FIXED_FUNCTIONS = PROBABILITY | {"n", "E", "V", "var", "SD", "sd", "C", "odds"}
TRIGONOMETRY = ("sin", "cos", "tan", "asin", "acos", "atan")
# In `k sqrt(2)` the last word is a function, and the words before it are a factor.
ARITHMETIC_FUNCTIONS = frozenset({"sqrt", "exp", "log", "ln", "abs", "floor", "ceil", "perm", *TRIGONOMETRY})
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


def look_alike(one: str, other: str) -> bool:
    """Whether one name may be a slip of the pen for the other."""
    # `HHT` and `HTH` are meant to differ, but `rde` is `red`.
    is_jumbled = (
        one.isalpha() and len(set(one)) > 2 and sorted(one) == sorted(other) and not str(one).isupper()
    )
    one, other = one.casefold(), other.casefold()
    if re.sub(r"\d", "", one) == re.sub(r"\d", "", other):
        return one.replace(" ", "") == other.replace(" ", "")
    short, long = sorted((one, other), key=len)
    if len(short) < 3 or long.endswith(short):
        return False
    # Two phrases that differ in a whole word, as `bag A` and `bag B` do, are meant to differ.
    differing = [(a, b) for a, b in zip(one.split(), other.split(), strict=False) if a != b]
    if len(differing) == 1 and len(one.split()) == len(other.split()) > 1:
        return look_alike(*differing[0])
    is_longer = long.startswith(short) and len(long) - len(short) < 4
    return is_jumbled or is_longer or SequenceMatcher(None, one, other).ratio() > 0.78
