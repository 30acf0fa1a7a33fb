"""Signs between numbers, and between a bag and what is put in or taken out."""

from collections.abc import Iterator
from dataclasses import replace

from probwork.base.errors import ProbworkError, two_readings
from probwork.base.source import Span
from probwork.exact.lazy import sympy
from probwork.model.kinds import NUMBER, Kind, bag_of, list_of
from probwork.model.operations import looks_unknown
from probwork.model.resolving.matching import refuse_absent
from probwork.model.resolving.matrices import on_matrices
from probwork.model.resolving.names import as_number, number
from probwork.model.resolving.repeats import refuse_two_views
from probwork.model.resolving.scope import Scope, Want, apply, resolve
from probwork.model.resolving.slips import is_new_word, refuse_near_miss
from probwork.model.terms import Apply, Const, Term, both, const, equals, negation
from probwork.model.values import Label
from probwork.syntax import tree

_FUNCTION_LETTERS = ("f", "g", "h", "z", "phi", "φ")
_UNARY = {"-": "negative", "√": "sqrt", "!": "factorial", "+": "+"}


def on_numbers(scope: Scope, operation: str, operands: list[Term], span: Span) -> Term:
    def build(*items: Term) -> Term:
        numbers = [as_number(scope, item) for item in items]
        first = numbers[0]
        if operation in ("+", "*") and isinstance(first, Apply) and first.operation == operation:
            numbers[:1] = first.operands
        result = apply(operation, *numbers, kind=NUMBER, span=span)
        scope.needs += _needs(operation, numbers, result)
        if operation in ("C", "perm") and result.unknowns and scope.is_question and not scope.measuring:
            return Apply(operation, tuple(numbers), kind=NUMBER, span=span)  # Its formula would take any n.
        return result

    if any(operand.kind.matrix for operand in operands):
        return on_matrices(scope, operation, operands, span)
    if sum(operand.kind.list for operand in operands) > 1:
        mend = "Go through their places, as in `[a[i] + b[i] for i in 1..3]`."
        raise ProbworkError("Arithmetic cannot join two lists.", span, mend)
    return scope.item_by_item(build, operands, span)


def _needs(operation: str, numbers: list[Term], result: Term) -> Iterator[Term]:
    """What an operation needs of its unknowns, and its formula does not show."""
    formulas = [number for number in numbers if isinstance(number, Const) and number.unknowns]
    if operation in ("C", "perm", "factorial"):
        yield from (both(Apply("whole", (count,)), Apply(">=", (count, const(0)))) for count in formulas)
    elif operation == "/" and isinstance(result, Const) and numbers[1] in formulas:
        divisor = formulas[-1]
        if sympy.denom(sympy.denom(result.value) / sympy.numer(divisor.value)).free_symbols:
            yield negation(equals(divisor, 0))


def is_product(scope: Scope, node: tree.Node) -> bool:
    """Whether what looks like a call is a product, as `p(1 - p)` is."""
    if not isinstance(node, tree.Call) or len(node.arguments) != 1 or node.given:
        return False
    name = Label(node.function.text)
    if name == "p" and isinstance(node.arguments[0], tree.Numeral):
        # Unless p is a number, `p(2)` is the probability of the value 2.
        return name in scope.model.unknowns or scope.find(name) is not None or not scope.model.origins
    if name in ("p", "n"):
        return _is_arithmetic(scope, node.arguments[0])
    if name in scope.model.functions or name in ("P", "E", "V", "C"):
        return False
    term = scope.find(name)
    if term is not None:
        return term.kind.number and looks_unknown(name)
    inside = (part.text for part in node.arguments[0].walk() if isinstance(part, tree.Name))
    # In `c(4x - 2x^2)` the c is a constant, but an f that was never defined is a slip.
    is_constant = name.text.islower() and name not in _FUNCTION_LETTERS and _is_sum(node.arguments[0])
    return name in scope.model.unknowns or (looks_unknown(name) and (name in inside or is_constant))


def _is_sum(node: tree.Node) -> bool:
    return isinstance(node, tree.Binary) and node.sign in ("+", "-")


