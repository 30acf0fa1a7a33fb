"""Which things hang together, and the smallest sets of variables that need a joint table."""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def connected(keys: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """The places of the key sets, grouped so that no two groups share a key. All stay in order."""
    leaders = list(range(len(keys)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = place = leaders[leaders[place]]
        return place

    first_with: dict[Hashable, int] = {}
    for place, own in enumerate(keys):
        for key in own:
            one, other = leader(place), leader(first_with.setdefault(key, place))
            leaders[max(one, other)] = min(one, other)
    groups = defaultdict(list)
    for place in range(len(keys)):
        groups[leader(place)].append(place)
    return list(groups.values())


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
    around: list[set[int]] = [set() for _ in range(count)]
    for scope in scopes:
        for vertex in scope:
            around[vertex] |= scope
    queue = sorted((len(near), vertex) for vertex, near in enumerate(around))
    order: list[tuple[int, set[int]]] = []
    done: set[int] = set()
    while queue:
        size, vertex = heapq.heappop(queue)
        if vertex in done or size != len(around[vertex]):
            continue
        if size == count - len(done):  # All that are left are tied to each other.
            rest = sorted(around[vertex])
            return order + [(last, set(rest[place + 1 :])) for place, last in enumerate(rest)]
        done.add(vertex)
        neighbours = around[vertex] - {vertex}
        order.append((vertex, neighbours))
        for other in neighbours:
            around[other] |= neighbours
            around[other].discard(vertex)
            heapq.heappush(queue, (len(around[other]), other))
    return order
