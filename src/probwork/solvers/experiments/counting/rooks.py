"""Counting matches: at how many places a draw has an item that the place asks for.

The ways to choose j places and give each an item that it asks for make the rook polynomial of the board of
places against items. Inclusion and exclusion turns it into the number of draws with exactly j matches.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import flint

from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.elimination import WeightTable

# An item is known by the places that ask for it, as bits.
Used = tuple[tuple[int, int], ...]


def matches(board: Sequence[Sequence[bool]], counts: Sequence[int], budget: Budget) -> WeightTable:
    """`board` has a row for each place, and in it a column for each item. `counts` are the items' copies."""
    if 2 * sum(map(sum, board)) > len(board) * len(counts):
        misses = matches([[not cell for cell in row] for row in board], counts, budget)
        return misses.mapped(lambda missed: len(board) - missed)
    places, size = len(board), sum(counts)
    rooks = _rook_polynomial(sorted(board, key=lambda row: (sum(row), tuple(row))), counts, budget)
    at_least = flint.fmpz_poly([n * math.perm(size - j, places - j) for j, n in enumerate(rooks.coeffs())])
    exactly = at_least(flint.fmpz_poly([-1, 1])).coeffs()
    return WeightTable({j: int(ways) for j, ways in enumerate(exactly) if ways}, math.perm(size, places))


def _rook_polynomial(
    board: Sequence[Sequence[bool]], counts: Sequence[int], budget: Budget
) -> flint.fmpz_poly:
    """Row by row. Items that the rows to come treat alike are pooled, and only how many are used is kept."""
    askers = [sum(row[item] << place for place, row in enumerate(board)) for item in range(len(counts))]
    pools = dict(_pooled(zip(askers, counts, strict=True), 0))
    layer: dict[Used, flint.fmpz_poly] = {(): flint.fmpz_poly([1])}
    for _ in board:
        after: dict[Used, flint.fmpz_poly] = {}
        asked = {pool: count for pool, count in pools.items() if pool & 1}
        budget.spend(20 * len(layer) * (1 + len(asked)))
        for used, ways in layer.items():
            for more, factor in _choices(dict(used), asked):
                key = _pooled((*used, *more), 1)
                after[key] = after.get(key, 0) + ways * factor
        layer, pools = after, dict(_pooled(pools.items(), 1))
    return layer[()]


def _choices(used: Mapping[int, int], asked: Mapping[int, int]) -> Iterator[tuple[Used, flint.fmpz_poly]]:
    yield (), flint.fmpz_poly([1])
    for pool, count in asked.items():
        if free := count - used.get(pool, 0):
            yield ((pool, 1),), flint.fmpz_poly([0, free])


def _pooled(counts: Iterable[tuple[int, int]], rows_done: int) -> Used:
    pools: Counter[int] = Counter()
    for askers, count in counts:
        pools[askers >> rows_done] += count
    return tuple(sorted((pool, count) for pool, count in pools.items() if pool))
