"""Every step true: each printed equation is evaluated, and each `P(…)` or `E(…)` in it is asked of the solver.

`python -m tests.truth FILE.prob…` and `python -m tests.truth --seeds FIRST LAST` print the steps that are false.
"""
