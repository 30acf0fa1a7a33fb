"""Verdicts on answers and on chains of working, the known mistakes, and class sheets."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from probwork.answers import Answer
    from probwork.model.model import Model
    from probwork.syntax import tree


def check(model: "Model", statement: "tree.Check") -> "Answer":
    """The answer to a `check` statement."""
    # Imported here, so that a front end can read a class sheet without waiting for sympy.
    from probwork.checking.statement import checked

    return checked(model, statement)
