"""`and`, `or`, `implies` and `if`."""

from typing import TypeGuard

from probwork.base.errors import two_readings
from probwork.model.evaluate import folded
from probwork.model.kinds import NUMBER, TRUTH
from probwork.model.operations import may_be_number
from probwork.model.resolving.names import NUMBER_TESTS, as_number
from probwork.model.resolving.repeats import refuse_repeated_trial, refuse_trial_tested_and_used
from probwork.model.resolving.scope import Scope, Want, apply, resolve
from probwork.model.resolving.slips import side_by_side
from probwork.model.rewrite import substitute
from probwork.model.terms import TRUE, For, If, Term, both
from probwork.model.values import Label
from probwork.syntax import tree


@resolve.register
def _logic(node: tree.Logic, scope: Scope, _: Want) -> Term:
    operands = _operands(scope, node.operands, node.word)
    tested, *others = {_tested_list(operand) for operand in operands}
    if others or tested is None:
        return apply(node.word, *map(scope.one_event, operands, node.operands), span=node.span)
    # In `any(hand is ace and hand is red)`, each card takes both tests.
    return scope.for_each(
        tested,
        lambda item: (apply(node.word, *(_for_item(each, item) for each in operands)), TRUE),
        node.span,
    )


def _tested_list(events: Term) -> Term | None:
    """The list that has an item for each of these events."""
    if not events.kind.item.truth or events.has_trial:
        return None
    while _is_for_all(events):
        events = events.source
    return None if events.kind.item.truth else events


def _is_for_all(term: Term) -> TypeGuard[For]:
    return isinstance(term, For) and term.condition == TRUE


def _for_item(events: Term, item: Term) -> Term:
    if not _is_for_all(events):
        return item
    return substitute(events.body, {events.local: _for_item(events.source, item)})


def _operands(scope: Scope, nodes: tuple[tree.Node, ...], word: str) -> list[Term]:
    """The operands of `and`, `or` or a comma."""
    operands = []
    for before, node in zip((None, *nodes), nodes, strict=False):
        _refuse_dangling_value(scope, before, node, word)
        if word == "or":
            _refuse_short_negation(scope, before, node)
        operands.append(scope.event_or_list(node))
    refuse_repeated_trial(operands)
    return operands


def joint_event(scope: Scope, nodes: tuple[tree.Node, ...]) -> Term:
    """The event that a list between commas stands for."""
    event = both(*map(scope.one_event, _operands(scope, nodes, "and"), nodes))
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


def _refuse_short_negation(scope: Scope, before: tree.Node | None, node: tree.Node) -> None:
    """In English, `card is not king or queen` means that it is neither."""
    match before, node:
        case (
            tree.Comparison(operands=(tree.Name() as subject, value), signs=("!=",))
            | tree.Comparison(
                operands=(tree.Name() as subject, tree.Unary(sign="not", operand=value)), signs=("is",)
            ),
            tree.Name(text=other),
        ):
            variable = scope.find(Label(subject.text))
            if variable is None or scope.find(Label(other)) is not None:
                return
            if variable.kind.own_value(other) is not None or (variable.kind.number and other in NUMBER_TESTS):
                first, second = (f"{subject.span.text} is {each.span.text}" for each in (value, node))
                span = subject.span.to(node.span)
                raise two_readings(span, f"neither {first} nor {second}", f"not {first} or {second}")


@resolve.register
def _conditional(node: tree.Conditional, scope: Scope, want: Want) -> Term:
    condition = scope.event(node.condition)
    want = Want.ITEM if want is Want.NUMBER and _is_word(scope, node.then) else want
    then, otherwise = _branches(scope, node, want)
    refuse_trial_tested_and_used(condition, (then, otherwise))
    return folded(If(condition, then, otherwise, kind=then.kind | otherwise.kind, span=node.span)).at(
        node.span
    )


def _branches(scope: Scope, node: tree.Conditional, want: Want) -> list[Term]:
    """Beside a number, true is 1, as no table can tell the two apart."""
    branches = side_by_side(scope, (node.then, node.otherwise), lambda each: scope.term(each, want))
    if NUMBER not in (branch.kind for branch in branches):
        return branches
    return [as_number(scope, branch) if branch.kind == TRUTH else branch for branch in branches]


def _is_word(scope: Scope, node: tree.Node) -> bool:
    """Whether a branch is a name that can only be a label."""
    if not isinstance(node, tree.Name) or scope.find(name := Label(node.text)) is not None:
        return False
    return not (may_be_number(name) or name in scope.model.unknowns or name == "die")
