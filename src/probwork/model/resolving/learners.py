"""The functions that ask a classifier for something, such as `predict` and `accuracy`."""

from dataclasses import replace

from probwork.base.errors import ProbworkError, listing
from probwork.builtins import BUILT_INS, BuiltIn
from probwork.model.kinds import NUMBER
from probwork.model.model import Origin
from probwork.model.resolving.arguments import arguments_of, split_arguments
from probwork.model.resolving.collections import collection
from probwork.model.resolving.logic import joint_event
from probwork.model.resolving.measures import measure, standing_condition
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope, Want, apply
from probwork.model.terms import TRUE, Measure, Option, Term, const
from probwork.model.values import Label
from probwork.syntax import tree


def _require_learner(scope: Scope, call: tree.Call) -> None:
    if scope.model.learner is None:
        table = 'a table, as in `data("golf.csv")`, and then ' if scope.model.dataset is None else ""
        mend = f"First give {table}`naive_bayes(Target)`, `knn(Target)` or `knn_regression(Target)`."
        raise ProbworkError(f"`{call.function.text}` needs a model.", call.span, mend)


def _is_bare_number(node: tree.Node) -> bool:
    return not any(isinstance(part, tree.Name | tree.Comparison) for part in node.walk())


def _row(scope: Scope, nodes: tuple[tree.Node, ...]) -> tuple[tree.Node, ...]:
    """A row's cells, with bare numbers given to the numeric features in their order, and a lone quote to the text.

    Looking each number up in the columns would take `predict(3, 7)` as x = 7, y = 3 if only x held a 7.
    """
    learner = scope.model.learner
    if learner is None:
        return nodes
    if len(nodes) == 1:
        lone, texts = _as_list(nodes[0]), list(getattr(learner, "text", ()))
        if isinstance(lone, tree.Name) and lone.quoted and len(texts) == 1 == len(learner.features):
            return (_cell(texts[0], lone),)
        nodes = lone.items if isinstance(lone, tree.ListOf) else nodes
    numbers = list(filter(_is_bare_number, nodes))
    others = [node for node in nodes if not _is_bare_number(node)]
    named = {Label(part.text) for node in others for part in node.walk() if isinstance(part, tree.Name)}
    free = [f for f in learner.features if f not in named and scope.model.dataset.columns[f].is_numeric]
    if not (numbers and free):
        return nodes
    if len(numbers) != len(free):
        mend = f"Name each, as in `{free[0]} = {numbers[0].span.text}`, or give {listing(free)} in order."
        raise ProbworkError("It is not clear which feature each number is for.", numbers[0].span, mend)
    features = iter(free)
    return tuple(_cell(next(features), node) if _is_bare_number(node) else node for node in nodes)


def _cell(feature: Label, value: tree.Node) -> tree.Node:
    return tree.Comparison(value.span, (tree.Name(value.span, feature.text), value), ("=",))


def _as_class(scope: Scope, node: tree.Node) -> tree.Node:
    """Before the bar, a bare `yes` or `1` is the target's, even if a feature has that value too."""
    if scope.model.learner is None:
        return node
    target = scope.model.learner.target
    is_label = isinstance(node, tree.Name) and Label(node.text) in scope.model.names[target].kind.labels
    return _cell(target, node) if is_label or _is_bare_number(node) else node


def _of_class(scope: Scope, call: tree.Call, name: str) -> Term:
    if not call.arguments:
        raise ProbworkError(f"`{name}` needs a class.", call.span, f"Write it as `{name}(yes | x = 1)`.")
    classes = tuple(_as_class(scope, node) for node in call.arguments)
    call = replace(call, arguments=classes, given=_row(scope, call.given))
    with scope.within(measuring="P"):
        return measure(scope, call, name, [joint_event(scope, call.arguments)])


def score(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    asked = _of_class(scope, call, built_in.name)
    if scope.model.origins_of(*asked.parts) == {Origin.COLUMN}:
        _require_learner(scope, call)
        return asked
    with scope.within(measuring="P"):
        event = joint_event(scope, call.arguments + call.given).at(None)
    return Measure("P", (event,), standing_condition(scope), kind=NUMBER, span=call.span)


def vote(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    _require_learner(scope, call)
    return _of_class(scope, call, built_in.name)


def of_row(scope: Scope, call: tree.Call) -> Measure:
    """`predict(x = 3, y = 7)`, or the same row for a picture. `predict(Class | x = 3)` names the target too."""
    _require_learner(scope, call)
    target = scope.model.names[scope.model.learner.target]
    nodes = _row(scope, call.given or call.arguments)
    before_bar = [Label(node.span.text.strip('"')) for node in call.arguments]
    if call.given and before_bar not in ([], [scope.model.learner.target]):
        raise ProbworkError(
            "`predict` takes the features alone.", call.span, "Write it as `predict(x = 3, y = 7)`."
        )
    with scope.within(measuring="P"):
        row = (joint_event(scope, nodes),) if nodes else ()
    return Measure("predict", row, standing_condition(scope), kind=target.kind, span=call.span)


def predict(scope: Scope, call: tree.Call, _: BuiltIn) -> Term:
    return of_row(scope, call)


def on_held_out_rows(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Measure:
    _require_learner(scope, call)
    mend = built_in.mend.replace(built_in.name, call.function.text)  # A picture takes the same arguments.
    found = split_arguments(call, mend, *built_in.arity, tuple(built_in.options))
    operands = tuple(collection(scope, node, Want.NUMBER) for node in found.positional)
    options = []
    for option, node in found.named.items():
        whole = next(argument for argument in call.arguments if any(part is node for part in argument.walk()))
        options.append(Option(option, number(scope, node), span=whole.span))
    return Measure(
        built_in.name,
        operands,
        standing_condition(scope),
        options=tuple(options),
        kind=NUMBER,
        span=call.span,
    )


def metric(scope: Scope, node: tree.Node) -> Term:
    """`manhattan` or `minkowski(3)`, as a list of its name and any power."""
    if isinstance(node, tree.Call):
        powers = [number(scope, power) for power in arguments_of(node, BUILT_INS["minkowski"]).positional]
        return apply("list", const(Label(node.function.text)), *powers, span=node.span)
    return const((Label(node.text if isinstance(node, tree.Name) else node.span.text),), node.span)


def misplaced_metric(_: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    mend = f"Write it as `{built_in.example}`."
    raise ProbworkError(f"`{call.span.text}` is a kind of distance, and has no value.", call.span, mend)


def distance(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    found = arguments_of(call, built_in)
    first, second, *named = (*found.positional, *found.named.values())
    if len(named) > 1:
        raise ProbworkError("This names two distances.", call.span, "Keep one.")
    want = Want.ITEM if named and Label(named[0].span.text) == "hamming" else Want.NUMBER
    operands = (
        *(collection(scope, _as_list(point), want) for point in (first, second)),
        *(metric(scope, n) for n in named),
    )
    if any(operand.is_random for operand in operands):
        mend = "Write it out, as in `sqrt(x^2 + y^2)`."
        raise ProbworkError("`distance` takes fixed points, and these are random.", call.span, mend)
    return Measure("distance", operands, TRUE, kind=NUMBER, span=call.span)


def _as_list(point: tree.Node) -> tree.Node:
    """A textbook's `(1, 2)` is a point here, and not the event `1 and 2`."""
    inner = tree.bare(point)
    if isinstance(inner, tree.Logic) and "," in inner.span.text:
        return tree.ListOf(point.span, inner.operands)
    return point
