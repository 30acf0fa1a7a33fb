"""What a question says of each feature, and which classes it asks about."""

from collections.abc import Iterable

from probwork import exact
from probwork.base.errors import NeedsValue, ProbworkError, Undefined
from probwork.model.describe import describe
from probwork.model.evaluate import evaluate
from probwork.model.terms import Apply, Const, Term, Variable, conjuncts
from probwork.model.values import Label, Value
from probwork.solvers.learning.examples import Examples
from probwork.solvers.learning.options import Options
from probwork.solvers.learning.wording import cell_text


def _observation(event: Term) -> tuple[Label, Value] | None:
    match event:
        case Variable(name=name):
            return name, True
        case Apply(operation="not", operands=(Variable(name=name),)):
            return name, False
        case Apply(operation="=", operands=(Variable(name=name), Const(value=value))):
            return name, value
        case Apply(operation="=", operands=(Const(value=value), Variable(name=name))):
            return name, value
    return None


def require_features(options: Options, terms: Iterable[Term]) -> None:
    for variable in (variable for term in terms for variable in term.variables):
        if variable.name != options.target and variable.name not in options.features:
            raise ProbworkError(
                f"`{variable.name}` is not a feature of the model of `{options.target}`.",
                variable.span,
                "Leave it out of the question, or name it in `features = […]`.",
            )


def observed(options: Options, condition: Term) -> tuple[dict[Label, Value], list[Term]]:
    """The features that a condition gives one value each, and the rest of the condition."""
    require_features(options, [condition])
    cells: dict[Label, Value] = {}
    rest = []
    for event in conjuncts(condition):
        name, value = _observation(event) or (options.target, None)
        if value is None or name == options.target:
            rest.append(event)
        elif unknowns := exact.unknowns_in(value):
            names = ", ".join(sorted(map(str, unknowns)))
            raise NeedsValue(f"The value of `{name}` depends on {names}.", event.span, "Give it a number.")
        elif cells.setdefault(name, value) != value:
            message = f"`{name}` cannot be both {cell_text(cells[name])} and {cell_text(value)}."
            raise Undefined(message)
    return cells, rest


def one_row(options: Options, condition: Term) -> dict[Label, Value]:
    cells, rest = observed(options, condition)
    if rest:
        raise ProbworkError(
            f"`{describe(rest[0])}` does not give a feature one value.",
            rest[0].span,
            f"Describe one row, as in `{options.features[0]} = …`.",
        )
    return cells


def is_about(term: Term, name: Label) -> bool:
    return all(variable.name == name for variable in term.variables)


def classes_in(examples: Examples, event: Term) -> list[int]:
    """The places of the classes for which an event about the target happens."""
    target = examples.target.name
    if not is_about(event, target):
        raise ProbworkError(
            f"`{describe(event)}` is not a class of `{target}`.",
            event.span,
            f"Put the class before the bar, as in `{target} = {cell_text(examples.classes[0])}`.",
        )
    sizes = examples.class_sizes
    return [
        at
        for at, value in enumerate(examples.classes)
        if sizes[at] and evaluate(event, {Variable(target): value})
    ]
