"""The graph routines, beside slow and obvious twins."""

import random

import pytest

from probwork.model.graphs import ancestors, connected, elimination_order, linked_to

COUNT = 9


def scopes_from(seed):
    rng = random.Random(seed)
    return [set(rng.sample(range(COUNT), rng.randint(1, 3))) for _ in range(rng.randint(1, 9))]


def missing_ties(vertex, around):
    return sum(len(around[vertex] - around[other]) for other in around[vertex])


@pytest.mark.parametrize("seed", range(20))
def test_what_is_linked(seed):
    scopes = scopes_from(seed)
    reached = set(scopes[0])
    for _ in scopes:
        reached = reached.union(*(scope for scope in scopes if scope & reached))
    assert linked_to(scopes[0], scopes) == reached
    assert connected(scopes)[0] == [place for place, scope in enumerate(scopes) if scope & reached]
    assert ancestors(scopes[0], lambda v: {w for scope in scopes if v in scope for w in scope}) == reached


@pytest.mark.parametrize("seed", range(20))
def test_the_cheapest_is_always_eliminated_next(seed):
    scopes, left = scopes_from(seed), set(range(1, COUNT))
    for vertex, neighbours in elimination_order(list(scopes), COUNT, missing_ties, kept={0}):
        around = [set().union(*(scope for scope in scopes if v in scope)) for v in range(COUNT)]
        assert vertex == min(left, key=lambda v: (missing_ties(v, around), v))
        assert neighbours == around[vertex] - {vertex}
        scopes = [neighbours, *(scope - {vertex} for scope in scopes)]
        left.remove(vertex)
    assert not left
