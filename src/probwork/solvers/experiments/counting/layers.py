"""Counting the lists that give each value of some statistics, without listing them.

Where order matters, the list is built place by place. Where it does not, it is built kind by kind: all the
aces at once, in any of C(n, m) sets of places, then all the kings.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, product
from operator import call, sub
from typing import Any, NamedTuple

import flint

from probwork import exact
from probwork.exact import Number
from probwork.model.values import Value
from probwork.solvers.experiments.budget import Budget, product_cost
from probwork.solvers.experiments.counting.folds import SKIP
from probwork.solvers.experiments.counting.readers import Reader
from probwork.solvers.experiments.counting.series import Series, Weight
from probwork.solvers.experiments.elimination import summed
from probwork.solvers.markov.vectors import add

States = tuple[Any, ...]
Layer = dict[Any, Weight]
# The steps that one fold's step is charged as.
_FOLD_COST = 12


class Kind(NamedTuple):
    """Items that no statistic tells apart: what each statistic is given for them, and their joint weight."""

    items: tuple[Value, ...]
    weight: Number


class Stretch(NamedTuple):
    """Places that the same statistics look at."""

    looking: tuple[bool, ...]
    length: int


def stretches(readers: Sequence[Reader], length: int, in_order: bool) -> list[Stretch]:
    """Places that nothing looks at are left out: the rest are distributed as if those were never drawn."""
    if all(reader.places is None for reader in readers):
        return [Stretch((True,) * len(readers), length)] if length else []
    seen = [None if reader.places is None else set(reader.places) for reader in readers]
    masks = [tuple(places is None or place in places for places in seen) for place in range(length)]
    masks = [mask for mask in masks if any(mask)]
    return [Stretch(mask, len(list(run))) for mask, run in groupby(masks if in_order else sorted(masks))]


class Counting:
    """What both ways of counting share. `finished` holds the weights of whole lists."""

    def __init__(
        self, readers: Sequence[Reader], kinds: list[Kind], is_replaced: bool, budget: Budget
    ) -> None:
        self.readers, self.kinds, self.is_replaced, self.budget = readers, kinds, is_replaced, budget
        rests: list[Number] = [0]
        for kind in reversed(kinds):
            rests.append(exact.tidy(rests[-1] + kind.weight))
        self.rests = rests[::-1]
        self.gaining = [place for place, reader in enumerate(readers) if reader.has_gain]
        self.series = Series(len(self.gaining), [*(kind.weight for kind in kinds), *rests])
        self.start = tuple(reader.fold.start for reader in readers)
        self.finished: Layer = {}
        self.ways = cache(self._ways)
        # Among several folds, each comes back to the same state again and again.
        remembered = cache if len(readers) > 1 else lambda function: function
        self.steps = [remembered(reader.step) for reader in readers]
        self.bits = self.rests[0].bit_length() if type(self.rests[0]) is int else 1

    def _ways(self, weight: Number, places: int, taken: int = 0) -> Weight:
        """The weight of filling these places in order, from items of this weight less those `taken`."""
        base = self.series.of(weight)
        if self.is_replaced:
            return base**places
        if type(weight) is int:
            return (base - taken - places + 1).rising(places) if weight - taken >= places else 0
        return math.prod(base - taken - place for place in range(places))

    def step(self, states: States, items: tuple[Value, ...], copies: Sequence[int]) -> tuple[States, Weight]:
        self.budget.spend(_FOLD_COST + 3 * len(states))
        after, gains = zip(*map(call, self.steps, states, items, copies), strict=True)
        return after, self.series.monomial(tuple(gains[place] for place in self.gaining))

    def ended(self, states: States, are_over: Sequence[bool]) -> States:
        return tuple(
            r.ended(s) if over else s for r, s, over in zip(self.readers, states, are_over, strict=True)
        )

    def is_done(self, states: States) -> bool:
        return all(map(Reader.is_done, self.readers, states))

    def results(self) -> dict[tuple[Value, ...], Number]:
        def entries() -> Iterator[tuple[tuple[Value, ...], Number]]:
            gained = [0] * len(self.readers)
            for states, weight in self.finished.items():
                self.budget.spend(_FOLD_COST * self.series.length(weight))
                for gains, number in self.series.terms(weight):
                    for place, gain in zip(self.gaining, gains, strict=True):
                        gained[place] = gain
                    yield tuple(map(Reader.result, self.readers, states, gained)), number

        return summed(entries())


class ByPlace(Counting):
    """A node is the folds' states and, without replacement, how many of each kind have gone."""

    def count(self, parts: list[Stretch]) -> None:
        self.length, self.filled = sum(part.length for part in parts), 0
        layer: Layer = {(self.start, () if self.is_replaced else (0,) * len(self.kinds)): self.series.one}
        for turn, part in enumerate(parts):
            layer = self._stretch(layer, part)
            are_over = [not any(p.looking[at] for p in parts[turn + 1 :]) for at in range(len(self.readers))]
            ended: Layer = {}
            for (states, taken), weight in layer.items():
                add(ended, (self.ended(states, are_over), taken), weight)
            layer = ended
        for (states, _), weight in layer.items():
            add(self.finished, states, weight)

    def _stretch(self, start: Layer, part: Stretch) -> Layer:
        """Nodes are numbered as they are met, and the moves from each are worked out once."""
        nodes = list(start)
        numbers = {node: number for number, node in enumerate(nodes)}
        moves: dict[int, list[tuple[int, Weight]]] = {}
        done: list[int] = []

        def moves_from(number: int) -> list[tuple[int, Weight]]:
            factors: Layer = {}
            for node, factor in self._successors(nodes[number], part.looking):
                if (target := numbers.setdefault(node, len(nodes))) == len(nodes):
                    nodes.append(node)
                    done.extend([target] if self.is_done(node[0]) else [])
                add(factors, target, factor)
            moves[number] = list(factors.items())
            return moves[number]

        layer = dict(enumerate(start.values()))
        if self.is_replaced and all([to for to, _ in moves_from(at)] == [at] for at in layer):
            self.filled += part.length
            return {nodes[at]: self._power(w, moves[at][0][1], part.length) for at, w in layer.items()}
        self.budget.check(part.length)
        for _ in range(part.length):
            self.filled += 1
            after: Layer = {}
            terms = sum(map(self.series.length, layer.values())) // 8
            size = (len(layer) + terms) * (1 + self.filled * self.bits // 4000)
            self.budget.spend(1 + size * len(self.kinds))
            for number, weight in layer.items():
                for target, factor in moves.get(number) or moves_from(number):
                    after[target] = after[target] + weight * factor if target in after else weight * factor
            for number in [at for at in done if at in after]:
                rest = self.ways(self.rests[0], self.length - self.filled, self.filled)
                add(self.finished, nodes[number][0], after.pop(number) * rest)
            layer = after
            if not self.is_replaced:
                done.clear()
                numbers.clear()
        return {nodes[number]: weight for number, weight in layer.items()}

    def _successors(self, node: Any, looking: tuple[bool, ...]) -> Iterator[tuple[Any, Weight]]:
        states, taken = node
        for at, kind in enumerate(self.kinds):
            if ways := self.ways(kind.weight, 1, taken[at] if taken else 0):
                after, monomial = self.step(states, kind.items, list(map(int, looking)))
                yield (after, taken and (*taken[:at], taken[at] + 1, *taken[at + 1 :])), ways * monomial

    def _power(self, weight: Weight, factor: Weight, power: int) -> Weight:
        size = self.series.length(weight) * self.series.power_length(factor, power)
        self.budget.spend(size * (1 + power * self.bits // 1000))
        return weight * factor**power


class ByKind(Counting):
    """A node is the folds' states, and how many places of each stretch are still empty."""

    def count(self, parts: list[Stretch]) -> None:
        self.parts = parts
        layer: Layer = {(self.start, tuple(part.length for part in parts)): self.series.one}
        lasts = [
            max((turn for turn, kind in enumerate(self.kinds) if kind.items[at] is not SKIP), default=0)
            for at in range(len(self.readers))
        ]
        turn = 0
        for kind, run in groupby(self.kinds):
            alike = len(list(run))
            turn += alike
            if alike > 1:
                layer = self._alike(layer, kind, alike)
                layer = self._settled(layer, self.rests[turn], [last < turn for last in lasts])
            else:
                layer = self._single(layer, kind, turn, [last < turn for last in lasts])
        for (states, _), weight in layer.items():
            add(self.finished, states, weight)

    def _settled(self, layer: Layer, rest: Number, are_over: list[bool]) -> Layer:
        going: Layer = {}
        for (states, empty), weight in layer.items():
            self._settle(going, self.ended(states, are_over), empty, weight, rest, all(are_over))
        return going

    def _settle(
        self,
        going: Layer,
        states: States,
        empty: tuple[int, ...],
        weight: Weight,
        rest: Number,
        is_over: bool,
    ) -> None:
        """Put a node among those still `going`, unless the rest of its list cannot matter."""
        left = sum(empty)
        if is_over or not left or self.is_done(states):
            if ways := self.ways(rest, left):
                add(self.finished, states, weight * ways)
        elif self.is_replaced or type(rest) is not int or left <= rest:
            add(going, (states, empty), weight)

    def _single(self, layer: Layer, kind: Kind, turn: int, are_over: list[bool]) -> Layer:
        going: Layer = {}
        rest, is_over = self.rests[turn], all(are_over)

        @cache
        def step(states: States, filled: tuple[int, ...]) -> tuple[States, Weight, bool]:
            after, monomial = self.step(states, kind.items, self._copies(filled))
            return self.ended(after, are_over), monomial, len(filled) == 1 and self.is_done(after)

        for (states, empty), weight in layer.items():
            passed: list[tuple[Weight, int]] = []
            for filled, ways, cost in self._shares(empty, kind.weight, rest):
                self.budget.spend(cost + self.series.length(weight) * cost // 32)
                after, monomial, is_done = step(states, filled)
                left = tuple(map(sub, empty, filled))
                if is_done and rest != 0:
                    # More copies would change nothing, so this case takes all the weight that is left.
                    fewer = sum(some * self.ways(rest, places) for some, places in passed)
                    ways = self.ways(self.rests[turn - 1], empty[0]) - fewer
                    add(self.finished, after, weight * (ways * monomial))
                    break
                passed.append((ways, left[0] if left else 0))
                self._settle(going, after, left, weight * (ways * monomial), rest, is_over)
        return going

    def _alike(self, layer: Layer, kind: Kind, alike: int) -> Layer:
        """Of kinds that play the same part, as birthdays do, j appear, chosen in C(alike, j) ways."""
        step = cache(lambda states, filled: self.step(states, kind.items, self._copies(filled)))
        total = dict(layer)
        for chosen in range(1, alike + 1):
            before, layer = layer, {}
            for (states, empty), weight in before.items():
                for filled, ways, cost in self._shares(empty, kind.weight, None):
                    if any(filled):
                        self.budget.spend(cost + self.series.length(weight) * cost // 32)
                        after, monomial = step(states, filled)
                        add(layer, (after, tuple(map(sub, empty, filled))), weight * (ways * monomial))
            for node, weight in layer.items():
                add(total, node, weight * flint.fmpz.bin_uiui(alike, chosen))
        return total

    def _copies(self, filled: tuple[int, ...]) -> list[int]:
        looks = [(part.looking, count) for part, count in zip(self.parts, filled, strict=True)]
        return [sum(count for looking, count in looks if looking[at]) for at in range(len(self.readers))]

    def _shares(
        self, empty: tuple[int, ...], weight: Number, rest: Number | None
    ) -> Iterator[tuple[tuple[int, ...], Weight, int]]:
        """How many places of each stretch a kind may fill, with the weight and the cost of that."""
        left = sum(empty)
        most = weight if type(weight) is int and not self.is_replaced else left
        cost = 5 + product_cost((left * self.bits) ** 2 // 16)
        if rest == 0:
            yield from [(empty, self.ways(weight, left), cost)] if left <= most else []
        elif len(empty) == 1:
            choices = flint.fmpz(1)
            for count in range(min(left, most) + 1):
                yield (count,), choices * self.ways(weight, count), cost
                choices = choices * (left - count) // (count + 1)
        else:
            self.budget.spend(math.prod(min(places, most) + 1 for places in empty))
            for filled in product(*(range(min(places, most) + 1) for places in empty)):
                if sum(filled) <= most:
                    yield (
                        filled,
                        math.prod(map(math.comb, empty, filled)) * self.ways(weight, sum(filled)),
                        cost,
                    )
