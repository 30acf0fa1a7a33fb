"""What each operation does to values. Every evaluator uses this one table."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

import flint
import sympy

from probwork import exact, limits
from probwork.errors import NeedsValue, ProbworkError
from probwork.exact import Number
from probwork.model.values import (
    HEADS,
    TAILS,
    Bag,
    Card,
    Label,
    NamedBag,
    Value,
    as_bag,
    as_list,
    digits_in,
    in_order,
    matches,
    spell,
)
from probwork.syntax.words import TRIGONOMETRY

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi omega"
)
_UNKNOWN = re.compile(rf"(?:[^\W\d_]|{'|'.join(_GREEK.split())})_?[0-9₀-₉]*", re.IGNORECASE)
CONSTANTS = {
    "pi": sympy.pi,
    "π": sympy.pi,
    "e": sympy.E,
    "infinity": sympy.oo,
    "inf": sympy.oo,
    "∞": sympy.oo,
}


def looks_unknown(name: str) -> bool:
    """One letter with optional digits, or a Greek letter's name."""
    return bool(_UNKNOWN.fullmatch(name))


def may_be_number(name: str) -> bool:
    """Whether arithmetic takes this label for an unknown or a constant."""
    return looks_unknown(name) or name in CONSTANTS


def unknown(name: Label) -> sympy.Expr:
    return CONSTANTS.get(name) or sympy.Symbol(str.__str__(name))


def _number(value: Value) -> Number:
    """The value in arithmetic: a truth value is 0 or 1, and a label such as `a` is an unknown."""
    if exact.is_number(value):
        return value
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, Label) and may_be_number(value):
        return unknown(value)
    raise ProbworkError(f"{spell(value)} is not a number, so no arithmetic can be done on it.")


def _truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise ProbworkError(f"{spell(value)} is neither true nor false.")
    return value


def _ordering(*signs: int) -> Callable[[Value, Value], bool]:
    def holds(left: Value, right: Value) -> bool:
        if exact.is_number(left) and exact.is_number(right):
            return exact.compare(left, right) in signs
        return 0 in signs and matches(left, right)

    return holds


def _member(item: Value, collection: Value) -> bool:
    if isinstance(collection, tuple):
        return any(matches(item, other) for other in collection)
    counts = as_bag(collection).counts
    return (item in counts and not isinstance(item, bool)) or any(matches(item, other) for other in counts)


def known(items: Iterable[Value]) -> list[Value]:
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


def _is_prime(n: int) -> bool:
    limits.PRIME_DIGITS.check(n.bit_length() * math.log10(2))
    return n > 1 and bool(flint.fmpz(n).is_probable_prime())


def _floor(number: Number) -> Number:
    return sympy.floor(number) if exact.unknowns_in(number) else exact.floor(number)


def _mod(number: Number, modulus: Number) -> Number:
    if type(number) is int and type(modulus) is int and modulus:
        return number % modulus
    return exact.tidy(number - modulus * _floor(exact.divide(number, modulus)))


def _log(number: Number, base: Number = sympy.E) -> Number:
    if any(not exact.unknowns_in(x) and exact.sign(x) <= 0 for x in (number, base)):
        raise ProbworkError("Only a positive number has a logarithm.")
    return exact.divide(_natural_log(number), _natural_log(base))


def _natural_log(number: Number) -> Number:
    """In terms of primes, where they are quick to find, so that log(8) / log(2) cancels to 3."""
    is_small = exact.is_rational(number) and max(number.numerator, number.denominator) < 10**24
    logarithm = sympy.log(exact.to_sympy(number))
    return sympy.expand_log(logarithm, factor=True) if is_small else logarithm


def _trigonometric(name: str) -> Callable[[Number], Number]:
    """In radians."""

    def function(number: Number) -> Number:
        value = getattr(sympy, name)(exact.to_sympy(number))
        if not exact.unknowns_in(number):
            is_outside = name in ("asin", "acos") and exact.compare(exact.absolute(number), 1) > 0
            if is_outside or value.has(sympy.zoo, sympy.AccumBounds):
                raise ProbworkError(f"{name}({spell(number)}) has no real value.")
        return exact.tidy(value)

    return function


def _extreme(side: int, symbolic: Callable[..., Any]) -> Callable[[Value], Number]:
    def extreme(collection: Value) -> Number:
        numbers = _numbers(collection if isinstance(collection, tuple) else as_bag(collection).counts)
        if not numbers:
            raise ProbworkError("An empty list has no largest or smallest item.")
        if any(map(exact.unknowns_in, numbers)):
            return exact.tidy(symbolic(*map(exact.to_sympy, numbers)))
        return in_order(numbers)[side]

    return extreme


def _numbers(items: Iterable[Value]) -> list[Number]:
    return [item if type(item) is int else _number(item) for item in items]


def _sum(collection: Value) -> Number:
    if isinstance(collection, tuple):
        return exact.total(_numbers(collection))
    return exact.total(_number(item) * count for item, count in as_bag(collection).counts.items())


def _len(collection: Value) -> Number:
    return len(collection) if isinstance(collection, tuple) else as_bag(collection).size


def _range(first: Number, last: Number) -> Bag:
    for end in (first, last):
        exact.whole(exact.absolute(end), "Each end of a range")
    limits.ITEMS.check(last - first + 1, "This range")
    limits.LIST_DIGITS.check((last - first + 1) * int(digits_in(last)), "This range")
    return Bag(dict.fromkeys(range(first, last + 1), 1))


