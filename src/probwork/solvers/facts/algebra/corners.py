"""Bounds over a box, for a quantity that is linear in each variable alone. Independent events give these.

Such a quantity only rises or only falls along each edge, so its extremes lie at the corners.
"""

from itertools import product

from probwork import exact
from probwork.exact import Number
from probwork.solvers.facts.algebra import linear
from probwork.solvers.facts.algebra.conditions import Condition, Relation, conjuncts
from probwork.solvers.facts.algebra.extent import Bound, Extent
from probwork.solvers.facts.algebra.polynomials import Polynomial, Quotient

_MOST_VARIABLES = 9


def extent(condition: Condition, quantity: Quotient) -> Extent | None:
    """None if the region is no box, or the quantity not of this kind."""
    relations = [part for part in conjuncts(condition) if isinstance(part, Relation) and part.sign != "="]
    variables = sorted(condition.variables | quantity.variables)
    polynomials = (quantity.top, quantity.bottom, *(relation.polynomial for relation in relations))
    if len(relations) < len(conjuncts(condition)) or len(variables) > _MOST_VARIABLES:
        return None
    if any(len(set(monomial)) < len(monomial) for polynomial in polynomials for monomial in polynomial.terms):
        return None
    edges = [_edge(variable, relations) for variable in variables]
    if not all(exact.is_rational(end.value) for edge in edges for end in edge):
        return None

    def points(choices: list[list[Number]]) -> list[dict[int, Number]]:
        return [dict(zip(variables, values, strict=True)) for values in product(*choices)]

    corners = points([[end.value for end in edge] for edge in edges])
    others = [
        Relation(quantity.bottom, ">"),
        *(relation for relation in relations if len(relation.variables) > 1),
    ]
    if not all(
        other.holds_for(exact.sign(other.polynomial.at(corner))) for other in others for corner in corners
    ):
        return None
    values = [quantity.at(corner) for corner in corners]
    # An extreme that is reached between an edge's ends is reached all along it.
    inside = [
        [e.value for e in edge if not e.is_open] or [exact.divide(edge[0].value + edge[1].value, 2)]
        for edge in edges
    ]
    reached = {quantity.at(point) for point in points(inside)}
    low, high = (Bound(end, end not in reached) for end in (min(values), max(values)))
    return Extent.of([low.value]) if low.value == high.value else Extent(low, high)


def _edge(variable: int, relations: list[Relation]) -> tuple[Bound, Bound]:
    own = [relation for relation in relations if relation.variables == {variable}]
    found = linear.extent(own, Quotient(Polynomial.variable(variable)))
    return found.low, found.high