def _is_arithmetic(scope: Scope, node: tree.Node) -> bool:
    match tree.bare(node):
        case tree.Binary() as binary:
            return not _is_complement(scope, binary)
        case tree.Unary(sign=sign):
            return sign != "not"
        case tree.Name(text=text):
            term = scope.find(Label(text))
            return Label(text) in scope.model.unknowns or (
                term is not None and term.kind.number and not term.is_random
            )
    return isinstance(tree.bare(node), tree.Numeral)


def _is_complement(scope: Scope, node: tree.Binary) -> bool:
    if node.sign != "^" or not isinstance(node.right, tree.Name) or node.right.text not in ("c", "C"):
        return False
    return not _is_arithmetic(scope, node.left)


def as_product(call: tree.Call) -> tree.Binary:
    inner = Span(call.span.source, call.function.span.end, call.span.end)
    return tree.Binary(call.span, "", call.function, tree.Group(inner, call.arguments[0]))


def _regrouped(scope: Scope, node: tree.Node) -> tree.Node:
    """`p(1 - p)^2` was parsed as the square of a call, and `n(n - 1)!` as the factorial of one."""
    match node:
        case tree.Binary(sign="^", left=tree.Call() as call) if is_product(scope, call):
            product = as_product(call)
            power = replace(node, span=product.right.span.to(node.span), left=product.right)
            return tree.Binary(node.span, "", product.left, power)
        case tree.Unary(sign="!", operand=tree.Call() as call) if is_product(scope, call):
            product = as_product(call)
            return tree.Binary(node.span, "", product.left, replace(node, operand=product.right))
    return node


def _refuse_hidden_product(scope: Scope, node: tree.Binary) -> None:
    """In `1/p(1 - p)` and `p^k(1 - p)`, it is unclear how far the sign reaches."""
    right = _regrouped(scope, node.right)
    if isinstance(right, tree.Call) and is_product(scope, right):
        right = as_product(right)
    if node.sign in ("/", "^") and isinstance(right, tree.Binary) and right.sign == "":
        left, first, second = node.left.span.text, right.left.span.text, right.right.span.text
        raise two_readings(
            node.span, f"{left}{node.sign}{first} * {second}", f"{left}{node.sign}({first} * {second})"
        )


@resolve.register
def _unary(node: tree.Unary, scope: Scope, want: Want) -> Term:
    if node.sign == "not":
        return _negation(node, node.operand, scope, want)
    if want is Want.EVENT and scope.measuring and isinstance(node.operand, tree.Name):
        raise ProbworkError(
            f"`{node.span.text}` is not an event.",
            node.span,
            f'As a name, it goes in quotes: "{node.span.text}".',
        )
    if (regrouped := _regrouped(scope, node)) is not node:
        return scope.term(regrouped, want)
    return on_numbers(scope, _UNARY[node.sign], [_operand(scope, node.operand)], node.span)


def _negation(node: tree.Node, operand: tree.Node, scope: Scope, want: Want) -> Term:
    if isinstance(operand, tree.Name) and node.span.text.casefold().startswith("not "):
        phrase = tree.Name(node.span, f"not {operand.text}", quoted=True)
        is_value = any(Label(phrase.text) in term.kind.labels for term in scope.model.names.values())
        if is_value or (
            want is Want.ITEM and scope.find(Label(operand.text)) is None and scope.measuring == ""
        ):
            return scope.term(phrase, want)
    with scope.within(like=Kind()):
        inner = scope.term(operand, Want.EVENT)
    if not (inner.kind.truth or inner.kind.item.truth):
        inner = scope.event(operand)
    return scope.item_by_item(lambda event: negation(event).at(node.span), [inner], node.span)


@resolve.register
def _binary(node: tree.Binary, scope: Scope, want: Want) -> Term:
    if _is_complement(scope, node) and (
        want is Want.EVENT or scope.is_stated_event(_named(scope, node.left))
    ):
        return _negation(node, node.left, scope, Want.EVENT)
    if want is Want.EVENT and scope.measuring:
        raise _not_an_event(node)
    if node.sign == "..":
        ends = number(scope, node.left), number(scope, node.right)
        return apply("range", *ends, kind=bag_of(NUMBER), span=node.span)
    # A long sum is a deep tree, so its left edge is walked without recursion.
    edge: list[tree.Binary] = []
    leftmost: tree.Node = node
    while isinstance(leftmost := _regrouped(scope, leftmost), tree.Binary) and leftmost.sign != "..":
        edge.append(leftmost)
        leftmost = leftmost.left
    result = _operand(scope, leftmost)
    for step in reversed(edge):
        result = _combine(scope, result, step)
    return result


