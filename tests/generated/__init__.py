"""Programs written at random, each judged by second opinions.

`generators` writes a model with the help of a `writer`, which may hide its parameters behind unknowns. `judging` asks
about it through `worlds`. For a long run: `python -m tests.generated --seeds FIRST LAST [--only NAME]`.
"""
