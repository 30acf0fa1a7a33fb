"""The definitions of `X[n]`, `hitting`, `returning` and `visits`, on one path of a chain."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from itertools import count
from typing import Protocol

from probwork import exact
from probwork.base import limits
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.values import Value, as_list

STEPS = "The number of steps"


class Graph(Protocol):
    def leading_to(self, targets: tuple[Value, ...]) -> Set[Value]: ...
    def recurring_with(self, targets: tuple[Value, ...]) -> Set[Value]: ...


@dataclass
class Path:
    """A chain that is carried out at random, as far as it is looked at."""

    graph: Graph
    move: Callable[[Value], Value]
    states: list[Value] = field(default_factory=list)

    def at(self, time: int) -> Value:
        if time > limits.ROUNDS.most:
            raise limits.ROUNDS.passed("This chain had to be cut short. It")
        while len(self.states) <= time:
            self.states.append(self.move(self.states[-1]))
        return self.states[time]

    def times_in(self, targets: tuple[Value, ...], first: int) -> Iterator[tuple[int, Value]]:
        """Each time from the first on, with its state, for as long as a target can still be met."""
        hopeful = self.graph.leading_to(targets)
        for time in count(first):
            if (now := self.at(time)) not in targets and now not in hopeful:
                return
            yield time, now


def state(path: Path, time: Number) -> Value:
    return path.at(exact.whole(time, STEPS))


def hitting(path: Path, targets: tuple[Value, ...], first: int = 0) -> Number:
    return next((time for time, now in path.times_in(targets, first) if now in targets), sympy.oo)


def returning(path: Path, targets: tuple[Value, ...]) -> Number:
    return hitting(path, targets, first=1)


def visits(path: Path, targets: tuple[Value, ...]) -> Number:
    for_ever, so_far = path.graph.recurring_with(targets), 0
    for _, now in path.times_in(targets, 0):
        if now in for_ever:
            return sympy.oo
        so_far += now in targets
    return so_far


def row(rows: Value, at: Value) -> Value:
    """The bag of one state, in a list of `[state, bag]` rows."""
    return next(bag for own, bag in map(as_list, as_list(rows)) if own == at)
