"""Absorbing Markov chains, solved exactly: where they end, and how many rounds they take to get there."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import flint

from probwork import exact
from probwork.base.stopwatch import timed
from probwork.exact.lazy import sympy
from probwork.solvers.markov.vectors import Field, Vector, add

Moves: TypeAlias = Mapping[Any, Vector]

# Up to this many states, flint's dense solver beats elimination on all but a narrow band.
_MOST_DENSE = 1_500
_NARROW = 3


class Trapped(Exception):
    """Some states can never be left. `chance` is that of reaching one."""

    def __init__(self, chance: Any) -> None:
        self.chance = chance


class AbsorbingChain:
    """`moves` has the chances from each state that is not an end, in the order that they were reached.

    `spend` is told how many steps each piece of work takes, and may refuse it.
    """

    def __init__(self, moves: Moves, spend: Callable[[int], None]) -> None:
        self.moves, self.spend = moves, spend
        states = list(moves)
        numbers = {state: number for number, state in enumerate(states)}
        edges = [(numbers[state], numbers[to]) for state in moves for to in moves[state] if to in numbers]
        components = sympy.utilities.iterables.strongly_connected_components((list(numbers.values()), edges))
        # A walk goes through these classes of states in order, and never back.
        self.classes = [[states[number] for number in sorted(members)] for members in reversed(components)]

    @property
    def is_acyclic(self) -> bool:
        return all(len(members) == 1 and members[0] not in self.moves[members[0]] for members in self.classes)

    def _is_trap(self, members: list[Any]) -> bool:
        inside = set(members)
        return all(to in inside for state in members for to in self.moves[state])

    @property
    def has_trap(self) -> bool:
        return any(map(self._is_trap, self.classes))

    def visits(self, start: Vector) -> tuple[Vector, Vector]:
        """The expected number of rounds begun in each state, and the chance of each end."""
        arriving, visits, trapped = dict(start), Vector(), list[Any]()
        for members in self.classes:
            entering = {state: arriving.pop(state) for state in members if state in arriving}
            if entering and self._is_trap(members):
                trapped.extend(entering.values())
            elif entering:
                within = self._within(members, entering)
                visits |= within
                for state, weight in within.items():
                    self.spend(8 * len(self.moves[state]))
                    for to, chance in self.moves[state].items():
                        if to not in within:
                            add(arriving, to, weight * chance)
        if trapped:
            raise Trapped(sum(trapped[1:], trapped[0]))
        return visits, arriving

    def _within(self, members: list[Any], entering: Vector) -> Vector:
        """Solve v = entering + vQ for one class."""
        places = {state: place for place, state in enumerate(members)}
        rows = [{places[to]: p for to, p in self.moves[state].items() if to in places} for state in members]
        band = max((abs(place - to) for place, row in enumerate(rows) for to in row), default=0)
        given = {places[state]: weight for state, weight in entering.items()}
        is_rational = isinstance(next(iter(entering.values())), flint.fmpq)
        solve = self._dense if is_rational and band > _NARROW and len(rows) <= _MOST_DENSE else self._sparse
        return dict(zip(members, solve(rows, given), strict=True))

    def _dense(self, rows: list[Vector], given: Vector) -> list[Any]:
        size = len(rows)
        self.spend(size**3 // 400)
        matrix = flint.fmpq_mat(size, size)
        for place, row in enumerate(rows):
            matrix[place, place] = 1
            for to, chance in row.items():
                matrix[to, place] -= chance
        column = flint.fmpq_mat(size, 1, [given.get(place, 0) for place in range(size)])
        return list(matrix.solve(column).entries())

    def _sparse(self, rows: list[Vector], given: Vector) -> list[Any]:
        """Remove the states one by one, the last reached first, sending their traffic straight on."""
        sources: list[dict[int, None]] = [{} for _ in rows]
        for place, row in enumerate(rows):
            for to in row:
                sources[to][place] = None
        removed = []
        cost = 6 + len(rows) // 100
        for place in reversed(range(len(rows))):
            row = rows[place]
            leaving = 1 - row.pop(place, 0)
            inward = {
                source: rows[source].pop(place) / leaving for source in sources[place] if source < place
            }
            self.spend(cost * (len(inward) + 1) * (len(row) + 1))
            for source, chance in inward.items():
                for to, onward in row.items():
                    add(rows[source], to, chance * onward)
                    sources[to][source] = None
            direct = given[place] / leaving if place in given else 0
            for to, onward in row.items() if place in given else ():
                add(given, to, direct * onward)
            removed.append((direct, inward))
        visits: list[Any] = []
        for direct, inward in reversed(removed):
            visits.append(sum((visits[source] * chance for source, chance in inward.items()), direct))
        return visits

    def moments(self, start: Vector, degree: int) -> Iterator[Vector]:
        """For k = 0, 1, … degree, the mean of C(rounds + k - 1, k) over the walks to each end."""
        for _ in range(degree + 1):
            start, ends = self.visits(start)
            yield ends


def against_clock(steps: int) -> None:
    """A `spend` that leaves the limit to the stopwatch."""
    next(iter(timed((steps,))))


def totals_ahead(moves: Moves, gains: Vector) -> Vector:
    """Solve x = gains + Qx, the first-step equations. They are those of `visits` with every move turned round."""
    way_out = object()
    backwards: dict[Any, Vector] = {state: {way_out: 0} for state in moves}
    for state, row in moves.items():
        for to in row.keys() & backwards.keys():
            backwards[to][state] = row[to]
    return AbsorbingChain(backwards, against_clock).visits(gains)[0]


def stand_ins(moments: list[Any], nodes: list[int], field: Field) -> list[Any]:
    """Weights, some negative, on a few values of `rounds` that give the same first moments as all do."""
    if len(nodes) == 1:
        return moments
    basis = flint.fmpq_mat([[math.comb(node + k - 1, k) for node in nodes] for k in range(len(nodes))]).inv()
    rows = [[field.of(Fraction(exact.tidy(entry))) for entry in row] for row in basis.tolist()]
    return [sum(entry * moment for entry, moment in zip(row, moments, strict=True)) for row in rows]
