"""Replacing each random list by the few items or statistics of it that the question uses.

A list that is only ever indexed becomes one variable for each place, and some others unfold in a like way.
Any other becomes the joint result of its statistics, which are counted and not listed.
"""

from itertools import combinations

from probwork import exact
from probwork.base.stopwatch import calculating
from probwork.exact import Number
from probwork.exact.conditions import Provisos
from probwork.model.evaluate import evaluator
from probwork.model.kinds import NUMBER, TRUTH, list_of
from probwork.model.terms import TRUE, Const, For, Local, Repeat, Term, Variable, const
from probwork.model.values import Value
from probwork.solvers.experiments.budget import Budget
from probwork.solvers.experiments.counting import rooks
from probwork.solvers.experiments.counting.observing import drawn
from probwork.solvers.experiments.counting.statistics import statistic_of
from probwork.solvers.experiments.elimination import WeightTable
from probwork.solvers.experiments.plans import unfolding
from probwork.solvers.experiments.plans.flat_program import Action, FlatProgram
from probwork.solvers.experiments.plans.observations import Observation, Staging
from probwork.solvers.experiments.shapes import (
    call,
    from_count,
    indexings,
    is_call,
    is_item,
    is_list,
    item_at,
    listed,
    mentions,
    part_of,
    tallies,
    whole_number,
)

# With fewer tests than this, a rook polynomial saves nothing.
_FEWEST_MATCHES = 5
_MOST_SLICES = 3


def reduce_lists(flat: FlatProgram, staged: Staging, budget: Budget, provisos: Provisos) -> None:
    """Later lists go first, since what is asked of one may be a setting of the next."""
    while lists := [v for v, held in flat.definitions.items() if is_list(held.term)]:
        with calculating():
            _reduce_list(flat, max(lists, key=lambda variable: variable.version), staged, budget, provisos)


def _reduce_list(
    flat: FlatProgram, source: Variable, staged: Staging, budget: Budget, provisos: Provisos
) -> None:
    trial = flat.definitions[source].term
    if _draw_from_list(flat, source, trial):
        return
    _spell_out_slices(flat, source)
    _pairs_by_pattern(flat, source)
    items = _items_used(flat, source, trial, provisos)
    if items is None:
        unfoldings = (unfolding.from_least_upwards, unfolding.sort_by_sort)
        if not any(unfold(flat, source, trial, budget) for unfold in unfoldings):
            Observation(flat, source, trial).define(staged, budget)
    elif isinstance(trial, Repeat):
        flat.put({item: flat.lowered(trial.body) for item in items})
    elif not _count_matches(flat, source, trial, items, budget):
        unfolding.place_by_place(flat, source, trial, items, budget)
    del flat.definitions[source]


def _length(flat: FlatProgram, items: Term) -> int:
    return whole_number(flat.simplifier.size(items)) or 0


def _draw_from_list(flat: FlatProgram, source: Variable, trial: Term) -> bool:
    """A draw from a random list may as well be its first items, if nothing else looks at its order."""
    length, earlier = _length(flat, source), trial.parts[-1]
    if not (is_call(trial, "draw") and isinstance(earlier, Variable) and is_list(flat.definition(earlier))):
        return False

    def ignores_order(term: Term) -> bool:
        statistic = statistic_of(term, earlier, lambda part: earlier not in part.variables)
        return statistic is not None and not (statistic.needs_order or statistic.windows)

    others = (term for term in flat.terms() if term is not trial)
    if not 0 < length <= _length(flat, earlier) or earlier in mentions(others, earlier, ignores_order):
        return False
    del flat.definitions[source]
    flat.put({source: part_of(earlier, 1, length)})
    return True


def _spell_out_slices(flat: FlatProgram, source: Variable) -> None:
    """Many slices that overlap, as in `x[i..i + 2]`, are better taken item by item."""
    slices = {use: _length(flat, use) for use in indexings(flat.terms(), source) if not is_item(use)}
    are_plain = source not in slices and all(slices.values())
    if are_plain and len(slices) > _MOST_SLICES and sum(slices.values()) > _length(flat, source):
        item = flat.simplifier.rewritten
        flat.put({use: listed(*(item(item_at(use, at + 1)) for at in range(n))) for use, n in slices.items()})


def _pairs_by_pattern(flat: FlatProgram, source: Variable) -> None:
    """Every pair of places, tested for being alike: a value that comes m times makes C(m, 2) such pairs."""
    length = _length(flat, source)
    pairs = length * (length - 1) // 2
    for tally in tallies(flat.terms(), source) if length > 2 else ():
        tests = tally.parts[0].parts if tally.parts and is_call(tally.parts[0], "list") else ()
        are_unlike = all(is_call(test, "not") for test in tests)
        if len(tests) != pairs or not _are_all_pairs(
            [t.parts[0] if are_unlike else t for t in tests], source, length
        ):
            continue
        times = Local(0, kind=NUMBER)
        pattern = call("pattern", source, kind=list_of(NUMBER))
        alike = call("sum", For(times, pattern, call("C", times, const(2)), TRUE, kind=pattern.kind))
        if is_call(tally, "all" if are_unlike else "any"):
            flat.put(
                {tally: call("=" if are_unlike else "<", call("distinct", source), const(length), kind=TRUTH)}
            )
        else:
            flat.put(
                {tally: from_count(tally, call("-", const(pairs), alike) if are_unlike else alike, pairs)}
            )


def _are_all_pairs(tests: list[Term], source: Variable, length: int) -> bool:
    items = [item_at(source, place + 1) for place in range(length)]
    compared = {frozenset(test.parts) for test in tests if is_call(test, "=")}
    return compared == set(map(frozenset, combinations(items, 2)))


def _items_used(flat: FlatProgram, source: Variable, trial: Term, provisos: Provisos) -> list[Term] | None:
    """The terms such as `x[2]`, if the list is used in no other way and has those places."""
    size, items = trial.parts[0], indexings(flat.terms(), source)
    places = [0 if item == source else whole_number(item.parts[1]) or 0 for item in items]
    if min(places, default=1) < 1:
        return None
    last = max(places, default=0)
    if isinstance(size, Const) and exact.has_unknowns(size.value):
        provisos.need(size.value >= last)
        return items
    return items if last <= _length(flat, source) else None


def _count_matches(
    flat: FlatProgram, source: Variable, trial: Term, items: list[Term], budget: Budget
) -> bool:
    """Use a rook polynomial if all that is asked is how many places pass a test of their own."""
    if len(items) < _FEWEST_MATCHES or trial.unknowns:
        return False
    used = tallies(flat.terms(), source)
    tests, *others = dict.fromkeys(tally.parts[0] if tally.parts else tally for tally in used)
    if others or not is_call(tests, "list") or tests.variables != (source,):
        return False
    subjects = [indexings([test], source) for test in tests.parts]
    if tests.has_trial or tests.free_locals or list(map(len, subjects)) != [1] * len(items):
        return False
    rows = [
        (evaluator(test, frozenset(each)), each[0]) for test, each in zip(tests.parts, subjects, strict=True)
    ]

    def matched(length: Number, bag: Value) -> WeightTable:
        counts = {item: exact.whole(n, "A count") for item, n in drawn(length, bag).weights.items()}
        budget.spend(3 * len(rows) * len(counts))
        board = [[bool(test({subject: item})) for item in counts] for test, subject in rows]
        return rooks.matches(board, list(counts.values()), budget).mapped(lambda count: (count,))

    count = flat.define(Action(trial.parts, matched, kind=NUMBER, span=trial.span))
    flat.put({tally: from_count(tally, count, len(items)) for tally in used})
    return True
