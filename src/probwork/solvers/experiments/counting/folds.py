"""Folds: statistics that read a list a few items at a time, and remember as little as they can.

Two beginnings of a list that leave a fold in the same state are merged, which is what spares us the listing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Any, cast

from probwork import exact
from probwork.exact import Rational
from probwork.model.operations import OPERATIONS
from probwork.model.values import Value, as_list, as_number, as_whole, matches

# An item that a fold passes over.
SKIP = cast("Value", object())


class Fold:
    """Its state counts nothing by default. `step` takes in `copies` of one item, and at least one."""

    start: Any = 0

    def step(self, state: Any, item: Value, copies: int) -> Any:
        raise NotImplementedError

    def gain(self, state: Any, item: Value, copies: int) -> int:
        """What the step adds to a total that is kept as the exponent of a polynomial, not in the state."""
        return 0

    def is_done(self, state: Any) -> bool:
        """Whether no later item can change the result."""
        return False

    def result(self, state: Any, gained: int) -> Value:
        return cast("Value", state)


@dataclass
class Sum(Fold):
    """A running total. With a `cap`, its items are never negative and all totals past the cap are alike."""

    cap: int | None = None

    def step(self, state: Any, item: Value, copies: int) -> Any:
        total = exact.tidy(state + as_number(item) * copies)
        return total if self.cap is None else min(total, self.cap)

    def is_done(self, state: Any) -> bool:
        return bool(state == self.cap)


@dataclass
class Total(Fold):
    """The total of `length` rational items, each `least` plus a whole number of `unit`s, as an exponent."""

    length: int
    least: Rational
    unit: Rational

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return state

    def gain(self, state: Any, item: Value, copies: int) -> int:
        return int((as_number(item) - self.least) // self.unit) * copies

    def result(self, state: Any, gained: int) -> Value:
        return exact.tidy(self.length * self.least + gained * self.unit)

    @classmethod
    def over(cls, length: int, items: Sequence[Rational]) -> "Total":
        least = min(items, default=0)
        scale = lcm(*(item.denominator for item in items))
        unit = Fraction(gcd(*(int((item - least) * scale) for item in items)) or 1, scale)
        return cls(length, least, exact.tidy(unit))


@dataclass
class Seek(Fold):
    """Whether any item is `wanted`: true for `any`, and false for `all`."""

    wanted: bool

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return state or item is self.wanted

    def is_done(self, state: Any) -> bool:
        return bool(state)

    def result(self, state: Any, gained: int) -> Value:
        return bool(state) is self.wanted


@dataclass
class Product(Fold):
    """A product, or its remainder by a `modulus`. If every item `is_whole`, only the remainder is kept."""

    modulus: int | None
    is_whole: bool
    start = 1

    def step(self, state: Any, item: Value, copies: int) -> Any:
        if self.modulus and self.is_whole:
            return state * pow(as_whole(item), copies, self.modulus) % self.modulus
        factor = as_number(item)
        return exact.product((state, factor if copies == 1 else exact.power(factor, copies)))

    def result(self, state: Any, gained: int) -> Value:
        return OPERATIONS["mod"](state, self.modulus) if self.modulus else state


@dataclass
class Extreme(Fold):
    """A `max` or a `min`. Its state is a list of one value, or of none."""

    operation: str
    start = ()

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return (OPERATIONS[self.operation]((*state, item)),)

    def result(self, state: Any, gained: int) -> Value:
        return OPERATIONS[self.operation](state)


class Last(Fold):
    start = SKIP

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return item


class Collect(Fold):
    start = ()

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return state + (item,) * copies


@dataclass
class Equals(Fold):
    """Whether the list is the one `expected`. Its state is how many items have matched, or None."""

    expected: tuple[Value, ...]

    def step(self, state: Any, item: Value, copies: int) -> Any:
        coming = () if state is None else self.expected[state : state + copies]
        return state + copies if len(coming) == copies and all(matches(item, x) for x in coming) else None

    def is_done(self, state: Any) -> bool:
        return state is None

    def result(self, state: Any, gained: int) -> Value:
        return bool(state == len(self.expected))


class Position(Fold):
    """The place of the first true item. Until it comes, the state is minus the number of items seen."""

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return state if state > 0 else 1 - state if item else state - copies

    def is_done(self, state: Any) -> bool:
        return bool(state > 0)

    def result(self, state: Any, gained: int) -> Value:
        return max(state, 0)


class FromEnd(Fold):
    """The place of the last true item, counted from the end."""

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return 1 if item else state and state + copies


@dataclass
class Run(Fold):
    """The longest run of true items. Its state is the longest so far and the one in progress."""

    cap: int | None = None
    start = (0, 0)

    def step(self, state: Any, item: Value, copies: int) -> Any:
        run = state[1] + copies if item else 0
        return max(state[0], run), run

    def is_done(self, state: Any) -> bool:
        return self.cap is not None and state[0] >= self.cap

    def result(self, state: tuple[int, int], gained: int) -> Value:
        return state[0]


@dataclass
class Mapped(Fold):
    """Passes a view of each item to an inner fold."""

    view: Callable[[Value], Value]
    inner: Fold

    def __post_init__(self) -> None:
        self.start = self.inner.start

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return state if (seen := self.view(item)) is SKIP else self.inner.step(state, seen, copies)

    def is_done(self, state: Any) -> bool:
        return self.inner.is_done(state)

    def result(self, state: Any, gained: int) -> Value:
        return self.inner.result(state, gained)


@dataclass
class Leading(Fold):
    """Passes on the first `most` items, or all, when they come already sorted.

    `short` raises the error for a list that turns out to have fewer.
    """

    most: int | None
    inner: Fold
    short: Callable[[int], Value]

    def __post_init__(self) -> None:
        self.start = (0, self.inner.start)

    def _room(self, seen: int, copies: int) -> int:
        return copies if self.most is None else min(copies, self.most - seen)

    def step(self, state: Any, item: Value, copies: int) -> Any:
        copies = self._room(state[0], copies)
        return (state[0] + copies, self.inner.step(state[1], item, copies)) if copies else state

    def gain(self, state: Any, item: Value, copies: int) -> int:
        return self.inner.gain(state[1], item, self._room(state[0], copies))

    def is_done(self, state: Any) -> bool:
        return self.inner.is_done(state[1]) if self.most is None else bool(state[0] == self.most)

    def result(self, state: Any, gained: int) -> Value:
        if self.most is not None and state[0] < self.most:
            self.short(state[0])
        return self.inner.result(state[1], gained)


@dataclass
class Sorting(Fold):
    """Holds the items that `leading` needs until all have come. An item is given as its rank."""

    of_rank: Callable[[int], Value]
    leading: Leading
    start = ()

    def step(self, state: Any, item: Value, copies: int) -> Any:
        return tuple(sorted(state + (item,) * min(copies, self.leading.most or copies)))[: self.leading.most]

    def result(self, state: Any, gained: int) -> Value:
        inner = self.leading.start
        for rank in state:
            inner = self.leading.step(inner, self.of_rank(rank), 1)
        return self.leading.result(inner, 0)


@dataclass
class Tally(Fold):
    """Passes on how many times each value came, counted as far as `cap`.

    An item is a number for its value, with whether this is the last that will come of it. Until then its
    count stays open in the state. A value that comes all at once needs no number.
    """

    inner: Fold
    cap: int | None = None

    def __post_init__(self) -> None:
        self.start = (self.inner.start, ())

    def step(self, state: Any, item: Value, copies: int) -> Any:
        (inner, held), (value, is_last) = state, as_list(item)
        counts = dict(held)
        count = counts.pop(value, 0) + copies
        count = min(count, self.cap or count)
        if count and is_last:
            inner = self.inner.step(inner, count, 1)
        elif count:
            counts[value] = count
        return inner, tuple(sorted(counts.items()))

    def _closed(self, state: Any) -> Any:
        inner, held = state
        for _, count in held:
            inner = self.inner.step(inner, count, 1)
        return inner

    def is_done(self, state: Any) -> bool:
        """Open counts may yet grow, unless they stop at 1."""
        return self.cap == 1 and self.inner.is_done(self._closed(state))

    def result(self, state: Any, gained: int) -> Value:
        return self.inner.result(self._closed(state), 0)
