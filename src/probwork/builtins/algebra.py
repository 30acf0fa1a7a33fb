"""The calculator's algebra."""

from functools import partial

from probwork.builtins.records import BuiltIn

_algebra = partial(BuiltIn, page="algebra")

ALGEBRA = (
    _algebra(
        "matrix(rows)",
        "the matrix with these rows",
        "(matrix([[1, 1], [1, 0]])^10)[1, 2]",
        "55",
        reader="matrices.matrix",
        evaluation="matrices.from_rows",
    ),
)
