"""Neighbours in a row or a ring of all the items: blocks, gaps, and the places of a few."""

from collections.abc import Sequence
from itertools import permutations
from math import comb, perm
from typing import NamedTuple

import flint

from probwork import exact
from probwork.answers import Grid, Note, maths
from probwork.answers.maths import Math
from probwork.base.errors import listing
from probwork.exact import Number, spell
from probwork.model.evaluate import evaluate, evaluator
from probwork.model.operations import COMPARISONS
from probwork.model.terms import TRUE, Apply, Const, For, Term, conjuncts, separate
from probwork.model.values import Value, as_bag, as_list, matches
from probwork.solvers.counting import totals
from probwork.solvers.counting.question import Single, at_least
from probwork.solvers.counting.sorts import Sort, sorts_for
from probwork.solvers.counting.totals import Ways, factorial
from probwork.solvers.experiments.shapes import is_call, listed
from probwork.solvers.experiments.steps.words import values_words
from probwork.steps import rules
from probwork.steps.shorten import grid, long_sum
from probwork.steps.working import Working

_MOST_GLUED = 300
_MOST_ORDERED = 6


class Part(NamedTuple):
    """Some of the items, as the counts of their kinds if those are alike, and else as one count."""

    name: str
    counts: tuple[Number, ...]
    is_alike: bool

    @property
    def size(self) -> Number:
        return exact.total(self.counts)

    @property
    def orders(self) -> Math:
        return totals.orders(self.counts) if self.is_alike else factorial(self.size)

    @property
    def words(self) -> str:
        return f"{self.name} ({spell(self.size)} item{'' if self.size == 1 else 's'})"


def _marks(single: Single, term: Term, *operations: str) -> For | None:
    marks = term.parts[0] if is_call(term, *operations) else None
    is_plain = isinstance(marks, For) and marks.source == single.variable and not marks.body.is_random
    return marks if is_plain and isinstance(marks, For) and marks.condition == TRUE else None


def _is_whole_row(single: Single) -> bool:
    objects = single.objects
    return objects.name == "arrangement" and single.takes_all and objects.is_fair


def _parts(single: Single, marks: Sequence[For]) -> list[Part] | None:
    """The items that each test marks, and last the others. No item may be marked twice."""
    is_alike, bag = bool(single.objects.is_alike), single.objects.bag
    if isinstance(bag, Const):
        sorts = [Sort(item, number, "") for item, number in as_bag(bag.value).counts.items()]
    elif not (sorts := sorts_for(single, listed(*marks)) or []):
        return None
    readers, shares = [evaluator(each) for each in marks], [list[Sort]() for _ in range(len(marks) + 1)]
    for sort in sorts:
        marking = [at for at, read in enumerate(readers) if read({single.variable: (sort.one,)}) == (True,)]
        if len(marking) > 1:
            return None
        shares[marking[0] if marking else -1].append(sort)
    if not all(shares[:-1]):
        return None
    names = (values_words([sort.one for sort in share], "and") for share in shares)
    return [
        Part(name, tuple(s.number for s in share), is_alike)
        for name, share in zip(names, shares, strict=True)
    ]


def by_blocks_and_gaps(single: Single) -> Working | None:
    events = conjuncts(single.question.unrolled)
    marks = [found for event in events if (found := _marks(single, event, "together", "apart"))]
    if (
        not _is_whole_row(single)
        or not events
        or len(marks) < len(events)
        or not (parts := _parts(single, marks))
    ):
        return None
    *parts, others = parts
    blocks = [part for part, event in zip(parts, events, strict=True) if is_call(event, "together")]
    parted = [part for part in parts if part not in blocks]
    units = exact.tidy(len(blocks) + others.size)
    is_ring = int(single.objects.is_ring)
    if is_ring and len(parts) == 1 and others.size == 0:
        return None
    if exact.unknowns_in(others.size) and is_ring and len(parts) == 1:
        single.question.provisos.keep_to(at_least(others.size, 1))
    within = [block.orders for block in blocks]
    alike = [factorial(count) for count in others.counts if others.is_alike]
    words = f"Make {', and '.join(f'a block of {x.words}' for x in blocks)}. " if blocks else ""
    inside = " Multiply by the orders within each block." if totals.product(*within) != maths.Num(1) else ""
    if len(parted) == 2 and units == 0 and not is_ring and all(type(part.size) is int for part in parted):
        return _by_turns(single, *parted)
    if len(parted) > 1:
        return _by_gluing(single, parted, units, within, alike, words)
    what = "blocks and other items" if blocks and others.size != 0 else "blocks" if blocks else "other items"
    words += f"Arrange the {spell(units)} {what}{' in a ring, with one of them fixed' if is_ring else ''}"
    words += ", and divide by the orders of alike ones." if totals.product(*alike) != maths.Num(1) else "."
    outer = totals.quotient(factorial(units - is_ring), *alike)
    if not parted:
        return single.question.working(Ways(words + inside, totals.product(outer, *within)), rules.BLOCKS)
    (part,), gaps = parted, exact.tidy(units + 1 - is_ring)
    words += f"{inside} That leaves {spell(gaps)} gaps{'' if is_ring else ', with the ends'}. "
    words += f"Choose {spell(part.size)} of them for {part.name}"
    words += "." if part.orders == maths.Num(1) else ", and put those in order."
    formula = totals.product(outer, *within, maths.choose(gaps, part.size), part.orders)
    return single.question.working(Ways(words, formula), rules.GAPS)


