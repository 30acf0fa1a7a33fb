"""The calculator's integrals, derivatives and limits, and the generating functions."""

from functools import partial

from probwork.builtins.records import BuiltIn

_function = partial(BuiltIn, page="calculator", reader="calculations.of_formula")

CALCULUS = (
    _function(
        "derivative(f, x); derivative(f, x, n); derivative(f, x, at = a)",
        "the derivative of a formula, or its nth",
        "derivative(x^3, x, at = 2)",
        "12",
        reader="calculations.derivative",
        calculation="derivatives.derivative",
        aliases=("diff",),
        options={"at": ()},
    ),
)
