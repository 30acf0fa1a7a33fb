"""The operations that give true or false."""

import math
from collections.abc import Callable, Iterable

import flint

from probwork import exact
from probwork.base import limits
from probwork.base.errors import NeedsValue, ProbworkError
from probwork.exact import Number
from probwork.model.values import SomeValue, Value, as_bag, matches, spell


def as_truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise ProbworkError(f"{spell(value)} is neither true nor false.")
    return value


def conjunction(*events: Value) -> bool:
    return all(map(as_truth, events))


def disjunction(*events: Value) -> bool:
    return any(map(as_truth, events))


def negation(event: Value) -> bool:
    return not as_truth(event)


def implication(cause: Value, effect: Value) -> bool:
    return not as_truth(cause) or as_truth(effect)


def _ordering(*signs: int) -> Callable[[Value, Value], bool]:
    def holds(left: Value, right: Value) -> bool:
        if exact.is_number(left) and exact.is_number(right):
            return exact.compare(left, right) in signs
        return 0 in signs and matches(left, right)

    return holds


is_less = _ordering(-1)
is_at_most = _ordering(-1, 0)
is_greater = _ordering(1)
is_at_least = _ordering(0, 1)


def is_member(item: Value, collection: Value) -> bool:
    if isinstance(collection, tuple):
        return any(matches(item, other) for other in collection)
    counts = as_bag(collection).counts
    return (item in counts and not isinstance(item, bool)) or any(matches(item, other) for other in counts)


def known(items: Iterable[SomeValue]) -> list[SomeValue]:
    """Items that are to be ranked or told apart, which cannot be done while one depends on an unknown."""
    items = list(items)
    if len(set(items)) > 1 and (formulas := [item for item in items if exact.unknowns_in(item)]):
        raise NeedsValue(f"This depends on how large {spell(formulas[0])} is.", mend="Give it a value.")
    return items


def _integer_test(test: Callable[[int], bool]) -> Callable[[Value], bool]:
    def holds(value: Value) -> bool:
        if exact.unknowns_in(value):
            raise NeedsValue(f"This test depends on {spell(value)}.", mend="Give it a value.")
        return type(value) is int and bool(test(value))

    return holds


@_integer_test
def is_whole(_: int) -> bool:
    return True


@_integer_test
def is_even(n: int) -> bool:
    return n % 2 == 0


@_integer_test
def is_odd(n: int) -> bool:
    return n % 2 == 1


@_integer_test
def is_prime(n: int) -> bool:
    limits.PRIME_DIGITS.check(n.bit_length() * math.log10(2))
    return n > 1 and bool(flint.fmpz(n).is_probable_prime())


def are_proportional(left: tuple[Number, ...], right: tuple[Number, ...]) -> bool:
    pairs = list(zip(left, right, strict=True))
    crossed = all(exact.compare(a * d, b * c) == 0 for a, c in pairs for b, d in pairs)
    return crossed and any(map(exact.sign, left)) and any(map(exact.sign, right))
