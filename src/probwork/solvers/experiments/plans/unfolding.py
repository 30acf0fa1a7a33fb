"""Unfolding a list into a chain of small trials, each of which hands a state to the next.

The list goes place by place, or from its least item upwards, or sort by sort. Either way a result can be
summed out after its last use, so tests of neighbours never need the whole list.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

from probwork.base.errors import ProbworkError
from probwork.exact import Number
from probwork.model.evaluate import evaluator
from probwork.model.kinds import NUMBER, Kind
from probwork.model.operations import OPERATIONS
from probwork.model.rewrite import substitute
from probwork.model.terms import TRUE, Apply, Const, For, Repeat, Term, Trial, Variable, both, const, negation
from probwork.model.values import Bag, Card, Value, as_whole, in_order
from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.counting.observing import Sample, drawn, picked
from probwork.solvers.experiments.counting.statistics import statistic_of
from probwork.solvers.experiments.elimination import WeightTable, certain, summed
from probwork.solvers.experiments.plans.flat_program import Action, FlatProgram, fresh
from probwork.solvers.experiments.plans.pooling import lookalikes
from probwork.solvers.experiments.shapes import (
    from_count,
    indexings,
    is_call,
    is_item,
    listed,
    mentions,
    operands_of,
    whole_number,
)

# From a state, the distribution of a result together with the next state.
Move = Callable[[Any], WeightTable]
# With fewer of these, counting all of a list's statistics together is quicker.
_FEWEST_SORTED = 4
_FEWEST_SORTS = 9
_MOST_ITEMS = 1_000
_MOST_MOVES = 1_000_000


def _chain(
    flat: FlatProgram, source: Variable, state: Term, moves: Sequence[Move], kind: Kind
) -> list[Variable]:
    results = [fresh(kind, source.span) for _ in moves]
    for result, move in zip(results[:-1], moves, strict=False):
        before, state = state, fresh(Kind())
        flat.define(Action((before,), move, span=source.span), result, state)
    flat.define(
        Action((state,), lambda x: moves[-1](x).mapped(lambda row: row[:1]), span=source.span), results[-1]
    )
    return results


@dataclass(eq=False)
class _Pile:
    """What is left of a bag. Equal piles are made one object, which a table compares at no cost."""

    bag: Bag


def place_by_place(
    flat: FlatProgram, source: Variable, trial: Term, items: list[Term], budget: Budget
) -> None:
    """Any places of a draw are distributed as its first few are. Items that look alike are pooled."""
    held, pile_of = fresh(source.kind.item), cache(_Pile)

    def is_view(term: Term) -> bool:
        is_fixed = term.variables == (source,) and not (term.free_locals or term.has_trial)
        return is_fixed and len(indexings([term], source)) == 1

    seen = mentions(flat.terms(), source, is_view)
    views = dict.fromkeys(substitute(term, dict.fromkeys(indexings([term], source), held)) for term in seen)
    alike = lookalikes([(view, held) for view in views])

    def pooled(length: Number, bag: Value) -> WeightTable:
        counts = summed((alike(item), n) for item, n in drawn(length, bag).weights.items())
        return certain((pile_of(Bag(counts)),))

    def deal(pile: _Pile) -> WeightTable:
        kinds = len(pile.bag.counts)
        budget.spend(kinds * (60 + kinds))
        return picked(pile.bag).mapped(
            lambda item: (item, pile_of(OPERATIONS["take out"](pile.bag, (item,))))
        )

    def deal_last(pile: _Pile) -> WeightTable:
        return picked(pile.bag).mapped(lambda item: (item, None))

    start = flat.define(Action(trial.parts, pooled, kind=Kind(), span=trial.span))
    moves = [*[deal] * (len(items) - 1), deal_last]
    flat.put(dict(zip(items, _chain(flat, source, start, moves, held.kind), strict=False)))


class _FixedSample(NamedTuple):
    """A sample whose length and weights are whole numbers."""

    length: int
    weights: dict[Value, int]
    is_replaced: bool


def _fixed_sample(trial: Term) -> _FixedSample | None:
    """The list, if nothing about it is unknown or depends on an earlier result."""
    with suppress(ProbworkError):
        match trial:
            case Repeat(Const(int(length)), Trial("pick", (Const(bag),))) if length > 0:
                sample = Sample(length, picked(bag).weights, is_replaced=True)
            case Trial("draw", (Const(int(length)), Const(bag))):
                sample = drawn(length, bag)
            case _:
                return None
        weights = {item: weight for item, weight in sample.weights.items() if type(weight) is int}
        if len(weights) == len(sample.weights) <= _MOST_ITEMS:
            return _FixedSample(length, weights, sample.is_replaced)
    return None


def _ways(sample: _FixedSample, weight: int, places: int) -> int:
    """The ways to fill some places, in order, from items of this weight."""
    return int(weight**places if sample.is_replaced else math.perm(weight, places))


def _shares(sample: _FixedSample, weight: int, rest: int, places: int) -> Iterator[tuple[int, int]]:
    """How many of the places one sort may fill, with the ways, when items that weigh `rest` fill the others."""
    for copies in range(1 + (places if sample.is_replaced else min(places, weight))):
        if others := _ways(sample, rest, places - copies):
            yield copies, math.comb(places, copies) * _ways(sample, weight, copies) * others


def from_least_upwards(flat: FlatProgram, source: Variable, trial: Term, budget: Budget) -> bool:
    """For a list that is used only through many of its order statistics, as in `sort(x)[2] - sort(x)[1]`."""
    uses = dict.fromkeys(mentions(flat.terms(), source, lambda x: is_item(x) and is_call(x.parts[0], "sort")))
    if len(uses) < _FEWEST_SORTED or source in uses or not (sample := _fixed_sample(trial)):
        return False
    (view,), places = next(iter(uses)).parts[0].parts, [whole_number(use.parts[1]) or 0 for use in uses]
    is_ranks = isinstance(view, For) and view.parts[1:] == (source, Apply("rank", (view.local,)), TRUE)
    if any(use.parts[0].parts != (view,) for use in uses) or not (view == source or is_ranks):
        return False
    if min(places) < 1 or max(places) > sample.length or not view.kind.item.number:
        return False
    by_value = summed(
        (item.rank if is_ranks and isinstance(item, Card) else item, n) for item, n in sample.weights.items()
    )
    counts = {value: as_whole(n) for value, n in by_value.items()}
    values, ties = (
        in_order(counts),
        sample.length if sample.is_replaced else min(max(counts.values()), sample.length),
    )
    if 2 * len(uses) < sample.length or (len(values) * ties) ** 2 * sample.length > _MOST_MOVES:
        return False
    rests = list(accumulate((counts[value] for value in reversed(values)), initial=0))[::-1]

    def next_up(state: tuple[int, int, int]) -> WeightTable:
        """How many values are behind, how many more copies of the last will come, and how many larger items."""
        passed, waiting, larger = state
        if waiting:
            return certain((values[passed - 1], (passed, waiting - 1, larger)))
        budget.spend(8 * (len(values) - passed) * ties)
        weights: dict[Value, Number] = {
            (values[at], (at + 1, copies - 1, larger - copies)): ways
            for at in range(passed, len(values))
            for copies, ways in _shares(sample, counts[values[at]], rests[at + 1], larger)
            if copies
        }
        return WeightTable(weights, _ways(sample, rests[passed], larger))

    results = _chain(flat, source, Const((0, 0, sample.length)), [next_up] * max(places), view.kind.item)
    flat.put({use: results[place - 1] for use, place in zip(uses, places, strict=True)})
    return True


def sort_by_sort(flat: FlatProgram, source: Variable, trial: Term, budget: Budget) -> bool:
    """For a list that is asked only how many it holds of each of many sorts, as in `k + 1 in x for k in x`."""

    def is_tally(term: Term) -> bool:
        if term.variables != (source,) or not is_call(term, "count", "any", "in"):
            return False
        found = statistic_of(term, source, lambda part: not part.is_random)
        return found is not None and found.reducer != "item" and not (found.windows or found.arrangement)

    def is_search(term: Term) -> bool:
        match operands_of(term, "any", "all"):
            case (For(_, items, test, condition),) if items == source and condition == TRUE:
                return source in test.variables and not (term.has_trial or term.free_locals)
        return False

    uses = dict.fromkeys(mentions(flat.terms(), source, lambda term: is_tally(term) or is_search(term)))
    searches = [use for use in uses if is_search(use)]
    if source in uses or (len(uses) < _FEWEST_SORTS and not searches) or not (sample := _fixed_sample(trial)):
        return False
    spelt_out = {search: _item_by_item(flat, search, sample) for search in searches}
    tallies = list(dict.fromkeys(mentions((spelt_out.get(use, use) for use in uses), source, is_tally)))
    if source in tallies or not (sort_of := _sorts(tallies, sample, budget)):
        return False
    sorts = list(dict.fromkeys(sort_of.values()))
    if len(sorts) * sample.length**2 > _MOST_MOVES:
        return False
    rest, moves = sum(sample.weights.values()), []
    for sort in sorts:
        weight = sum(sample.weights[item] for item in sort)
        rest -= weight
        moves.append(partial(_count_sort, sample, weight, rest, budget))
    counts = dict(zip(sorts, _chain(flat, source, const(sample.length), moves, NUMBER), strict=True))
    flat.put(spelt_out)
    flat.put({tally: from_count(tally, counts[sort]) for tally, sort in sort_of.items()})
    return True


def _item_by_item(flat: FlatProgram, search: Term, sample: _FixedSample) -> Term:
    """`any` or `all` over a list, as the same over every item that the list may hold."""
    tests, events = search.parts[0], []
    assert isinstance(tests, For)
    for item in map(const, sample.weights):
        is_held, passes = (
            Apply("in", (item, tests.source)),
            flat.simplifier.simplified(tests.body, {tests.local: item}),
        )
        events.append(
            both(is_held, passes) if is_call(search, "any") else Apply("or", (negation(is_held), passes))
        )
    return search.with_parts(lambda _: listed(*events))


def _sorts(tallies: list[Term], sample: _FixedSample, budget: Budget) -> dict[Term, tuple[Value, ...]]:
    """The items that each tally counts, unless these sorts are few or overlap."""
    budget.spend(4 * len(tallies) * len(sample.weights))
    tests, (source,) = zip(tallies, map(evaluator, tallies), strict=True), tallies[0].variables
    try:
        found = {tally: tuple(x for x in sample.weights if test({source: (x,)})) for tally, test in tests}
    except ProbworkError:
        return {}
    sorts = set(found.values())
    are_apart = sum(map(len, sorts)) == len(set().union(*sorts))
    return found if are_apart and len(sorts) >= _FEWEST_SORTS else {}


def _count_sort(sample: _FixedSample, weight: int, rest: int, budget: Budget, places: int) -> WeightTable:
    budget.spend(places * (4 + places // 50))
    weights: dict[Value, Number] = {
        (copies, places - copies): ways for copies, ways in _shares(sample, weight, rest, places) if ways
    }
    return WeightTable(weights, _ways(sample, weight + rest, places))
