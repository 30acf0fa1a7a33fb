"""No two next to each other: among the places of a list with repeats, or among the numbers of a selection."""

from probwork import exact
from probwork.answers import maths
from probwork.model.evaluate import evaluator
from probwork.model.terms import TRUE, Apply, Const, For, Term, negation
from probwork.model.values import as_bag, as_list
from probwork.solvers.counting import totals
from probwork.solvers.counting.question import Single, at_least
from probwork.solvers.counting.totals import Ways
from probwork.steps import rules
from probwork.steps.working import Working, raised


def by_gaps_with_repeats(single: Single) -> Working | None:
    """One case for each number of marked places, which go in the gaps between the others."""
    objects, size = single.objects, single.size
    match single.question.unrolled, objects.bag:
        case Apply("apart", (For(source=row) as marks, *_)), Const(bag) if row == single.variable:
            is_plain = marks.variables == (row,) and not marks.body.is_random and marks.condition == TRUE
        case _:
            return None
    if not (
        is_plain
        and objects.is_row
        and objects.is_replaced
        and not objects.is_ring
        and objects.is_fair
        and type(size) is int
    ):
        return None
    marked = sum(map(bool, as_list(evaluator(marks)({single.variable: as_list(bag)}))))
    cases = []
    for taken in range((size + 1) // 2 + 1):
        fillings = ((marked, taken), (single.items - marked, size - taken))
        powers = (
            raised(maths.Num(choices), places) for choices, places in fillings if choices != 1 and places
        )
        cases.append(Ways(f"j = {taken}", totals.product(maths.choose(size - taken + 1, taken), *powers)))
    setting = (
        f"Say that j places hold items that must be apart. The other {size} − j leave {size + 1} − j gaps, "
        "with the ends. Choose j of the gaps, and then what fills each place."
    )
    return single.question.by_cases(setting, cases)


def by_closing_up(single: Single) -> Working | None:
    """No two of the numbers that are chosen from a range are consecutive."""
    objects, size = single.objects, single.size
    if objects.name != "selection" or not objects.is_fair or size is None or not _is_range(objects.bag):
        return None
    if not _has_no_neighbours(single.question.event, single.variable):
        return None
    room = exact.tidy(single.items - size + 1)
    if type(room) is int and room < 0:
        return None
    single.question.provisos.keep_to(at_least(room, 0))
    words = (
        f"The {exact.spell(room - 1)} numbers that are left out leave {exact.spell(room)} gaps, with the ends. "
        f"No two chosen numbers share a gap, so choose {exact.spell(size)} of the gaps."
    )
    return single.question.working(Ways(words, maths.choose(room, size)), rules.GAPS)


def _is_range(bag: Term) -> bool:
    if not isinstance(bag, Const):
        return isinstance(bag, Apply) and bag.operation == "range"
    counts = as_bag(bag.value).counts
    whole = sorted(item for item, count in counts.items() if type(item) is int and count == 1)
    return bool(whole) and len(counts) == len(whole) == whole[-1] - whole[0] + 1


def _has_no_neighbours(event: Term, chosen: Term) -> bool:
    match event:
        case Apply("not", (Apply("any", (For() as each,)),)):
            test = each.body
        case Apply("all", (For() as each,)):
            test = negation(each.body)
        case _:
            return False
    match test:
        case Apply("in", (Apply("+" | "-", (item, Const(1))), among)):
            return item == each.local and among == each.source == chosen and each.condition == TRUE
    return False
