"""Shortlists of near rows. Each comes with a floor, which no row that is left off it is nearer than."""

import math
import operator
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from probwork.files.columns import Array
from probwork.solvers.learning.knn.space import Points
from probwork.solvers.learning.tables.arrays import ROUNDING, batches

# A tile of scores, so many queries by so many rows, stays in the processor's cache.
_TILE_QUERIES, _TILE_ROWS = 64, 4096
# With less work than these, measuring every row takes less time than setting up a search.
_SMALL_JOB, _SMALL_FOR_TREE = 300_000, 20_000_000
_FEW_QUERIES = 8
_MOST_TREE_FEATURES = 6


class Search(NamedTuple):
    """`find` takes queries to their candidates, `width` rows each or −1 for none, and their floors."""

    find: Callable[[Array], tuple[Array, Array]]
    width: int


class Scores(NamedTuple):
    """A quick stand-in for distance. `fill` scores a tile, and `floor` bounds a score's distance from below."""

    queries: Array
    fill: Callable[[Array, slice, Array], object]
    floor: Callable[[Array, Array], Array]
    worst: float


def search(points: Points, pending: int, count: int, is_retry: bool) -> Search:
    """The best way to find at least `count` candidates for each of so many queries. A retry is more precise."""
    size, features = points.rows.shape
    is_product, work = points.power == 2, pending * size * features
    is_coarse = points.power == 1 and not is_retry and features < 500
    # A tree that was worth building for all the queries serves for a retry of the few.
    least_for_tree = _SMALL_FOR_TREE * (10 if points.power in (1, 2) else 1)
    suits_tree = points.power and features <= _MOST_TREE_FEATURES and len(points.queries) >= _FEW_QUERIES
    is_large = 4 * count < size and len(points.queries) * size * features > least_for_tree
    if suits_tree and is_large and find_spec("scipy"):
        return _tree(points, count)
    if 4 * count >= size or pending < _FEW_QUERIES or work < _SMALL_JOB:
        return Search(
            lambda at: (np.broadcast_to(np.arange(size), (len(at), size)), np.full(len(at), np.inf)), size
        )
    scores = (_products if is_product else _small_integers if is_coarse else _plain)(points, is_retry)
    block = 2 ** int(np.clip(math.log2(max(size / (count * features), 1)) / 2, 0, 6))
    return Search(lambda at: _scan(scores, at, size, count, block), count * block)


def _shaved(distances: Array, points: Points) -> Array:
    """Distances that a search found, less what its rounding can have added."""
    shaved: Array = distances * (1 - ROUNDING * 100 * points.rows.shape[1])
    return shaved


def _tree(points: Points, count: int) -> Search:
    unit, tree = points.unit, points.tree

    def find(at: Array) -> tuple[Array, Array]:
        distances, rows = tree.query(points.queries[at] / unit, count, p=points.power)
        return rows, _shaved(distances[:, -1] * unit, points)

    return Search(find, count)


def _scan(scores: Scores, at: Array, size: int, count: int, block: int) -> tuple[Array, Array]:
    """Score every row, but keep only each block's best score. The candidates are the rows of the best blocks."""
    tiles = batches(size, _TILE_ROWS)
    length = math.ceil(math.ceil(size / len(tiles)) / block) * block
    blocks, tiles = length // block, batches(size, length)
    tile = np.empty((_TILE_QUERIES, length), scores.queries.dtype)
    minima = np.empty((_TILE_QUERIES, len(tiles), blocks), tile.dtype)
    chosen, cutoffs = [], []
    for batch in batches(len(at), _TILE_QUERIES):
        queries = scores.queries[at[batch]]
        part = tile[: len(queries)]
        for place, rows in enumerate(tiles):
            scores.fill(queries, rows, part[:, : rows.stop - rows.start])
            part[:, rows.stop - rows.start :] = scores.worst
            part.reshape(-1, block, blocks).min(axis=1, out=minima[: len(queries), place])
        least = minima[: len(queries)].reshape(len(queries), -1)
        order = np.argpartition(least, count, axis=1)
        chosen.append(order[:, :count].copy())
        cutoffs.append(least[np.arange(len(least)), order[:, count]])
    tile_of, first = np.divmod(np.concatenate(chosen), blocks)
    found = ((tile_of * length + first)[:, :, None] + blocks * np.arange(block)).reshape(len(at), -1)
    return np.where(found < size, found, -1), scores.floor(at, np.concatenate(cutoffs).astype(float))


