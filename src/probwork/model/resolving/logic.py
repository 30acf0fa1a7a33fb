"""`and`, `or`, `implies` and `if`."""

from collections.abc import Iterable, Iterator

from probwork.errors import ProbworkError, two_readings
from probwork.model.evaluate import folded
from probwork.model.operations import looks_unknown
from probwork.model.resolving.scope import Scope, Want, apply, resolve
from probwork.model.terms import Chance, If, Measure, Term, both
from probwork.model.values import Label
from probwork.syntax import tree


@resolve.register
def _logic(node: tree.Logic, scope: Scope, _: Want) -> Term:
    operands = events(scope, node.operands, node.word)
    return scope.item_by_item(lambda *each: apply(node.word, *each, span=node.span), operands, node.span)


def events(scope: Scope, nodes: tuple[tree.Node, ...], word: str) -> list[Term]:
    """The operands of `and`, `or` or a comma."""
    operands = []
    for before, node in zip((None, *nodes), nodes, strict=False):
        _refuse_dangling_value(scope, before, node, word)
        operands.append(scope.event(node))
    refuse_repeated_trial(operands)
    return operands


def joint_event(scope: Scope, nodes: tuple[tree.Node, ...]) -> Term:
    """The event that a list between commas stands for."""
    event = both(*events(scope, nodes, "and"))
    return event.at(nodes[0].span.to(nodes[-1].span)) if len(nodes) > 1 else event


def _refuse_dangling_value(scope: Scope, before: tree.Node | None, node: tree.Node, word: str) -> None:
    """`X = 1 or 2` may mean `X = 1 or X = 2`, or an event of its own."""
    if not isinstance(before, tree.Comparison) or word == "implies":
        return
    subject = before.operands[0]
    if isinstance(node, tree.Name) and word == "or" and isinstance(subject, tree.Name):
        variable = scope.find(Label(subject.text))
        is_new = scope.find(Label(node.text)) is None
        dangles = is_new and variable is not None and scope.is_open(variable) and bool(variable.kind.labels)
        dangles = dangles and not any(
            Label(node.text) in term.kind.labels for term in scope.model.names.values()
        )
    else:
        dangles = isinstance(node, tree.Numeral)
    if dangles:
        start, value = f"{before.span.text} {word}", node.span.text
        raise two_readings(
            before.span.to(node.span), f"{start} {subject.span.text} = {value}", f'{start} "{value}"'
        )


def refuse_repeated_trial(sides: Iterable[Term]) -> None:
    """In `P(die = 6 | die is even)` each `die` is a new roll, which is hardly what was meant."""
    seen: set[Term] = set()
    for side in sides:
        trials = list(_outermost_trials(side))
        for trial in trials:
            if trial in seen:
                text = trial.span.text if trial.span else "this trial"
                mend = f"Name the result first, as in `x ~ {text}`. For two results, use two names."
                raise ProbworkError(f"Each `{text}` here would be a new trial.", trial.span, mend)
        seen.update(trials)


def _outermost_trials(term: Term) -> Iterator[Term]:
    if isinstance(term, Chance):
        yield term
    elif term.has_trial and not isinstance(term, Measure):
        for part in term.parts:
            yield from _outermost_trials(part)


@resolve.register
def _conditional(node: tree.Conditional, scope: Scope, want: Want) -> Term:
    condition = scope.event(node.condition)
    want = Want.ITEM if want is Want.NUMBER and _is_word(scope, node.then) else want
    then, otherwise = scope.term(node.then, want), scope.term(node.otherwise, want)
    return folded(If(condition, then, otherwise, kind=then.kind | otherwise.kind, span=node.span)).at(
        node.span
    )


def _is_word(scope: Scope, node: tree.Node) -> bool:
    """Whether a branch is a name that can only be a label."""
    if not isinstance(node, tree.Name) or scope.find(name := Label(node.text)) is not None:
        return False
    return not (looks_unknown(name) or name in scope.model.unknowns or name in ("pi", "die"))
