"""What the engine offers to the steps that explain its answers."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from probwork.exact import Number
from probwork.inference.tables import Table
from probwork.model.model import Model
from probwork.model.program import Loop, Program
from probwork.model.terms import Measure, Term, Variable
from probwork.model.values import Value


class State(NamedTuple):
    """A moment between rounds: the values of a chain's `carried` variables or, at an end, of its `kept`."""

    values: tuple[Value, ...]
    is_end: bool = False


@dataclass(frozen=True)
class Chain:
    """A loop as an absorbing chain. Each move is one round.

    `carried` are the variables that one round hands to the next, then any random terms that the loop only
    reads. `kept` are the variables that are wanted afterwards.
    `moves` has an entry for each state that is not an end, in the order that they are first reached.
    A `while` loop may start at an end.
    """

    carried: tuple[Term, ...]
    kept: tuple[Variable, ...]
    start: dict[State, Number]
    moves: dict[State, dict[State, Number]]


class Engine(Protocol):
    """Exact answers about one model, with no steps. Each method may raise ProbworkError or LimitError."""

    def about(self, model: Model) -> "Engine":
        """An engine for another model."""

    def joint(self, terms: tuple[Term, ...]) -> Table:
        """The probability of each combination of the terms' values."""

    def cheap_joint(self, terms: tuple[Term, ...], program: Program | None = None) -> Table | None:
        """The same table if a few milliseconds' work gives it, or else None. It may be of another program."""

    def value(self, measure: Measure) -> Value:
        """The measure's value, found the cheapest way. It raises Undefined for an impossible condition."""

    def chain(self, loop: Loop, terms: tuple[Term, ...] = ()) -> Chain:
        """The chain of an outermost `until` or `while` loop, whose ends keep the variables in `terms`."""
