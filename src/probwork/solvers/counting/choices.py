"""Places that each have their own choice of different items. The place with the fewest choices is filled first."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import TypeAlias

from probwork import exact
from probwork.answers import maths
from probwork.model.evaluate import evaluate
from probwork.model.rewrite import put_and_fold
from probwork.model.terms import FALSE, Term, Variable, const, separate
from probwork.model.values import Bag, Value
from probwork.solvers.counting import totals
from probwork.solvers.counting.question import MOST_CASES, Single
from probwork.solvers.counting.totals import Ways
from probwork.solvers.experiments.shapes import is_call
from probwork.solvers.experiments.steps.words import values_words
from probwork.steps.working import raised

# The items that each of some places may hold.
Allowed: TypeAlias = dict[Variable, frozenset[Value]]
_MOST_ITEMS = 30
_MOST_PLACES = 4


def cases_by_choices(single: Single, bag: Bag, event: Term, places: Sequence[Variable]) -> list[Ways] | None:
    if len(bag.counts) > _MOST_ITEMS or len(places) > _MOST_PLACES or set(bag.counts.values()) != {1}:
        return None
    if any(
        len(test.variables) > 1 for test in separate((event,), lambda x: not is_call(x, "and", "or", "not"))
    ):
        return None
    cases = _cases(event, places, list(bag.counts))
    if not single.objects.is_replaced:
        cases = (part for allowed in cases for part in _nested(allowed))
    found = list(islice(cases, MOST_CASES + 1))
    return [_ways(single, bag, allowed) for allowed in found] if len(found) <= MOST_CASES else None


def _cases(event: Term, places: Sequence[Variable], items: list[Value]) -> Iterator[Allowed]:
    """The items that leave the same still to be met go into one case."""
    if event == FALSE or not places:
        yield from [{}] if event != FALSE and evaluate(event) else []
        return
    rests: dict[Term, set[Value]] = {}
    for item in items:
        rests.setdefault(put_and_fold(event, {places[0]: const(item)}), set()).add(item)
    for rest, alike in rests.items():
        own = {places[0]: frozenset(alike)} if len(rests) > 1 else {}
        yield from (own | later for later in _cases(rest, places[1:], items))


def _nested(allowed: Allowed) -> Iterator[Allowed]:
    """Split until any two places share all the choices of one, or none. The choices left are then fixed."""
    for (place, few), (_, many) in combinations(sorted(allowed.items(), key=lambda x: len(x[1])), 2):
        if few & many and few - many:
            yield from (
                case for part in (few & many, few - many) for case in _nested(allowed | {place: part})
            )
            return
    yield allowed


def _ways(single: Single, bag: Bag, allowed: Allowed) -> Ways:
    assert single.size is not None
    order, left = sorted(allowed.values(), key=len), exact.tidy(single.size - len(allowed))
    if single.objects.is_replaced:
        choices = [len(items) for items in order]
        rest = raised(maths.Num(single.items), left) if left != 0 else maths.Num(1)
    else:
        choices = [max(len(x) - sum(taken <= x for taken in order[:at]), 0) for at, x in enumerate(order)]
        rest = totals.in_turn(single.items - len(allowed), left)
    words = (
        f"{place.name} is {values_words([x for x in bag.counts if x in items])}"
        for place, items in allowed.items()
    )
    return Ways("; ".join(words) or "any items", totals.product(*map(maths.Num, choices), rest))
