"""The folds for `together`, `apart` and `gap`. Each takes one item at a time, and is told which items match."""

from dataclasses import dataclass
from typing import Any

from probwork.exact.lazy import sympy
from probwork.model.values import Value, as_list
from probwork.solvers.experiments.counting.folds import Fold


@dataclass
class Together(Fold):
    """Its state is the runs so far, marked or not."""

    is_ring: bool
    start = ()

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return state if state[-1:] == (item,) else (*state, item)

    def is_done(self, state: Any) -> bool:
        return state.count(True) > 1 and not (self.is_ring and state == (True, False, True))

    def result(self, state: Any, gained: int) -> Value:
        return not self.is_done(state)


@dataclass
class Apart(Fold):
    """Its state is the first mark of a ring and the latest, or None once two marked items have met."""

    is_ring: bool
    start = ()

    def step(self, state: Any, item: Value, copies: int) -> Any:
        if not state:
            return (item,)
        return None if item and state[-1] else (self.is_ring and state[0], item)

    def is_done(self, state: Any) -> bool:
        return state is None

    def result(self, state: Any, gained: int) -> Value:
        return state is not None and state != (True, True)


@dataclass
class Gap(Fold):
    """Its state is the least gap, the latest mark and the items since, and a ring's first mark and those before."""

    is_ring: bool
    start = (None, None, 0, None)

    def step(self, state: Any, item: Value, copies: int) -> Any:
        least, latest, since, first = state
        if not any(mark := as_list(item)):
            return least, latest, since + 1 if latest or self.is_ring else 0, first
        if latest:
            return _nearer(least, latest, mark, since), mark, 0, first and (*first[:2], True)
        return least, mark, 0, (mark, since, False) if self.is_ring else None

    def is_done(self, state: Any) -> bool:
        return bool(state[0] == 0)

    def result(self, state: Any, gained: int) -> Value:
        least, latest, since, first = state
        mark, before, has_other = first or ((), 0, False)
        least = _nearer(least, latest, mark, since + before) if has_other else least
        return sympy.oo if least is None else least


def _nearer(least: int | None, one: tuple[Value, ...], other: tuple[Value, ...], gap: int) -> int | None:
    is_pair = (one[0] and other[1]) or (one[1] and other[0])
    return gap if is_pair and (least is None or gap < least) else least


NEIGHBOURS = {"together": Together, "apart": Apart, "gap": Gap}
