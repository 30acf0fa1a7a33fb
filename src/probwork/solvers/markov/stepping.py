"""Where a chain is after so many steps."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import flint

from probwork import exact
from probwork.base import limits
from probwork.base.stopwatch import calculating, timed
from probwork.exact import Number
from probwork.solvers.markov.vectors import Field, Vector, stepped

State = TypeVar("State", bound=Hashable)
# Squaring the matrix pays past this many steps for each state.
_SQUARING = 8


def round_by_round(
    start: Mapping[State, Number], moves: Mapping[State, Mapping[State, Number]], states: Sequence[State]
) -> Iterator[dict[State, Number]]:
    """Each state's chance after 0, 1, 2, … rounds. Each row comes from the last by total probability.

    A state with no moves keeps only the chance that arrives in that round.
    """
    field = Field.for_rows((start, *moves.values()))
    rows = defaultdict(Vector, {state: field.vector(row) for state, row in moves.items()})
    vector = field.vector(start)
    while True:
        yield {
            state: exact.simplest(field.number(vector[state])) if state in vector else 0 for state in states
        }
        vector = stepped(vector, rows)


def rows_of_power(
    moves: Mapping[State, Mapping[State, Number]], steps: int, wanted: Iterable[State]
) -> dict[State, Mapping[State, Number]]:
    """Some rows of the matrix to a power, without their zeros."""
    if steps == 1:
        return {state: moves[state] for state in wanted}
    chances = [chance for row in moves.values() for chance in row.values()]
    rationals = [chance for chance in chances if exact.is_rational(chance)]
    if len(rationals) < len(chances):
        limits.MATRIX_DEGREE.check(steps)
    limits.DIGITS.check(
        steps * int(math.lcm(*(chance.denominator for chance in rationals)).bit_length() - 1) // 3
    )
    field = Field.holding(chances)
    rows = {state: field.vector(row) for state, row in moves.items()}
    with calculating():
        if len(rationals) == len(chances) and steps > _SQUARING * len(rows):
            rows, steps = _by_squaring(rows, steps), 1
        found = {state: _after(rows[state], rows, steps - 1) for state in wanted}
    return {state: {to: field.number(chance) for to, chance in row.items()} for state, row in found.items()}


def _after(vector: Vector, rows: Mapping[Any, Vector], steps: int) -> Vector:
    for _ in timed(range(steps)):
        vector = stepped(vector, rows)
    return vector


def _by_squaring(rows: Mapping[State, Vector], steps: int) -> dict[State, Vector]:
    power = matrix = flint.fmpq_mat([[row.get(to, 0) for to in rows] for row in rows.values()])
    for bit in timed(islice(f"{steps:b}", 1, None)):
        power = power * power * matrix if bit == "1" else power * power
    return {
        state: {to: chance for to, chance in zip(rows, row, strict=True) if chance}
        for state, row in zip(rows, power.tolist(), strict=True)
    }
