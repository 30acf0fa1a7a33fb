"""What algebra forgets: `p/p` is 1 and `sqrt(p)^2` is p, but the first has no value at 0 and the second none at -1."""

import sympy

from probwork import exact
from probwork.model.terms import Apply, Const, Term
from probwork.model.values import Value

_Restriction = tuple[str, sympy.Expr]


def hides_fault(term: Apply, value: Value) -> bool:
    """Whether the value of an operation on constants no longer shows where the operation has none."""
    operands = tuple(operand.value for operand in term.operands if isinstance(operand, Const))
    if term.operation == "/" and exact.unknowns_in(operands[1]):
        operands += (1 / operands[1],)
    return bool((before := _restrictions(operands)) and before - _restrictions(value))


def is_uncancelled(term: Term) -> bool:
    """Whether some arithmetic on unknowns was left as typed, to be done once they have values."""
    return any(
        isinstance(part, Apply)
        and part.kind.number
        and part.unknowns
        and all(isinstance(x, Const) for x in part.parts)
        for part in term.walk()
    )


def _restrictions(value: Value) -> set[_Restriction]:
    if isinstance(value, tuple):
        return {found for item in value if type(item) is not int for found in _restrictions(item)}
    if not exact.unknowns_in(value):
        return set()
    powers = [power for power in value.atoms(sympy.Pow) if power.base.free_symbols]
    return {
        *(("divisor", power.base) for power in powers if power.exp.could_extract_minus_sign()),
        *(("root", power.base) for power in powers if power.exp.is_Rational and power.exp.q % 2 == 0),
        *((type(call).__name__, call) for call in value.atoms(sympy.log, sympy.factorial, sympy.binomial)),
    }
