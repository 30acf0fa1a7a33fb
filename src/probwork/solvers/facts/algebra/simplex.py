"""The simplex method in whole numbers. sympy's gives wrong answers, and the others work in floats."""

import math
from collections.abc import Sequence
from fractions import Fraction

# After so many pivots that gain nothing, Bland's rule takes over. It is slower, but it cannot cycle.
_PATIENCE = 30


class Simplex:
    """Variables that are at least 0, and rows [a0, a1, …, b] that each say a·x + b ≥ 0.

    A row of the table is [a0, a1, …, b, d]: d times its basic variable is a·x + b over the non-basic ones.
    """

    def __init__(self, rows: Sequence[Sequence[int]], width: int) -> None:
        # One more variable than asked for, which helps to find a first feasible point and then stays at 0.
        self.width = width
        self.rows = [[*row[:-1], 1, row[-1], 1] for row in rows]
        self.non_basic = list(range(width + 1))
        self.basic = list(range(width + 1, width + 1 + len(rows)))
        self.is_feasible = self._find_a_corner()

    def maximum(self, objective: Sequence[int]) -> Fraction | None:
        """The largest value of a·x + b, where the table then stands. None if there is no largest."""
        goal = [*(objective[v] if v < self.width else 0 for v in self.non_basic), objective[-1], 1]
        for variable, row in zip(self.basic, self.rows, strict=True):
            if variable < self.width and objective[variable]:
                weight = objective[variable] * goal[-1]
                goal = _lowest([g * row[-1] + weight * a for g, a in zip(goal, [*row[:-1], 0], strict=True)])
        return self._climb(goal)

    def point(self) -> list[Fraction]:
        found = {
            variable: Fraction(row[-2], row[-1]) for variable, row in zip(self.basic, self.rows, strict=True)
        }
        return [found.get(variable, Fraction(0)) for variable in range(self.width)]

    def _find_a_corner(self) -> bool:
        helper = self.width
        if any(row[-2] < 0 for row in self.rows):
            worst = min(range(len(self.rows)), key=lambda place: self.rows[place][-2])
            self._pivot(worst, helper)
            if self._climb([*(-a for a in self.rows[worst][:-1]), self.rows[worst][-1]]):
                return False
        if helper in self.basic:
            place = self.basic.index(helper)
            self._pivot(place, next(column for column, a in enumerate(self.rows[place]) if a))
        column = self.non_basic.index(helper)
        for row in (*self.rows, self.non_basic):
            del row[column]
        return True

    def _climb(self, goal: list[int]) -> Fraction | None:
        stalled = 0
        while rising := [column for column, gain in enumerate(goal[:-2]) if gain > 0]:
            choice = max if stalled < _PATIENCE else min
            column = choice(rising, key=(goal if stalled < _PATIENCE else self.non_basic).__getitem__)
            limiting = [place for place, row in enumerate(self.rows) if row[column] < 0]
            if not limiting:
                return None
            place = min(
                limiting, key=lambda at: (Fraction(self.rows[at][-2], -self.rows[at][column]), self.basic[at])
            )
            stalled = stalled + 1 if self.rows[place][-2] == 0 else 0
            self._pivot(place, column)
            goal = _eliminated(goal, self.rows[place], column)
        return Fraction(goal[-2], goal[-1])

    def _pivot(self, place: int, column: int) -> None:
        old = self.rows[place]
        side = 1 if old[column] > 0 else -1
        new = [-side * a for a in old]
        new[column], new[-1] = side * old[-1], side * old[column]
        self.rows = [
            new if at == place else _eliminated(row, new, column) for at, row in enumerate(self.rows)
        ]
        self.basic[place], self.non_basic[column] = self.non_basic[column], self.basic[place]


def _eliminated(row: list[int], pivot: list[int], column: int) -> list[int]:
    factor, scale = row[column], pivot[-1]
    if not factor:
        return row
    new = [a * scale + factor * b for a, b in zip(row, pivot, strict=True)]
    new[column], new[-1] = factor * pivot[column], row[-1] * scale
    return _lowest(new)


def _lowest(row: list[int]) -> list[int]:
    common = math.gcd(*row)
    return [a // common for a in row] if common > 1 else row
