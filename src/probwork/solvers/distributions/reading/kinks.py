"""The density at a value where two pieces of a formula meet, as those of abs(X) do at 0.

Only one piece holds the point itself, and which one is a matter of spelling. The density there is that of the values
beside it, to which both pieces may add.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import sympy
from sympy import S

from probwork import exact
from probwork.solvers.calculus.isolating import bound_of
from probwork.solvers.calculus.regions import EVERYWHERE, ZERO, Condition, Region
from probwork.solvers.calculus.symbols import Expr, Result, is_continuous, results_in
from probwork.solvers.distributions.mass import Mass


class Piece(NamedTuple):
    """The difference between the two sides of an equation, in one region."""

    gap: Expr
    region: Region


def kink_factor(gap: Expr, mass: Mass, all_pieces: Callable[[], list[Piece]]) -> Expr | None:
    """At a kink, the density where the gap is 0 over what this piece alone would make it."""
    for x, root in _roots_on_an_edge(
        gap, [edge for edge in mass.region.conditions() if 0 in edge.signs], mass
    ):
        pieces = [piece for piece in all_pieces() if _vanishes(piece.gap, x, root)]
        # What the pieces add to the density just below 0 and just above it.
        heights = {-1: S.Zero, 1: S.Zero}
        for direction in (-1, 1):
            beside = (piece for piece in pieces if _adjoins(piece, mass, x, root, direction))
            if (piece := next(beside, None)) is not None:
                ratio = sympy.cancel(gap.diff(x) / piece.gap.diff(x)).subs(x, root)
                if ratio.free_symbols or not ratio.is_finite or ratio == 0:
                    return None
                heights[direction * exact.sign(ratio)] += abs(ratio)
        # Where the density jumps, the value is an end of the higher part, and ends count as inside.
        return sympy.Max(0, *heights.values())
    return None


def is_at_jump(gap: Expr, mass: Mass, all_pieces: Callable[[], list[Piece]]) -> bool:
    """Whether the gap reaches 0 just where its piece ends, and the next piece starts somewhere else."""
    anywhere = replace(mass, region=EVERYWHERE)
    return any(
        not _vanishes(piece.gap, x, root) and _adjoins(piece, anywhere, x, root, direction)
        for x, root in _roots_on_an_edge(gap, mass.region.conditions(), mass)
        for piece in all_pieces()
        for direction in (-1, 1)
    )


def tie(region: Region) -> Expr | None:
    """A continuous formula that the region holds at 0, as X − Y is where X is both max(X, Y) and min(X, Y)."""
    return next((f for f, signs in region.conditions() if signs == ZERO and is_continuous(f)), None)


def _roots_on_an_edge(gap: Expr, edges: Iterable[Condition], mass: Mass) -> Iterator[tuple[Result, Expr]]:
    """Each result and value that is both on an edge of the region and the only root of the gap."""
    for edge, _ in edges:
        for x in results_in(edge):
            if not x.is_integer and gap.has(x) and (slope := edge.diff(x)).is_number:
                root = bound_of(edge / slope, x)
                if _vanishes(gap, x, root) and _is_monotonic(gap, x, mass.region):
                    yield x, root


def _is_monotonic(gap: Expr, x: Expr, region: Region) -> bool:
    return region.sign(gap.diff(x)) is not None


def _vanishes(formula: Expr, x: Expr, root: Expr) -> bool:
    return bool(sympy.expand(formula.xreplace({x: root})) == 0)


def _adjoins(piece: Piece, mass: Mass, x: Result, root: Expr, direction: int) -> bool:
    """Whether the piece holds the values of x just to one side of the root."""
    nudged = []
    for formula, signs in (*piece.region.conditions(), *mass.laws[x].support.conditions(x)):
        beside = direction * formula.diff(x) if _vanishes(formula, x, root) else formula
        nudged.append(Condition(beside.xreplace({x: root}), signs))
    at_root = mass.given({x: root})
    return at_root is not None and at_root.where(nudged) is not None
