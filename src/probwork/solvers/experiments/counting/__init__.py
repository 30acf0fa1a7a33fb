"""The joint distribution of some statistics of a random list. `observing` is the way in.

`statistics` reads a term as a statistic. `readers` gives it its settings and one of the `folds`, and `layers`
counts the lists that leave the folds in each state, with weights from `series`. `formulas` and `rooks` hold
the counts that a generating function gives outright.
"""