def _named(scope: Scope, node: tree.Node) -> Term | None:
    return scope.find(Label(node.text)) if isinstance(node, tree.Name) else None


def _not_an_event(node: tree.Binary) -> ProbworkError:
    left, right = node.left.span.text, node.right.span.text
    meant = {"+": f"{left} or {right}", "*": f"{left} and {right}", "-": f"{left} but not {right}"}
    mend = f'If it is a name, put it in quotes: "{node.span.text}".'
    if node.sign in meant and isinstance(node.left, tree.Name) and isinstance(node.right, tree.Name):
        mend = f"Write `{meant[node.sign]}`, or compare it with a number. {mend}"
    return ProbworkError(f"`{node.span.text}` is arithmetic, not an event.", node.span, mend)


def _operand(scope: Scope, node: tree.Node) -> Term:
    with scope.within(like=Kind()):
        return scope.term(node, Want.ITEM if isinstance(tree.bare(node), tree.BagOf) else Want.NUMBER)


def _combine(scope: Scope, left: Term, step: tree.Binary) -> Term:
    if step.sign in ("+", "-") and (left.kind.bag or _serves_as_bag(scope, left, step.right)):
        return _change_bag(scope, left, step)
    _refuse_hidden_product(scope, step)
    right = _operand(scope, step.right)
    if step.sign == "/" and right.kind.truth:
        raise ProbworkError(
            f"`{step.right.span.text}` is an event, so it cannot divide.",
            step.span,
            'For "given", write `|`.',
        )
    refuse_two_views(left, right)
    return on_numbers(scope, step.sign or "*", [left, right], step.span)


def _serves_as_bag(scope: Scope, items: Term, change: tree.Node) -> bool:
    """In `[R, R, G] - R` the list is a bag. A list of numbers is changed item by item."""
    held = items.kind.item
    if held.number or not (held.labels or held.card):
        return False
    return not replace(scope, like=held).term(change, Want.ITEM).kind.number


def _change_bag(scope: Scope, bag: Term, step: tree.Binary) -> Term:
    held = bag.kind.item
    labels, is_letter = (
        scope.model.labels,
        isinstance(step.right, tree.Name) and looks_unknown(step.right.text),
    )
    with scope.within(like=held):
        change = scope.term(
            step.right, Want.NUMBER if is_letter and (step.sign, held) == ("-", NUMBER) else Want.ITEM
        )
    if step.sign == "+" and is_new_word(scope, step.right, change, labels):
        refuse_near_miss(scope, Label(step.right.span.text), step.right, held.labels)
    is_item = not change.kind.is_collection or (held.bag and bool(change.kind.labels))
    if is_item:
        change = apply("list", change, kind=list_of(change.kind), span=step.right.span)
    moved = change.kind.item
    if held.card and (moved.labels or moved.number) and step.sign == "-":
        mend = "Name one card, as in `deck - ace of spades`, or filter: `[c for c in deck if c is not ace]`."
        raise ProbworkError(f"`{step.right.span.text}` is not one card.", step.right.span, mend)
    if step.sign == "-":
        refuse_absent(scope, bag, change)
        return apply("take out", bag, change, kind=bag_of(held), span=step.span)
    return apply("put in", bag, change, kind=bag_of(held | moved), span=step.span)


@resolve.register
def _ratio(node: tree.Ratio, scope: Scope, _: Want) -> Term:
    if len(node.terms) > 2:
        raise ProbworkError(
            "A ratio of several terms is not one number.", node.span, "Set it equal to another ratio."
        )
    return apply("/", *(number(scope, term) for term in node.terms), kind=NUMBER, span=node.span)


@resolve.register
def _group(node: tree.Group, scope: Scope, want: Want) -> Term:
    return scope.term(node.inner, want)
