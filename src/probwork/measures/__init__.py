"""Each measure once, with its steps, over any solver.

- `solver` is what a source of probabilities must offer, and takes each measure to its definition.
- `joint` has plain tables of weights, and `tables` a `Distribution`: such a table, with the steps to it.
- `formulas` works the measures whose records in `builtins` define them by others, such as `Var` and `odds`.
- `conditional` has `E(X | Y)` value by value, and `two_way` has `dist(X, Y)`.
- `quantiles` and `events` read the rest from a distribution: `median` and `mode`; `independent` and `exclusive`.
"""
