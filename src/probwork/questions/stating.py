"""Adding a statement to the model. Those that read a table or set up a solver belong to that solver."""

from pathlib import Path
from typing import TypeGuard

from probwork.errors import located
from probwork.model.model import Model
from probwork.model.resolving import extend
from probwork.questions.sources import requirements
from probwork.syntax import tree
from probwork.syntax.words import fold

_OF_LEARNING = ("data", "naive_bayes", "knn", "knn_regression")


def state(model: Model, statement: tree.Statement, folder: Path) -> Model:
    """The model with this statement in it. A file that it names is looked for from `folder`."""
    if isinstance(statement, tree.FaultyStatement):
        raise statement.error
    with located(statement.span):
        if isinstance(statement, tree.TypedTable) or _is_directive(statement, *_OF_LEARNING):
            from probwork import learning

            return learning.state(model, statement, folder)
        if _is_directive(statement, "network"):
            from probwork import networks

            return networks.state(model, statement, folder)
        extended = extend(model, statement)
        if added := extended.program[len(model.program) :]:
            extended = extended.with_facts(requirements(extended, added))
        return extended


def _is_directive(statement: tree.Statement, *names: str) -> TypeGuard[tree.Directive]:
    return isinstance(statement, tree.Directive) and fold(statement.call.function.text) in names
