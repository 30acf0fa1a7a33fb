"""A question as someone who makes one mistake would work it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from probwork.model.kinds import NUMBER
from probwork.model.model import Model
from probwork.model.terms import Apply, Measure, Term, const


@dataclass(frozen=True)
class Variant:
    """The term that stands in for the measure, on another model if one is given.

    `says` finishes the sentence "This matches …". If a variant that is not `is_faulty` gives the right
    answer, that is because it is a sound method here, as multiplying is for independent events.
    """

    says: str
    term: Term
    model: Model | None = None
    is_faulty: bool = True


Mistake: TypeAlias = Callable[[Model, Measure], Iterator[Variant]]


def arithmetic(sign: str, *operands: Term) -> Term:
    return Apply(sign, operands, kind=NUMBER)


def one_minus(term: Term) -> Term:
    return arithmetic("-", const(1), term)


def operands_of(operation: str, term: Term) -> tuple[Term, ...]:
    """What the operation joins, through any brackets. There are none if the term is something else."""
    if not (isinstance(term, Apply) and term.operation == operation):
        return ()
    return tuple(part for operand in term.operands for part in operands_of(operation, operand) or (operand,))
