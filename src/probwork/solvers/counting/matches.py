"""Derangements: how many places of a row hold the item that was named for them."""

from collections.abc import Sequence

from probwork.answers import maths
from probwork.model.evaluate import evaluate, evaluator
from probwork.model.terms import Apply, Const, Term, conjuncts, negation, separate
from probwork.model.values import as_bag
from probwork.solvers.counting import totals
from probwork.solvers.counting.question import MOST_CASES, Single
from probwork.solvers.counting.totals import Ways, factorial
from probwork.solvers.experiments.shapes import is_call, operands_of
from probwork.steps import rules
from probwork.steps.working import Working


def by_matches(single: Single) -> Working | None:
    event, size = single.question.unrolled, single.items
    if not (single.objects.is_row and single.takes_all and type(size) is int):
        return None
    readings = separate((event,), lambda term: is_call(term, "count") or term == single.variable)
    is_count = len(readings) == 1 and is_call(readings[0], "count")
    tests = operands_of(readings[0].parts[0], "list") if is_count else tuple(map(negation, conjuncts(event)))
    if (places := len(tests)) < 2 or not _are_matches(single, tests):
        return None
    happens = evaluator(event, frozenset(readings))
    wanted = [k for k in range(places + 1) if happens({readings[0]: k})] if is_count else [0]
    if len(wanted) > MOST_CASES:
        return None

    def exactly(k: int) -> Ways:
        rest = places - k
        terms = [totals.product(maths.choose(rest, j), factorial(size - k - j)) for j in range(rest + 1)]
        chosen = maths.choose(places, k) if k else maths.Num(1)
        return Ways(f"{k} match{'' if k == 1 else 'es'}", totals.product(chosen, totals.alternating(terms)))

    words = "choose j to match and arrange the rest, then add and take away these counts in turn, from j = 0."
    if wanted == [0]:
        ways = Ways(f"Of the {places} places, {words}", exactly(0).formula)
        return single.question.working(ways, rules.INCLUSION_EXCLUSION)
    setting = f"Choose the places that match. No other may, so of those {words}"
    return single.question.by_cases(setting, list(map(exactly, wanted)))


def _are_matches(single: Single, tests: Sequence[Term]) -> bool:
    """Whether each test is that a place of its own holds an item of its own, and all the items differ."""
    counts, places, items = as_bag(evaluate(single.objects.bag)).counts, set[int](), set[object]()
    for test in tests:
        match test:
            case Apply("=", (Apply("index", (row, Const(int(place)))), Const(item))) if (
                row == single.variable
            ):
                if 0 < place <= len(counts) and item in counts:
                    places.add(place)
                    items.add(item)
    return len(places) == len(items) == len(tests) and len(counts) == single.items
