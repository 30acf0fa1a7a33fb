"""The joint distribution of some statistics of a random list, by whichever way of counting suits them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from probwork import exact
from probwork.base import limits
from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.model.values import Bag, Value, as_bag, as_whole, spell
from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.counting import formulas
from probwork.solvers.experiments.counting.folds import SKIP
from probwork.solvers.experiments.counting.layers import ByKind, ByPlace, Kind, stretches
from probwork.solvers.experiments.counting.readers import Reader
from probwork.solvers.experiments.elimination import WeightTable, certain, summed

# With more stretches than this, sharing a kind among them costs more than going place by place.
_MOST_STRETCHES = 4
_FEW_VALUES = 4


class Sample(NamedTuple):
    """A random list: its length, and its items' weights, or their counts if they are not replaced."""

    length: Number
    weights: dict[Value, Number]
    is_replaced: bool


def picked(collection: Value) -> WeightTable:
    if isinstance(collection, ProbworkError):
        raise collection
    bag = as_bag(collection)
    if not bag.counts or bag.size == 0:
        raise ProbworkError(
            "This bag is empty, so nothing can be picked.", mend="Guard the pick with an `if`."
        )
    if not all(map(exact.is_rational, bag.counts.values())):
        return WeightTable({item: exact.divide(count, bag.size) for item, count in bag.counts.items()})
    weights = WeightTable.of(bag.counts).weights
    return WeightTable(weights, as_whole(sum(weights.values())))


def drawn(length: Number, collection: Value) -> Sample:
    """A draw without replacement, if it can be made."""
    bag = as_bag(collection)
    _check_counts(bag)
    if not exact.unknowns_in(length):
        exact.whole(length, "The number to draw")
        if type(bag.size) is int and length > bag.size:
            holds = f"{spell(bag)[:80]} holds only {bag.size}" if bag.size else "the bag is empty"
            mend = "Draw fewer, guard the draw with an `if`, or put each back with `replace = true`."
            raise ProbworkError(f"{length} cannot be drawn when {holds}.", mend=mend)
    return Sample(length, bag.counts, is_replaced=False)


def _check_counts(bag: Bag) -> None:
    for item, count in bag.counts.items():
        if type(count) is not int and not exact.unknowns_in(count):
            raise ProbworkError(
                f"The count of {spell(item)} is {spell(count)}, and a draw needs whole numbers.",
                mend="Give whole counts, or use the weights with `replace = true`.",
            )


def checked_length(length: Number) -> Number:
    if not exact.unknowns_in(length):
        limits.ITEMS.check(exact.whole(length, "The number of trials"), "This list")
    return length


def observe(sample: Sample, readers: Sequence[Reader], budget: Budget) -> WeightTable:
    if not readers:
        return certain(())
    items = list(sample.weights)
    budget.spend(8 * len(items) * len(readers))
    sights = zip(*(reader.sights(items) for reader in readers), strict=True)
    kinds = [Kind(*kind) for kind in summed(zip(sights, sample.weights.values(), strict=True)).items()]
    if exact.unknowns_in(sample.length):
        return formulas.of_any_length(sample.length, readers, _prepared(readers, kinds), sample.is_replaced)
    budget.check(8 * len(kinds) * len(readers))
    _refuse_listing(sample, readers, kinds, budget)
    length = as_whole(sample.length)
    parts = stretches(readers, length, in_order=False)
    job = (readers, kinds, sample.is_replaced, budget)
    if (weights := formulas.occupancy(*job) or formulas.longest_runs(*job)) is None:
        if _is_by_kind(sample, readers, len(kinds), len(parts)):
            counter: ByKind | ByPlace = ByKind(readers, _prepared(readers, kinds), sample.is_replaced, budget)
        else:
            counter = ByPlace(readers, _prepared(readers, kinds, in_turn=False), sample.is_replaced, budget)
            parts = stretches(readers, length, in_order=True)
        counter.count(parts)
        weights = counter.results()
    size, seen = exact.total(sample.weights.values()), sum(part.length for part in parts)
    total = exact.power(size, seen) if sample.is_replaced else exact.perm(size, seen)
    if type(total) is int:
        return WeightTable(weights, total)
    return WeightTable({values: exact.divide(weight, total) for values, weight in weights.items()})


def _is_by_kind(sample: Sample, readers: Sequence[Reader], kinds: int, parts: int) -> bool:
    """Whether going kind by kind is possible, and likely to keep fewer states than going place by place."""
    if parts > _MOST_STRETCHES or any(reader.statistic.needs_order for reader in readers):
        return False
    if not sample.is_replaced or any(r.statistic.arrangement or r.reducer == "distinct" for r in readers):
        return True
    is_total = [
        reader.reducer == "sum" or (reader.reducer in ("count", "len") and not reader.cap)
        for reader in readers
    ]
    if all(is_total) or parts > 1:
        return False
    return len(readers) == 1 or kinds >= sample.length or any(r.reducer == "count" and r.cap for r in readers)


def _prepared(readers: Sequence[Reader], kinds: list[Kind], in_turn: bool = True) -> list[Kind]:
    """The kinds in the order that keeps the fewest states, each with what the folds are given for it."""
    if in_turn:
        kinds = _ordered(readers, kinds)
    columns = [r.prepare([kind.items[at] for kind in kinds], in_turn) for at, r in enumerate(readers)]
    kinds = [Kind(items, kind.weight) for items, kind in zip(zip(*columns, strict=True), kinds, strict=True)]
    # A kind that every fold passes over goes last, where it just fills the places that are left.
    return sorted(kinds, key=lambda kind: all(item is SKIP for item in kind.items))


def _ordered(readers: Sequence[Reader], kinds: list[Kind]) -> list[Kind]:
    """The statistic that would otherwise have most to remember gets the kinds in its own order."""
    rankings = [reader.ranking([kind.items[at] for kind in kinds]) for at, reader in enumerate(readers)]

    def need(at: int) -> tuple[int, int]:
        """Several ranked items are the most to remember. Then one, or the counts of many values."""
        reader, values = readers[at], len(rankings[at])
        if reader.is_ranked and reader.kept != 1:
            return 3, values
        return 2 if reader.is_ranked or values > _FEW_VALUES else 1, values

    if all(type(kind.weight) is int for kind in kinds):
        kinds = sorted(kinds, key=lambda kind: kind.weight)
    for at in sorted((at for at, reader in enumerate(readers) if reader.arrangement), key=need):
        places = {sight: place for place, sight in enumerate(rankings[at])}
        kinds = sorted(kinds, key=lambda kind: places.get(kind.items[at], len(places)))
    return kinds


def _refuse_listing(sample: Sample, readers: Sequence[Reader], kinds: list[Kind], budget: Budget) -> None:
    """Where a whole list is wanted, a lower bound on its values shows at once whether there are too many."""
    for at, reader in enumerate(readers):
        if reader.reducer == "list" and reader.arrangement in ("", "sort") and not reader.statistic.later:
            values = len(reader.ranking([kind.items[at] for kind in kinds]))
            size = min(reader.size, 64)
            if sample.is_replaced:
                lists = math.comb(max(values + size - 1, 0), size) if reader.arrangement else values**size
            else:
                lists = (math.comb if reader.arrangement else math.perm)(values, min(size, values))
            budget.check(12 * lists)
