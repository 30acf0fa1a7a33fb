"""Markov chains, and the one engine for chains and loops.

The engine knows nothing of programs: `absorbing` finds where a chain ends and when, `stepping` where it is after so
many steps, and `vectors` has the arithmetic of both.

`solver` answers the questions about a `markov(…)`, which `stating` adds to the model. `reading` writes a question out.
If it is about a few times, `unrolling` makes it an ordinary experiment. If it has a clock, such as `hitting`, then
`watching` makes it an absorbing chain, which `whole_paths` reads. `long_run` needs only the matrix.
`steps` explains them all.
"""
