"""The operations that make and change bags."""

from collections.abc import Callable

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.model.operations.events import known
from probwork.model.values import (
    HEADS,
    TAILS,
    Bag,
    Label,
    NamedBag,
    Value,
    as_bag,
    as_number,
    digits_in,
    spell,
)


def bag_of(*entries: Value) -> Bag:
    """The entries are an item, its count, the next item, and so on."""
    return Bag.of(zip(entries[::2], map(as_number, entries[1::2]), strict=True))


def weighted(pairs: tuple[tuple[Value, Number], ...]) -> Bag:
    return Bag.of(pairs)


def named(name: Label, bag: Value) -> NamedBag:
    return NamedBag(name, as_bag(bag))


def whole_numbers(first: Number, last: Number) -> Bag:
    for end in (first, last):
        exact.whole(exact.absolute(end), "Each end of a range")
    first, last = int(first), int(last)
    limits.ITEMS.check(last - first + 1, "This range")
    limits.LIST_DIGITS.check((last - first + 1) * int(digits_in(last)), "This range")
    return Bag(dict.fromkeys(range(first, last + 1), 1))


def die_faces(sides: Number) -> Bag:
    return whole_numbers(1, exact.whole(sides, "The number of sides", 1))


def _two_sided(first: Value, second: Value) -> Callable[[Number], Bag]:
    def sides(chance: Number) -> Bag:
        if not exact.unknowns_in(chance) and (exact.sign(chance) < 0 or exact.compare(chance, 1) > 0):
            raise ProbworkError(f"A chance lies between 0 and 1, and {spell(chance)} does not.")
        return Bag.of([(first, chance), (second, exact.tidy(1 - chance))])

    return sides


coin_sides = _two_sided(HEADS, TAILS)
true_or_false = _two_sided(True, False)


def put_in(bag: Value, more: Value) -> Bag:
    return Bag.of([*as_bag(bag).counts.items(), *as_bag(more).counts.items()])


def take_out(bag: Value, unwanted: Value) -> Bag:
    counts = dict(as_bag(bag).counts)
    for item, count in as_bag(unwanted).counts.items():
        if item not in counts and exact.is_number(item):
            known((item, *counts))
        if item not in counts and isinstance(item, Label):
            item = next((held for held in counts if isinstance(held, NamedBag) and held.name == item), item)
        if item in counts:
            left = exact.tidy(counts[item] - count)
            counts[item] = left if exact.unknowns_in(left) or exact.sign(left) > 0 else 0
    return Bag({item: count for item, count in counts.items() if count != 0})


def respelt(value: Value, changes: tuple[tuple[Value, Value], ...]) -> Value:
    if isinstance(value, tuple):
        return tuple(respelt(item, changes) for item in value)
    if isinstance(value, Bag):
        return Bag.of((respelt(item, changes), count) for item, count in value.counts.items())
    return dict(changes).get(value, value)