def _two_sided(first: Value, second: Value) -> Callable[[Number], Bag]:
    def sides(chance: Number) -> Bag:
        if not exact.unknowns_in(chance) and (exact.sign(chance) < 0 or exact.compare(chance, 1) > 0):
            raise ProbworkError(f"A chance lies between 0 and 1, and {spell(chance)} does not.")
        return Bag.of([(first, chance), (second, exact.tidy(1 - chance))])

    return sides


def _put_in(bag: Value, more: Value) -> Bag:
    return Bag.of([*as_bag(bag).counts.items(), *as_bag(more).counts.items()])


def _take_out(bag: Value, unwanted: Value) -> Bag:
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


def _index(items: Value, place: Value) -> Value:
    items = as_list(items)
    if isinstance(place, Bag | tuple):
        return tuple(_index(items, one) for one in as_list(place))
    if exact.whole(place, "A place in a list", 1) > len(items):
        raise ProbworkError(f"This list has {len(items)} items, so it has no item {place}.")
    return items[place - 1]


def _position(items: Value, value: Value) -> int:
    return next((place for place, item in enumerate(as_list(items), 1) if matches(item, value)), 0)


def _longest_run(items: Value, value: Value) -> int:
    runs = groupby(as_list(items), key=lambda item: matches(item, value))
    return max((len(list(run)) for is_hit, run in runs if is_hit), default=0)


def _kept(items: Value, k: Number, highest: bool) -> tuple[Number, ...]:
    ranked = in_order(known(_numbers(as_list(items))))
    if exact.whole(k, "The number of items to keep") > len(ranked):
        raise ProbworkError(f"This list has {len(ranked)} items, so {k} cannot be kept.")
    return tuple(ranked[::-1][:k] if highest else ranked[:k])


def _card(value: Value) -> Card:
    if not isinstance(value, Card):
        raise ProbworkError(f"{spell(value)} is not a card.")
    return value


def _proportional(left: tuple[Number, ...], right: tuple[Number, ...]) -> bool:
    pairs = list(zip(left, right, strict=True))
    crossed = all(exact.compare(a * d, b * c) == 0 for a, c in pairs for b, d in pairs)
    return crossed and any(map(exact.sign, left)) and any(map(exact.sign, right))


def _respelt(value: Value, changes: tuple[tuple[Label, Value], ...]) -> Value:
    if isinstance(value, tuple):
        return tuple(_respelt(item, changes) for item in value)
    if isinstance(value, Bag):
        return Bag.of((_respelt(item, changes), count) for item, count in value.counts.items())
    return dict(changes).get(value, value)


ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = ("=", *ORDERINGS)
MIRRORED = {"=": "=", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
OPERATIONS: dict[str, Callable[..., Value]] = {
    # Events
    "and": lambda *events: all(map(_truth, events)),
    "or": lambda *events: any(map(_truth, events)),
    "not": lambda event: not _truth(event),
    "implies": lambda cause, effect: not _truth(cause) or _truth(effect),
    "=": matches,
    "<": _ordering(-1),
    "<=": _ordering(-1, 0),
    ">": _ordering(1),
    ">=": _ordering(0, 1),
    "in": _member,
    "even": _integer_test(lambda n: n % 2 == 0),
    "odd": _integer_test(lambda n: n % 2 == 1),
    "prime": _integer_test(_is_prime),
    "whole": _integer_test(lambda _: True),
    "proportional": _proportional,
    "respelt": _respelt,
    # Numbers
    "number": _number,
    "+": lambda *terms: exact.total(terms),
    "*": lambda *factors: exact.product(factors),
    "-": lambda left, right: exact.tidy(left - right),
    "/": exact.divide,
    "^": exact.power,
    "negative": lambda number: -number,
    "mod": _mod,
    "factorial": exact.factorial,
    "C": exact.choose,
    "perm": exact.perm,
    "sqrt": exact.sqrt,
    "exp": exact.exp,
    "log": _log,
    **{name: _trigonometric(name) for name in TRIGONOMETRY},
    "abs": exact.absolute,
    "floor": _floor,
    "ceil": lambda number: -_floor(-number),
    # Bags. The operands of `bag` are an item, its count, the next item, and so on.
    "bag": lambda *entries: Bag.of(zip(entries[::2], entries[1::2], strict=True)),
    "named": lambda name, bag: NamedBag(name, as_bag(bag)),
    "range": _range,
    "faces": lambda sides: _range(1, exact.whole(sides, "The number of sides", 1)),
    "coin": _two_sided(HEADS, TAILS),
    "chance": _two_sided(True, False),
    "put in": _put_in,
    "take out": _take_out,
    # Lists
    "list": lambda *items: items,
    "joined": lambda lists: tuple(item for items in lists for item in as_list(items)),
    "index": _index,
    "count": lambda events: sum(map(_truth, as_list(events))),
    "any": lambda events: any(map(_truth, as_list(events))),
    "all": lambda events: all(map(_truth, as_list(events))),
    "sum": _sum,
    "product": lambda items: exact.product(_numbers(as_list(items))),
    "min": _extreme(0, sympy.Min),
    "max": _extreme(-1, sympy.Max),
    "mean": lambda items: exact.divide(_sum(items), _len(items)),
    "len": _len,
    "sort": lambda items: tuple(in_order(known(as_list(items)))),
    "reverse": lambda items: as_list(items)[::-1],
    "distinct": lambda items: len(set(known(as_list(items)))),
    "pattern": lambda items: tuple(sorted(Counter(known(as_list(items))).values(), reverse=True)),
    "position": _position,
    "longest_run": _longest_run,
    "highest": lambda items, k: _kept(items, k, highest=True),
    "lowest": lambda items, k: _kept(items, k, highest=False),
    # Cards
    "rank": lambda card: _card(card).rank,
    "suit": lambda card: _card(card).suit,
}
