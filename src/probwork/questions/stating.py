"""Adding a statement to the model. Those that read a table or set up a solver belong to that solver."""

from importlib import import_module
from pathlib import Path

from probwork.errors import located
from probwork.model.model import Model
from probwork.model.resolving import extend
from probwork.questions.sources import requirements
from probwork.syntax import tree
from probwork.syntax.words import fold

_OWNERS = {"data": "learning", "naive_bayes": "learning", "knn": "learning", "knn_regression": "learning"}
_OWNERS |= {"network": "networks"}


def state(model: Model, statement: tree.Statement, folder: Path) -> Model:
    """The model with this statement in it. A file that it names is looked for from `folder`."""
    if isinstance(statement, tree.FaultyStatement):
        raise statement.error
    with located(statement.span):
        if owner := _owner(statement):
            extended: Model = import_module(f"probwork.{owner}").state(model, statement, folder)
            return extended
        extended = extend(model, statement)
        if added := extended.program[len(model.program) :]:
            extended = extended.with_facts(requirements(extended, added))
        return extended


def _owner(statement: tree.Statement) -> str | None:
    if isinstance(statement, tree.Directive):
        return _OWNERS.get(fold(statement.call.function.text))
    return "learning" if isinstance(statement, tree.TypedTable) else None
