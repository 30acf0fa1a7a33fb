"""Independence as conditions on the probabilities of outcomes."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeAlias

from probwork.measures.events import independent_groups
from probwork.model.terms import Measure, Term
from probwork.model.values import Value
from probwork.solvers.facts.algebra.conditions import Condition, relation
from probwork.solvers.facts.algebra.polynomials import ONE, ZERO, Polynomial, cancelled

Weights: TypeAlias = dict[tuple[Value, ...], Polynomial]


def is_independence(term: Term) -> bool:
    return isinstance(term, Measure) and term.name in ("independent", "pairwise_independent")


def mutual_groups(statement: Measure) -> list[list[Term]]:
    """The sets of its operands that a statement says are mutually independent."""
    return [[statement.operands[place] for place in group] for group in independent_groups(statement)]


def is_implied(operands: Sequence[Term], asked: Measure, stated: Iterable[Term]) -> bool:
    """Functions of different independent variables are independent, whatever their values."""
    for statement in stated:
        if not isinstance(statement, Measure) or not is_independence(statement):
            continue
        if (statement.across, statement.given) != (asked.across, asked.given):
            continue
        for group in mutual_groups(statement):
            used = [part for term in operands for part in ((term,) if term in group else term.variables)]
            if len(set(used)) == len(used) and set(used) <= set(group):
                return True
    return False


def product_rule(table: Weights, width: int) -> list[Condition]:
    """That each variable is independent of those before it, taken together."""
    whole = Polynomial.total(table.values())
    shares = [
        {row: cancelled(weight, whole) for row, weight in _margin(table, [place]).items()}
        for place in range(width)
    ]

    def is_known(place: int) -> bool:
        return not any(top.variables or bottom != ONE for top, bottom in shares[place].values())

    # With the variables whose chances are known last, each equation is linear.
    order = sorted(range(width), key=is_known)
    equations = []
    for count in range(1, width):
        earlier, together = _margin(table, order[:count]), _margin(table, order[: count + 1])
        all_but_one = list(shares[order[count]].items())[1:]
        for (before, weight), (value, (top, bottom)) in product(earlier.items(), all_but_one):
            equations.append(relation(together.get(before + value, ZERO) * bottom - weight * top, "="))
    return equations


def _margin(table: Weights, places: Sequence[int]) -> Weights:
    weights: dict[tuple[Value, ...], list[Polynomial]] = {}
    for row, weight in table.items():
        weights.setdefault(tuple(row[place] for place in places), []).append(weight)
    return {row: Polynomial.total(each) for row, each in weights.items()}
