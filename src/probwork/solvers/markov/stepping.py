"""Where a chain of a few states is after each of so many rounds."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from probwork import exact
from probwork.exact import Number

State = TypeVar("State", bound=Hashable)


def round_by_round(
    start: Mapping[State, Number], moves: Mapping[State, Mapping[State, Number]], states: Sequence[State]
) -> Iterator[dict[State, Number]]:
    """Each state's chance after 0, 1, 2, … rounds. Each row comes from the last by total probability."""
    row = {state: start.get(state, 0) for state in states}
    while True:
        yield row
        arriving = {to: [chance * moves[at].get(to, 0) for at, chance in row.items()] for to in states}
        row = {to: exact.simplest(exact.total(chances)) for to, chances in arriving.items()}
