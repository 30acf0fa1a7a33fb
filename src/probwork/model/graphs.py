"""Which things depend on which: connected groups, ancestors, and an order of elimination."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)
# For each numbered vertex, itself and its neighbours.
Neighbourhoods: TypeAlias = list[set[int]]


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


def linked_to(start: Iterable[Vertex], ties: Sequence[Collection[Vertex]]) -> set[Vertex]:
    """The vertices at the start, and all that are tied to them, directly or through others."""
    keys = [set(start), *ties]
    return {vertex for place in connected(keys)[0] for vertex in keys[place]}


def ancestors(start: Iterable[Vertex], parents: Callable[[Vertex], Iterable[Vertex]]) -> set[Vertex]:
    """The vertices at the start, their parents, their parents' parents, and so on."""
    found, waiting = set(), list(start)
    while waiting:
        if (vertex := waiting.pop()) not in found:
            found.add(vertex)
            waiting.extend(parents(vertex))
    return found


def elimination_order(
    scopes: Iterable[Collection[int]],
    count: int,
    cost: Callable[[int, Neighbourhoods], Any],
    kept: Collection[int] = (),
) -> Iterator[tuple[int, set[int]]]:
    """Each vertex but the `kept`, always the cheapest first, with the neighbours that it has by then.

    The vertices are 0 to count - 1. Those of one scope are neighbours, and so become those of an eliminated vertex.
    """
    around: Neighbourhoods = [set() for _ in range(count)]
    for scope in scopes:
        for vertex in scope:
            around[vertex].update(scope)
    costs = {vertex: cost(vertex, around) for vertex in range(count) if vertex not in kept}
    queue = sorted((own, vertex) for vertex, own in costs.items())
    while queue:
        own, vertex = heapq.heappop(queue)
        if costs.get(vertex) != own:
            continue
        del costs[vertex]
        neighbours = around[vertex] - {vertex}
        yield vertex, neighbours
        newly_tied = [other for other in neighbours if not neighbours <= around[other]]
        for other in neighbours:
            around[other] |= neighbours
            around[other].discard(vertex)
        for other in neighbours.union(*(around[end] for end in newly_tied)) & costs.keys():
            if (new := cost(other, around)) != costs[other]:
                costs[other] = new
                heapq.heappush(queue, (new, other))
