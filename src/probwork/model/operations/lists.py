"""The operations on lists, and on cards."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.exact.lazy import sympy
from probwork.model.operations.events import as_truth, known
from probwork.model.operations.numbers import as_number
from probwork.model.values import Bag, Card, Label, Value, as_bag, as_list, in_order, matches, spell


def list_of(*items: Value) -> tuple[Value, ...]:
    return items


def joined(lists: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple(item for items in lists for item in as_list(items))


def index(items: Value, place: Value) -> Value:
    items = as_list(items)
    if isinstance(place, Bag | tuple):
        return tuple(index(items, one) for one in as_list(place))
    if (place := exact.whole(place, "A place in a list", 1)) > len(items):
        raise ProbworkError(f"This list has {len(items)} items, so it has no item {place}.")
    return items[place - 1]


def count(events: Value) -> int:
    return sum(map(as_truth, as_list(events)))


def any_happens(events: Value) -> bool:
    return any(map(as_truth, as_list(events)))


def all_happen(events: Value) -> bool:
    return all(map(as_truth, as_list(events)))


def _numbers(items: Iterable[Value]) -> list[Number]:
    return [item if type(item) is int else as_number(item) for item in items]


def total(collection: Value) -> Number:
    if isinstance(collection, tuple):
        return exact.total(_numbers(collection))
    return exact.total(as_number(item) * times for item, times in as_bag(collection).counts.items())


def length(collection: Value) -> Number:
    return len(collection) if isinstance(collection, tuple) else as_bag(collection).size


def product(items: Value) -> Number:
    return exact.product(_numbers(as_list(items)))


def mean(items: Value) -> Number:
    return exact.divide(total(items), length(items))


def _extreme(side: int, in_sympy: str) -> Callable[[Value], Number]:
    def extreme(collection: Value) -> Number:
        numbers = _numbers(collection if isinstance(collection, tuple) else as_bag(collection).counts)
        if not numbers:
            raise ProbworkError("An empty list has no largest or smallest item.")
        if any(map(exact.unknowns_in, numbers)):
            formula: Number = getattr(sympy, in_sympy)(*map(exact.to_sympy, numbers))
            return exact.tidy(formula)
        return in_order(numbers)[side]

    return extreme


smallest = _extreme(0, "Min")
largest = _extreme(-1, "Max")


def sort(items: Value) -> tuple[Value, ...]:
    return tuple(in_order(known(as_list(items))))


def reverse(items: Value) -> tuple[Value, ...]:
    return as_list(items)[::-1]


def distinct(items: Value) -> int:
    return len(set(known(as_list(items))))


def pattern(items: Value) -> tuple[int, ...]:
    return tuple(sorted(Counter(known(as_list(items))).values(), reverse=True))


def position(items: Value, value: Value) -> int:
    return next((place for place, item in enumerate(as_list(items), 1) if matches(item, value)), 0)


def longest_run(items: Value, value: Value) -> int:
    runs = groupby(as_list(items), key=lambda item: matches(item, value))
    return max((len(list(run)) for is_hit, run in runs if is_hit), default=0)


def highest(items: Value, k: Number) -> tuple[Number, ...]:
    return _kept(items, k, from_top=True)


def lowest(items: Value, k: Number) -> tuple[Number, ...]:
    return _kept(items, k, from_top=False)


def _kept(items: Value, k: Number, from_top: bool) -> tuple[Number, ...]:
    ranked = in_order(known(_numbers(as_list(items))))
    if (k := exact.whole(k, "The number of items to keep")) > len(ranked):
        raise ProbworkError(f"This list has {len(ranked)} items, so {k} cannot be kept.")
    return tuple(ranked[::-1][:k] if from_top else ranked[:k])


def rank(card: Value) -> int:
    return _card(card).rank


def suit(card: Value) -> Label:
    return _card(card).suit


def _card(value: Value) -> Card:
    if not isinstance(value, Card):
        raise ProbworkError(f"{spell(value)} is not a card.")
    return value