def _products(points: Points, is_precise: bool) -> Scores:
    """|x − q|² is |x|² − 2 x·q + |q|², and one matrix product gives all of it that varies with x."""
    kind = np.float64 if is_precise else np.float32
    unit, (size, features) = points.unit, points.rows.shape
    centre = np.median(points.rows[:: size // 100 + 1], axis=0)
    rows: Array = np.empty((features + 1, size), kind)
    rows[:features] = ((points.rows - centre) / unit).T
    rows[features] = np.einsum("ij,ij->j", rows[:features], rows[:features])
    centred = (points.queries - centre) / unit
    queries = np.column_stack([-2 * centred, np.ones(len(centred))]).astype(kind)
    squares, limits = np.einsum("ij,ij->i", centred, centred), np.finfo(kind)

    def floor(at: Array, score: Array) -> Array:
        # A row within d of q has |x| ≤ |q| + d, which bounds every term that was rounded.
        square = np.clip(score + squares[at], 0, 4 * features)
        reach = 2 * np.sqrt(squares[at]) + np.sqrt(square)
        error = (2 * features + 8) * (float(limits.eps) * reach**2 + 16 * float(limits.tiny))
        least: Array = np.sqrt(np.maximum(square - error, 0)) * unit
        return least

    return Scores(queries, lambda q, part, out: np.matmul(q, rows[:, part], out=out), floor, math.inf)


def _small_integers(points: Points, _: bool) -> Scores:
    """Manhattan distance on a coarse grid of 16-bit integers. Clipping to it can only bring rows nearer."""
    size, features = points.rows.shape
    sample = points.rows[:: size // 500 + 1]
    low, spans = sample.min(axis=0), np.ptp(sample, axis=0)
    worst = np.iinfo(np.int16).max
    step = (float(spans.sum()) or 1) / (worst - 2 * features)
    rows, queries = (
        np.rint(np.clip(each - low, 0, spans) / step).astype(np.int16)
        for each in (points.rows, points.queries)
    )
    rows = np.ascontiguousarray(rows.T)
    fill = partial(_by_feature, rows, operator.iadd)
    return Scores(queries, fill, lambda _, score: (score - features - 1) * step, worst)


def _plain(points: Points, _: bool) -> Scores:
    """Any distance by its own formula, without the root."""
    unit, power = points.unit, points.power
    # Rounding can only make two codes alike, which brings rows nearer.
    kind = np.float64 if power else np.float32
    rows: Array = np.ascontiguousarray(points.rows.T / unit, kind)

    def add(total: Array, gaps: Array) -> None:
        if power == math.inf:
            np.maximum(total, gaps, out=total)
        else:
            total += gaps**power if power else gaps > 0

    def floor(_: Array, score: Array) -> Array:
        if 0 < power < math.inf:
            # A power that underflows may have been rounded up.
            score = np.maximum(score - len(rows) * np.finfo(float).tiny, 0) ** (1 / power)
        return _shaved(score * (unit if power else 1), points)

    return Scores((points.queries / unit).astype(kind), partial(_by_feature, rows, add), floor, math.inf)


def _by_feature(
    rows: Array, add: Callable[[Array, Array], object], queries: Array, part: slice, out: Array
) -> None:
    """Fill a tile by adding in the gaps of one feature at a time."""
    gaps = np.empty(out.shape, out.dtype)
    out[:] = 0
    for feature, column in enumerate(rows[:, part]):
        np.subtract(column, queries[:, feature, None], out=gaps)
        add(out, np.abs(gaps, out=gaps))
