"""A joint table: the probability of each combination of some terms' values."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeAlias, TypeVar

import sympy

from probwork import exact
from probwork.answers import Worked
from probwork.errors import Undefined
from probwork.exact import Number
from probwork.model.describe import describe
from probwork.model.terms import Measure, Term
from probwork.model.values import Value

# Rows with probability 0 are left out. A probability may be a formula in unknowns.
Table: TypeAlias = dict[tuple[Value, ...], Number]
Joint: TypeAlias = Callable[[tuple[Term, ...]], Table]
Key = TypeVar("Key")

# In a table, `X = 170` for a continuous X has its density times this width, which tends to 0.
WIDTH = sympy.Dummy("dx")


class Chances(Protocol):
    """Whatever is not a stated fact: the experiment, the data and the network."""

    def joint(self, terms: tuple[Term, ...]) -> Table: ...

    def work(self, measure: Measure) -> Worked: ...


def gathered(entries: Iterable[tuple[Key, Number]]) -> dict[Key, Number]:
    """The weights of equal keys added up, and those that come to 0 dropped."""
    groups: dict[Key, list[Number]] = {}
    for key, weight in entries:
        groups.setdefault(key, []).append(weight)
    totals = {key: exact.total(weights) for key, weights in groups.items()}
    return {key: weight for key, weight in totals.items() if weight != 0}


def impossible(condition: Term) -> Undefined:
    return Undefined(
        f"The condition `{describe(condition)}` has probability 0, so nothing can be conditioned on it."
    )


def conditioned(joint: Joint, terms: tuple[Term, ...], given: Term) -> Table:
    """The table of these terms, given an event."""
    kept = {row[:-1]: weight for row, weight in joint((*terms, given)).items() if row[-1]}
    evidence = exact.simplest(exact.total(kept.values()))
    if not exact.unknowns_in(evidence) and exact.sign(evidence) == 0:
        raise impossible(given)
    return kept if evidence == 1 else {row: exact.divide(weight, evidence) for row, weight in kept.items()}


def at_zero_width(number: Number) -> Number:
    if WIDTH not in exact.unknowns_in(number):
        return number
    return exact.tidy(sympy.factor_terms(sympy.cancel(number, WIDTH).subs(WIDTH, 0)))
