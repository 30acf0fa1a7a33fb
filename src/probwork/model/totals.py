"""Operations over many operands that can be totalled one at a time, so that only a running total is kept."""

from collections.abc import Callable, Sequence

from probwork import exact
from probwork.model.terms import Apply, Term
from probwork.model.values import Value, as_number

# What each total starts from, and how it takes in one more value.
TOTALS: dict[str, tuple[Value, Callable[[Value, Value], Value]]] = {
    "and": (True, lambda so_far, value: so_far and value),
    "or": (False, lambda so_far, value: so_far or value),
    "+": (0, lambda so_far, value: exact.tidy(as_number(so_far) + as_number(value))),
    "only": (False, lambda _, value: value),
}
_OVER_LISTS = {"all": "and", "any": "or", "count": "+", "sum": "+"}


def as_total(term: Term) -> tuple[str, Sequence[Term]]:
    """The kind of total that the term is, and its operands. It has none if it is no total."""
    if not isinstance(term, Apply) or not term.operands:
        return "", ()
    listed = term.operands[0]
    if term.operation in _OVER_LISTS and isinstance(listed, Apply) and listed.operation == "list":
        return _OVER_LISTS[term.operation], listed.operands
    return term.operation, term.operands if term.operation in TOTALS else ()
