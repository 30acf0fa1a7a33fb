"""Counts that generating functions give outright: how full the kinds get, runs, and lists of unknown length."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import Any

import flint

from probwork import exact
from probwork.base.errors import NeedsValue, ProbworkError
from probwork.exact import Number
from probwork.measures.joint import gathered
from probwork.model.values import Value, as_list, as_whole
from probwork.solvers.experiments.budget import Budget, product_cost
from probwork.solvers.experiments.counting.folds import SKIP
from probwork.solvers.experiments.counting.layers import Kind
from probwork.solvers.experiments.counting.readers import Reader
from probwork.solvers.experiments.elimination import WeightTable, summed

# A formula with more terms than this is no use to anyone.
_MOST_COPIES = 24
_MOST_TERMS = 600


def occupancy(
    readers: Sequence[Reader], kinds: list[Kind], is_replaced: bool, budget: Budget
) -> dict[tuple[Value, ...], Number] | None:
    """The weights for `distinct`, `pattern` or its largest part, when that is all that is asked."""
    reader = readers[0]
    sizes = Counter(kind.weight for kind in kinds if type(kind.weight) is int)
    if len(readers) > 1 or reader.arrangement != "pattern" or reader.statistic.later or not reader.size:
        return None
    if reader.fault or sizes.total() < len(kinds) or any(kind.items[0] is SKIP for kind in kinds):
        return None
    ways, each = cache(pow if is_replaced else math.perm), next(iter(sizes))
    weight_of = partial(_pattern, reader.size, len(kinds), partial(ways, each))
    weights: Iterable[tuple[Value, int]]
    if reader.reducer == "distinct" and is_replaced and len(sizes) == 1:
        weights = _different(reader.size, len(kinds), each, budget)
    elif reader.reducer == "max":
        weights = _largest(reader.size, sizes, ways, reader.cap, budget)
    elif reader.reducer == "list" and len(sizes) == 1:
        most = reader.size if is_replaced else each
        lengths = range(1, min(reader.size, len(kinds)) + 1)
        every = (pattern for parts in lengths for pattern in partitions(reader.size, parts, most))
        weights = ((pattern, weight_of(pattern)) for pattern in budget.metered(every, 40 + reader.size))
    elif reader.reducer == "=" and len(sizes) == 1:
        same = weight_of(as_list(reader.setting))
        weights = [(True, same), (False, ways(len(kinds) * each, reader.size) - same)]
    else:
        return None
    return summed(((reader.rounded(value),), weight) for value, weight in weights if weight)


def _pattern(length: int, kinds: int, ways: Callable[[int], int], parts: tuple[Value, ...]) -> int:
    """The weight of one pattern: choose a kind for each of its parts, then the places, then the items."""
    pattern = [part for part in parts if type(part) is int and part >= 1]
    if len(pattern) < len(parts) or sum(pattern) != length:
        return 0
    if pattern != sorted(pattern, reverse=True):
        return 0
    orders = math.prod(map(math.factorial, (*pattern, *Counter(pattern).values())))
    return math.perm(kinds, len(pattern)) * math.factorial(length) // orders * math.prod(map(ways, pattern))


def partitions(total: int, parts: int, largest: int) -> Iterator[tuple[int, ...]]:
    """The ways to write a total as exactly so many parts, largest first. No branch is entered in vain."""
    if total == parts:
        yield (1,) * parts
    elif 0 < parts < total:
        for first in range(-(-total // parts), min(largest, total - parts + 1) + 1):
            yield from ((first, *rest) for rest in partitions(total - first, parts - 1, first))


def _different(length: int, kinds: int, weight: int, budget: Budget) -> Iterator[tuple[int, int]]:
    """Split the places into k sets, in S(length, k) ways, and give each set a kind of its own."""
    most = min(length, kinds)
    budget.spend(most * most * product_cost(length * length.bit_length() * 8) // 4)
    for count in range(1, most + 1):
        yield count, int(flint.fmpz.stirling_s2(length, count)) * math.perm(kinds, count) * weight**length


def _largest(
    length: int, sizes: Counter[int], ways: Callable[[int, int], int], cap: int | None, budget: Budget
) -> Iterator[tuple[int, int]]:
    """The lists in which no kind comes more than k times: cut each kind's generating function off at k."""

    below = 0
    for most in range(1, min(length, cap or length)):
        budget.spend(len(sizes) * length * (1 + length // 8))
        series = flint.fmpq_poly([1])
        for weight, alike in sizes.items():
            one = flint.fmpq_poly([flint.fmpq(ways(weight, m), math.factorial(m)) for m in range(most + 1)])
            series = series.mul_low(one.pow_trunc(alike, length + 1), length + 1)
        within = int(series[length] * math.factorial(length))
        yield most, within - below
        below = within
    yield min(length, cap or length), ways(sum(w * alike for w, alike in sizes.items()), length) - below


def longest_runs(
    readers: Sequence[Reader], kinds: list[Kind], is_replaced: bool, budget: Budget
) -> dict[tuple[Value, ...], Number] | None:
    """The weight of every length of the longest run in independent trials, when that is all that is asked."""
    reader, weights = readers[0], {kind.items[0]: kind.weight for kind in kinds}
    if len(readers) > 1 or reader.reducer != "longest_run" or reader.arrangement or reader.cap:
        return None
    if (
        not is_replaced
        or weights.keys() != {True, False}
        or any(type(w) is not int for w in weights.values())
    ):
        return None
    length, hit, miss = reader.size, flint.fmpz(as_whole(weights[True])), flint.fmpz(as_whole(weights[False]))
    bits = length * (hit + miss).bit_length()
    budget.spend(length * length.bit_length() * (20 + 2 * product_cost(bits**2)))

    def sieve(places: int, run: int) -> Any:
        """The lists in which no miss follows such a run, by inclusion and exclusion."""
        spoilt = -miss * hit**run
        return sum(
            flint.fmpz.bin_uiui(places - j * run, j) * spoilt**j * (hit + miss) ** (places - j * (run + 1))
            for j in range(places // (run + 1) + 1)
        )

    shorter = [sieve(length, run) - hit**run * sieve(length - run, run) for run in range(1, length + 1)]
    steps = pairwise([0, *shorter, (hit + miss) ** length])
    return {(run,): int(within - below) for run, (below, within) in enumerate(steps)}


def of_any_length(
    length: Number, readers: Sequence[Reader], kinds: list[Kind], is_replaced: bool
) -> WeightTable:
    """The table for n trials, as formulas in n, when each fold stops changing after a few of any kind.

    A weight is a sum of terms c·x^a·e^(rx) of an exponential generating function, each held as (a, r): c.
    Such a term counts c·perm(n, a)·r^(n - a) lists of length n.
    """
    if not is_replaced or any(reader.statistic.needs_order or reader.has_gain for reader in readers):
        raise _needs_length(length)
    layer: dict[Any, Number] = {(tuple(reader.fold.start for reader in readers), 0, 0): 1}
    terms_met = 0
    for kind in kinds:
        if (terms_met := terms_met + len(layer)) > _MOST_TERMS:
            raise _needs_length(length)
        layer = gathered(
            ((after, power + more, exact.tidy(rate + faster)), weight * factor)
            for (states, power, rate), weight in layer.items()
            for after, more, faster, factor in _kind_terms(readers, states, kind, length)
        )
    terms = gathered(
        (
            (tuple(reader.result(state, 0) for reader, state in zip(readers, states, strict=True)), a, r),
            weight,
        )
        for (states, a, r), weight in layer.items()
    )
    # A term with r = 0 counts only lists of length a. If an empty list is a fault, n is not 0.
    if any(rate == 0 and isinstance(value, ProbworkError) for values, _, rate in terms for value in values):
        terms = {key: weight for key, weight in terms.items() if key[1:] != (0, 0)}
    if any(power and rate == 0 for _, power, rate in terms):
        raise _needs_length(length)
    total = exact.total(kind.weight for kind in kinds)
    chances = (
        (
            values,
            exact.divide(weight, total**a)
            * exact.perm(length, a)
            * _power(exact.divide(r, total), length - a),
        )
        for (values, a, r), weight in terms.items()
    )
    return WeightTable(gathered(chances))


def _power(base: Number, exponent: Number) -> Number:
    """sympy adds (1/6)^n to 6^-n only if they are written alike."""
    is_unit_fraction = type(base) is Fraction and base.numerator == 1
    return exact.power(base.denominator, -exponent) if is_unit_fraction else exact.power(base, exponent)


def _kind_terms(
    readers: Sequence[Reader], states: tuple[Any, ...], kind: Kind, length: Number
) -> Iterator[tuple[tuple[Any, ...], int, Number, Number]]:
    """w^m·x^m/m! for each small number of copies m, and what is left of e^(wx) for all larger numbers."""
    afters = [
        tuple(
            r.step(state, item, copies)[0] for r, state, item in zip(readers, states, kind.items, strict=True)
        )
        for copies in range(_MOST_COPIES + 1)
    ]
    if not all(map(_is_steady, readers, afters[-1], afters[-2], kind.items)):
        raise _needs_length(length)
    yield afters[-1], 0, kind.weight, 1
    for copies, after in enumerate(afters):
        if after != afters[-1]:
            factor = exact.power(kind.weight, copies) * Fraction(1, math.factorial(copies))
            yield from ((after, copies, 0, factor), (afters[-1], copies, 0, -factor))


def _is_steady(reader: Reader, state: Any, before: Any, item: Value) -> bool:
    """Whether still more copies would leave the state as it is. A view of multiplicities may yet change."""
    is_watched = reader.arrangement == "pattern" and reader.reducer != "distinct" and item is not SKIP
    return state == before and not is_watched and not isinstance(item, ProbworkError)


def _needs_length(length: Number) -> NeedsValue:
    names = ", ".join(sorted(map(str, exact.unknowns_in(length))))
    mend = f"Give {names} a value, or ask for a table, as in `… for {names} in 1..10`."
    return NeedsValue(f"No formula in {names} was found for this.", mend=mend)
