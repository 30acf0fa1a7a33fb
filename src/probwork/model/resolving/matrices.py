"""Reading a matrix, arithmetic on it, and its entries."""

from probwork.base.errors import ProbworkError
from probwork.base.source import Span
from probwork.builtins import BuiltIn
from probwork.model.describe import describe
from probwork.model.kinds import MATRIX, NUMBER
from probwork.model.resolving.arguments import arguments_of
from probwork.model.resolving.names import as_number, number
from probwork.model.resolving.scope import Scope, Want, apply
from probwork.model.terms import Apply, Term
from probwork.syntax import tree

_ENTRY_BY_ENTRY = "To go entry by entry, take each as `M[1, 2]`."
# For each sign, which of its operands may be matrices, and the mend for any others.
_SIGNS: dict[str, tuple[list[tuple[bool, ...]], str]] = {
    "+": ([(True, True), (True,)], "Add a matrix of the same size. The identity is `M^0`."),
    "-": ([(True, True)], "Subtract a matrix of the same size. The identity is `M^0`."),
    "*": ([(True, True), (True, False), (False, True)], ""),
    "/": ([(True, False)], "Multiply by the inverse, `M^-1`."),
    "^": ([(True, False)], "A power must be a whole number."),
    "negative": ([(True,)], ""),
}


def matrix(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    mend = "Write it as `matrix([[1, 2], [3, 4]])`, or `matrix([[1, 2]])` for one row."
    nodes = arguments_of(call, built_in).positional if len(call.arguments) == 1 else ()
    rows = scope.term(nodes[0], Want.NUMBER) if nodes else None
    if rows is None or not (rows.kind.list and rows.kind.item.list) or rows.kind.item.item.is_collection:
        raise ProbworkError("`matrix` needs one list of rows, each a list of numbers.", call.span, mend)
    if rows.kind.item.item != NUMBER:
        rows = scope.item_by_item(lambda entry: as_number(scope, entry), [rows], call.span)
    return apply("matrix", rows, kind=MATRIX, span=call.span)


def on_matrices(scope: Scope, operation: str, operands: list[Term], span: Span) -> Term:
    if any(operand.kind.list for operand in operands):
        mend = "Make the list a matrix: `matrix([[1, 2]])` is a row, and `matrix([[1], [2]])` a column."
        raise ProbworkError("Arithmetic cannot join a matrix and a list.", span, mend)
    forms, mend = _SIGNS.get(operation, ([], _ENTRY_BY_ENTRY))
    if tuple(operand.kind.matrix for operand in operands) not in forms:
        raise ProbworkError(f"`{span.text}` has no meaning for a matrix.", span, mend)
    if operation == "+" and len(operands) == 1:
        return operands[0]
    operands = [operand if operand.kind.matrix else as_number(scope, operand) for operand in operands]
    if operation == "^" and operands[1].unknowns and scope.is_question and not scope.measuring:
        return Apply("matrix ^", tuple(operands), kind=MATRIX, span=span)  # Its formula would take any n.
    return apply(f"matrix {operation}", *operands, kind=MATRIX, span=span)


def entry(scope: Scope, target: Term, node: tree.Index) -> Term:
    name = describe(target)
    if not target.kind.matrix:
        mend = f"For a list of lists, write `{name}[{node.place.span.text}][…]`." if target.kind.list else ""
        raise ProbworkError(f"`{name}` is not a matrix.", node.target.span, mend)
    if node.column is None:
        mend = f"Write `{node.target.span.text}[{node.place.span.text}, 1]`."
        raise ProbworkError("An entry of a matrix needs a row and a column.", node.span, mend)
    places = number(scope, node.place), number(scope, node.column)
    return apply("entry", target, *places, kind=NUMBER, span=node.span)
