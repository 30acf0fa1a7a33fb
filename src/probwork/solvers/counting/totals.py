"""How many objects there are in all, as a book writes it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probwork import exact
from probwork.answers import maths
from probwork.answers.maths import Math
from probwork.exact import Number, spell
from probwork.model.objects import Objects
from probwork.model.values import Value, as_list, as_number
from probwork.steps.shorten import long_product, long_sum
from probwork.steps.working import raised

_MOST_FACTORS = 6


class Ways(NamedTuple):
    """A number of ways, with what they are ways of doing, or why there are so many."""

    words: str
    formula: Math


def factorial(number: Number) -> Math:
    return maths.Factorial(maths.Num(exact.tidy(number)))


def product(*factors: Math) -> Math:
    """Without its factors of 1, and with those that are the same as a power."""
    flat = (x for each in factors for x in (each.factors if isinstance(each, maths.Product) else (each,)))
    kept = Counter(each for each in flat if each not in (maths.Num(1), factorial(0), factorial(1)))
    powers = ([raised(each, n)] if n > 2 else [each] * n for each, n in kept.items())
    return maths.times(*(each for power in powers for each in power))


def quotient(top: Math, *bottom: Math) -> Math:
    return top if (divisor := product(*bottom)) == maths.Num(1) else maths.over(top, divisor)


def orders(counts: Iterable[Number]) -> Math:
    """The orders of items of which so many of each kind are alike."""
    counts = [count for count in counts if count != 0]
    return quotient(factorial(exact.total(counts)), *map(factorial, counts)) if counts[1:] else maths.Num(1)


def in_turn(items: Number, places: Number) -> Math:
    """The ways to fill the places from different items."""
    if items == places:
        return factorial(items)
    if type(places) is int and (places <= _MOST_FACTORS or (type(items) is int and places > items)):
        factors = min(places, items + 1) if type(items) is int else places
        return long_product(
            [maths.Num(exact.tidy(items - taken)) for taken in range(factors)] or [maths.Num(1)]
        )
    return maths.over(factorial(items), factorial(items - places))


def with_repeats(kinds: Number, size: Number) -> Math:
    """Stars and bars."""
    return maths.choose(exact.tidy(size + kinds - 1), exact.tidy(kinds - 1))


def onto(items: Number, boxes: int) -> Math:
    """The ways to put different items in named boxes with none empty, by inclusion and exclusion."""
    ways = (
        product(maths.choose(boxes, k) if k else maths.Num(1), maths.power(boxes - k, items))
        for k in range(boxes)
    )
    return alternating(list(ways)) if boxes else maths.Num(int(items == 0))


def alternating(terms: Sequence[Math]) -> Math:
    return long_sum([maths.Minus(term) if place % 2 else term for place, term in enumerate(terms)])


def of_different_items(objects: Objects, items: Number, size: Value | None) -> Ways:
    """All the objects, if no two items are alike. A ring must not repeat an item."""
    if objects.name == "groups" and not objects.by_number:
        return _split(objects, items, [as_number(each) for each in as_list(size or ())])
    if size is None or exact.is_number(size):
        return _of_size(objects, items, items if size is None else as_number(size))
    each = [_of_size(objects, items, as_number(one)) for one in dict.fromkeys(as_list(size))]
    words = f"Add up the ways for each {'number of groups' if objects.by_number else 'size'}."
    words += f" For the last: {each[-1].words}" if each else ""
    return (
        each[0] if len(each) == 1 else Ways(words, long_sum([one.formula for one in each] or [maths.Num(0)]))
    )


def _of_size(objects: Objects, items: Number, size: Number) -> Ways:
    n, k = spell(items), spell(size)
    if objects.name == "groups":
        boxes = exact.whole(size, "The number of groups")
        words = (
            f"Put each of {n} items in one of {k} groups. "
            "Take away the ways that leave groups empty, by inclusion and exclusion."
        )
        if objects.is_named:
            return Ways(words, onto(items, boxes))
        words += f" The groups have no names, so divide by their {k}! orders."
        return Ways(words, quotient(onto(items, boxes), factorial(size)))
    if objects.is_replaced:
        return Ways(f"Each of the {k} places has {n} choices.", maths.power(items, size))
    if objects.name == "selection":
        return Ways(f"Choose {k} of {n} different items. Order does not matter.", maths.choose(items, size))
    if objects.is_ring and size == items != 0:
        words = f"Turnings of a ring are all one, so fix one of the {n} items and arrange the others."
        return Ways(words, factorial(items - 1))
    if objects.is_ring and size != 0:
        words = (
            f"Fill {k} places in turn from {n} items. Each ring is counted {k} times, once for each turning."
        )
        return Ways(words, maths.over(in_turn(items, size), size))
    words = (
        f"Arrange {n} different items in a row."
        if size == items
        else f"Fill {k} places in turn from {n} different items."
    )
    return Ways(words, in_turn(items, size))


def _split(objects: Objects, items: Number, sizes: Sequence[Number]) -> Ways:
    words = f"Arrange the {spell(items)} items, and cut the row into groups. Divide by the orders within each group"
    swaps = unnamed_orders(objects, sizes)
    words += ", and by the orders of groups of one size, which have no names." if swaps else "."
    return Ways(words, quotient(factorial(items), *map(factorial, sizes), *swaps))


def unnamed_orders(objects: Objects, sizes: Sequence[Number]) -> list[Math]:
    """The ways to give names to unnamed groups. Empty ones cannot be told apart even then."""
    repeats = () if objects.is_named else Counter(size for size in sizes if size != 0).values()
    return [factorial(times) for times in repeats if times > 1]
