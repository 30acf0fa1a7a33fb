"""Reading a call to a function of numbers."""

from probwork.builtins import BUILT_INS, BuiltIn
from probwork.model.kinds import NUMBER, list_of
from probwork.model.resolving.arguments import arguments_of
from probwork.model.resolving.arithmetic import on_numbers
from probwork.model.resolving.names import number
from probwork.model.resolving.scope import Scope, Want, apply
from probwork.model.terms import Term
from probwork.syntax import tree


def of_numbers(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    """Given a list in the place of a number, it is applied to each item."""
    operands = [scope.term(node, Want.NUMBER) for node in arguments_of(call, built_in).positional]
    return on_numbers(scope, built_in.name, operands, call.span)


def list_from_number(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    (node,) = arguments_of(call, built_in).positional
    return apply(built_in.name, number(scope, node), kind=list_of(NUMBER), span=call.span)


def natural_log(scope: Scope, call: tree.Call, built_in: BuiltIn) -> Term:
    arguments_of(call, built_in)
    return of_numbers(scope, call, BUILT_INS["log"])
