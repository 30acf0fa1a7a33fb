"""The smallest sets of variables that need a joint table."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

from probwork.model.graphs import elimination_order

Item = TypeVar("Item", bound=Hashable)


def junction_tree(scopes: Sequence[Sequence[Item]]) -> list[tuple[list[Item], int | None]]:
    """Cliques that cover the scopes, each with the place of an earlier clique that is its parent.

    Tables on the cliques that agree with their parents' always extend to one table of everything. So a chain
    of facts never needs all 2^n outcomes.
    """
    items = list(dict.fromkeys(item for scope in scopes for item in scope))
    numbers = {item: number for number, item in enumerate(items)}
    cliques: list[set[int]] = []
    parents: list[int | None] = []
    homes: dict[int, int] = {}
    order = _elimination([{numbers[item] for item in scope} for scope in scopes], len(items))
    turns = {vertex: turn for turn, (vertex, _) in enumerate(order)}
    for vertex, neighbours in reversed(order):
        parent = homes[min(neighbours, key=turns.__getitem__)] if neighbours else None
        if parent is not None and cliques[parent] == neighbours:
            cliques[parent].add(vertex)
            homes[vertex] = parent
        else:
            homes[vertex] = len(cliques)
            cliques.append({vertex, *neighbours})
            parents.append(parent)
    return [
        ([items[n] for n in sorted(clique)], parent) for clique, parent in zip(cliques, parents, strict=True)
    ]


def _elimination(scopes: list[set[int]], count: int) -> list[tuple[int, set[int]]]:
    """Each vertex with the neighbours that it still has, taking the one with the fewest first."""
    order: list[tuple[int, set[int]]] = []
    for vertex, neighbours in elimination_order(scopes, count, lambda vertex, around: len(around[vertex])):
        if len(order) + 1 + len(neighbours) == count:  # All that are left are tied to each other.
            rest = sorted({vertex, *neighbours})
            return order + [(last, set(rest[place + 1 :])) for place, last in enumerate(rest)]
        order.append((vertex, neighbours))
    return order
