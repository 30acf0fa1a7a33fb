"""The statements that read a table or fit a model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from probwork import exact
from probwork.base.errors import ProbworkError, located
from probwork.builtins import BUILT_INS
from probwork.model.evaluate import evaluate
from probwork.model.kinds import NUMBER, Kind, kind_of_any
from probwork.model.model import Domain, Model, Origin
from probwork.model.program import terms_of
from probwork.model.resolving import Scope, Want
from probwork.model.resolving.arguments import arguments, arguments_of
from probwork.model.resolving.learners import metric
from probwork.model.resolving.names import number
from probwork.model.terms import Term, Variable, const
from probwork.model.values import Label, Value, as_bag, as_list, as_number
from probwork.solvers.learning.knn.distances import Distance
from probwork.solvers.learning.knn.falloff import Falloff, distance
from probwork.solvers.learning.options import NUMERIC, bayes_options, chosen, knn_options
from probwork.solvers.learning.tables import loading
from probwork.solvers.learning.tables.columns import Column
from probwork.solvers.learning.tables.dataset import Dataset, Reading
from probwork.solvers.learning.tables.numerals import Mark
from probwork.syntax import tree
from probwork.syntax.parser import parse_expression

_TABLE = ("weight", "keep_case", "decimal")
# A bare number such as the 1 of `P(1)` looks for its column among those with no more values than this.
_MOST_LISTED = 200


def state(model: Model, statement: tree.Statement, folder: Path) -> Model:
    if isinstance(statement, tree.TypedTable):
        return _with_table(model, _typed(Scope(model), statement))
    assert isinstance(statement, tree.Directive)
    word = statement.call.function.text.casefold()
    if word == "data":
        return _with_table(model, _read(Scope(model), statement.call, folder))
    return _with_learner(model, statement.call, word)


def _word(_: Scope, node: tree.Node) -> str:
    """A name as it was typed. A heading such as `petal-width` needs no quotes here."""
    return node.text if isinstance(node, tree.Name) else node.span.text


def _words(scope: Scope, node: tree.Node) -> list[str] | str:
    if isinstance(node, tree.ListOf | tree.BagOf):
        return [_word(scope, item) for item in node.items]
    return "all" if node.span.text.casefold() == "all" else [_word(scope, node)]


def _fixed(term: Term) -> Value:
    if term.is_random or term.measures:
        raise ProbworkError("An option needs a fixed value.", term.span, "Give the value itself.")
    return evaluate(term)


def _number(scope: Scope, node: tree.Node) -> Value:
    return _fixed(number(scope, node))


def _prior(scope: Scope, node: tree.Node) -> str | Value:
    if isinstance(node, tree.Name) and scope.find(Label(node.text)) is None:
        return node.text
    return as_bag(_fixed(scope.term(node, Want.ITEM)))


def _weights(scope: Scope, node: tree.Node) -> str | Falloff:
    """A word, or a formula in the distance. There `d` is the distance, whatever else has that name."""
    if isinstance(node, tree.Name):
        return node.text
    with scope.within(locals={**scope.locals, Label(distance().name): const(distance(), node.span)}):
        return Falloff(exact.to_sympy(as_number(_number(scope, node))))


def weights_in(text: str) -> str | Falloff:
    """The option as Python gives it, in a string."""
    return _weights(Scope(Model()), parse_expression(text))


_READERS: dict[str, Callable[[Scope, tree.Node], Any]] = {
    **dict.fromkeys(("columns", "features", "ignore", "categorical", "gaussian", "text"), _words),
    **dict.fromkeys(NUMERIC, _number),
    "weights": _weights,
    "prior": _prior,
    "distance": lambda scope, node: Distance.named(*as_list(_fixed(metric(scope, node)))),
    "sheet": lambda scope, node: (
        _number(scope, node) if isinstance(node, tree.Numeral) else _word(scope, node)
    ),
    "keep_case": lambda scope, node: chosen("keep_case", _word(scope, node), ("true", "false")) == "true",
    "decimal": lambda scope, node: Mark(chosen("decimal", _word(scope, node), tuple(Mark))),
}


def _settings(scope: Scope, named: dict[str, tree.Node]) -> dict[str, Any]:
    settings = {}
    for option, node in named.items():
        with located(node.span):
            settings[option] = _READERS.get(option, _word)(scope, node)
    return settings


def _reading(settings: dict[str, Any]) -> Reading:
    return Reading(settings.get("keep_case"), settings.get("decimal"))


def _typed(scope: Scope, table: tree.TypedTable) -> Dataset:
    if table.crosstab:
        return loading.from_crosstab(table.rows, *table.crosstab)
    call = table.options
    settings = _settings(
        scope, arguments(call, "table(weight = Count)", 0, named=_TABLE).named if call else {}
    )
    return loading.weighted(loading.from_text(table.rows, _reading(settings)), settings.get("weight"))


def _read(scope: Scope, call: tree.Call, folder: Path) -> Dataset:
    found = arguments_of(call, BUILT_INS["data"])
    (name,), settings = found.positional, _settings(scope, found.named)
    if not isinstance(name, tree.Name) or not name.quoted:
        raise ProbworkError("A file's name goes in quotes.", name.span, BUILT_INS["data"].mend)
    dataset = loading.from_file(
        folder / Path(name.span.typed[1:-1]).expanduser(),
        _reading(settings),
        *map(settings.get, ("columns", "sheet", "range")),
    )
    return loading.weighted(dataset, settings.get("weight"))


def _with_table(model: Model, dataset: Dataset) -> Model:
    model = _without_table(model)
    for name in dataset.columns:
        if name in model.names or name in model.unknowns:
            mend = "Rename one of the two, or put the table first."
            raise ProbworkError(f"`{name}` is a column of {dataset.name}, and is already in use.", mend=mend)
    model = model.with_variables(
        Origin.COLUMN, ((name, _kind(column)) for name, column in dataset.columns.items())
    )
    domains = {
        Variable(name, kind=model.names[name].kind): Domain(tuple(column.values))
        for name, column in dataset.columns.items()
        if model.names[name].kind.number and not column.has_more_values_than(_MOST_LISTED)
    }
    return replace(model, dataset=dataset, domains={**model.domains, **domains})


def _kind(column: Column) -> Kind:
    return NUMBER if column.is_numeric else kind_of_any(column.values)


def _without_table(model: Model) -> Model:
    """A new table takes the place of the last, unless something has been said about that one."""
    old = set(model.variables(Origin.COLUMN))
    terms = (model.condition, *(fact.term for fact in model.facts), *terms_of(model.program))
    if any(part in old for term in terms for part in term.walk()):
        raise ProbworkError(
            "There is a table already, and statements above use it.", mend="Start a new `problem`."
        )
    return replace(
        model,
        names={name: term for name, term in model.names.items() if not old.intersection(term.walk())},
        origins={variable: origin for variable, origin in model.origins.items() if variable not in old},
        domains={variable: domain for variable, domain in model.domains.items() if variable not in old},
        dataset=None,
        learner=None,
    )


def _with_learner(model: Model, call: tree.Call, word: str) -> Model:
    if model.dataset is None:
        mend = 'First read one, as in `data("golf.csv")`, or type one between `table` and `end`.'
        raise ProbworkError(f"`{word}` needs a table.", mend=mend)
    found = arguments_of(call, BUILT_INS[word])
    scope = Scope(model)
    with located(found.positional[0].span):
        target = model.dataset.column(_word(scope, found.positional[0])).name
    with scope.within(like=model.names[target].kind):
        settings = _settings(scope, found.named)
    if word != "naive_bayes":
        return replace(
            model, learner=knn_options(model.dataset, target, word == "knn_regression", **settings)
        )
    options = bayes_options(model.dataset, target, **settings)
    texts = ((name, Kind(any_label=True)) for name in options.text)
    return replace(model.with_variables(Origin.COLUMN, texts), learner=options)