def _by_turns(single: Single, first: Part, second: Part) -> Working:
    """Two sorts that fill the row, each of them apart."""
    firsts = sum(a.size - b.size in (0, 1) for a, b in ((first, second), (second, first)))
    words = (
        f"The row must take {first.words} and {second.words} by turns. "
        f"{('Neither sort', 'Just one sort', 'Either sort')[firsts]} can come first. Put each sort in order."
    )
    formula = totals.product(maths.Num(firsts), first.orders, second.orders)
    return single.question.working(Ways(words, formula), rules.GAPS)


def _by_gluing(
    single: Single, parted: list[Part], units: Number, within: list[Math], alike: list[Math], words: str
) -> Working | None:
    """Inclusion and exclusion. With j joins, m items make m - j chains in C(m - 1, j) m!/(m - j)! ways."""
    sizes = [part.size for part in parted if type(part.size) is int]
    if len(sizes) < len(parted) or sum(sizes) > _MOST_GLUED:
        return None
    glued = flint.fmpz_poly([1])
    for size in sizes:
        glued *= flint.fmpz_poly([comb(size - 1, j) * perm(size, j) for j in range(size)])
    ways, free = [int(each) for each in glued.coeffs()], units + sum(sizes) - int(single.objects.is_ring)
    terms = [totals.product(maths.Num(each), factorial(free - joins)) for joins, each in enumerate(ways)]
    alike = [*alike, *(factorial(count) for part in parted if part.is_alike for count in part.counts)]
    words += f"No two may be neighbours among {listing((part.words for part in parted), 'or')}. "
    words += (
        "Take them as all different, and divide by the orders of alike ones at the end. " if alike else ""
    )
    words += "Glue j such pairs, each in one order, and arrange the pieces"
    words += f"{' in a ring' if single.objects.is_ring else ''}. Add and take away these counts in turn."
    table: Grid = grid(
        ("j", "Ways to glue", "Orders of the pieces"),
        len(ways),
        lambda j: (maths.Num(j), maths.Num(ways[j]), factorial(free - j)),
    )
    formula = totals.quotient(totals.product(totals.alternating(terms), *within), *alike)
    return Working(rules.INCLUSION_EXCLUSION, single.question.name, formula, (Note(words), table))


def _rest(single: Single, placed: Sequence[Value]) -> Math:
    """The orders of all the items but these."""
    if not single.objects.is_alike:
        return factorial(single.items - len(placed))
    counts = as_bag(evaluate(single.objects.bag)).counts
    return totals.orders(number for item, number in counts.items() if item not in placed)


def by_distance(single: Single) -> Working | None:
    """An event about the gap between two single items, or the two of one kind."""
    event, size = single.question.unrolled, single.items
    gap, *others = separate((event,), lambda x: is_call(x, "gap") or x == single.variable) or (event,)
    if (
        others
        or not _is_whole_row(single)
        or type(size) is not int
        or not (marks := _marks(single, gap, "gap"))
    ):
        return None
    items, read = as_list(evaluate(single.objects.bag)), evaluator(marks)
    seen = as_list(read({single.variable: items}))
    pair = [item for item, mark in zip(items, seen, strict=True) if mark != (False, False)]
    is_one_sort = seen.count((True, True)) == 2
    if len(pair) != 2 or not (is_one_sort or {(True, False), (False, True)} <= set(seen)):
        return None
    orders = 1 if single.objects.is_alike and pair[0] == pair[1] else 2
    happens, names = evaluator(event, frozenset({gap})), values_words(pair, "and")
    if single.objects.is_ring:
        places = sum(bool(happens({gap: min(step, size - step) - 1})) for step in range(1, size))
        words = f"Fix one of {names}. Then {places} of the {size - 1} places will do for the other. Arrange the rest."
        return single.question.working(Ways(words, totals.product(maths.Num(places), _rest(single, pair))))
    places_by_gap = [maths.Num(size - 1 - between) for between in range(size - 1) if happens({gap: between})]
    words = f"With d items between them, {names} have {size - 1} − d pairs of places"
    words += f"{', and 2 orders' if orders == 2 else ''}. Arrange the rest."
    formula = totals.product(long_sum(places_by_gap), maths.Num(orders), _rest(single, pair))
    return single.question.working(Ways(words, formula))


def by_symmetry(single: Single) -> Working | None:
    """An event about which of a few single items come before which."""
    event, bag = single.question.unrolled, single.objects.bag
    tests = separate((event,), lambda x: is_call(x, *COMPARISONS) or x == single.variable)
    sought: dict[Term, Value] = {}
    for side in (side for test in tests for side in test.parts or (test,)):
        match side:
            case Apply("position", (row, Const(item))) if row == single.variable:
                sought[side] = item
            case _:
                return None
    if not (_is_whole_row(single) and isinstance(bag, Const) and 1 < len(sought) <= _MOST_ORDERED):
        return None
    counts = as_bag(bag.value).counts
    if any(counts.get(item) != 1 or sum(matches(x, item) for x in counts) > 1 for item in sought.values()):
        return None
    happens, few = evaluator(event, frozenset(sought)), len(sought)
    orders = sum(bool(happens(dict(zip(sought, order, strict=True)))) for order in permutations(range(few)))
    words = (
        f"Choose {few} places for {values_words(sought.values(), 'and')}. "
        f"The condition holds in {orders} of their {few}! orders. Arrange the rest."
    )
    formula = totals.product(
        maths.choose(single.items, few), maths.Num(orders), _rest(single, list(sought.values()))
    )
    return single.question.working(Ways(words, formula))
